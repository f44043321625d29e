"""From the texts of a column to its numbers, dates or categories."""
