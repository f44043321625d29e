"""The tree with the fewest training errors for a budget of depth or leaves."""
