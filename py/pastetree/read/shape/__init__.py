"""Where in a grid the names and the rows are."""
