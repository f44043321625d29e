"""From a file, a paste or Python data to a table.

`dialects` cut text into a grid, `shape` finds the header and the rows in it, and `cells` reads each column.
"""
