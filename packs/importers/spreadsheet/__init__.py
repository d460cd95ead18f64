"""Takes the rows of a table to and from a CSV file."""
