"""Bytes, text or Python data to a Table."""
