"""The task `features`: a table with a row for each text and a column for each feature."""
