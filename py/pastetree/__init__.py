"""Paste a table, get a decision tree that you can read, trust, use and share."""
