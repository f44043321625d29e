"""From each way of writing a table to a grid of cells."""
