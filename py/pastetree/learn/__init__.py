"""From a Table to Trees, and how good they are."""
