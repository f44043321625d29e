"""Trees to text and back, a file for each format."""
