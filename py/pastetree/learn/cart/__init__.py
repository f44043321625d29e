"""Exact binary CART (Breiman, Friedman, Olshen and Stone, 1984), grown a level at a time."""
