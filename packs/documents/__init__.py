"""Source text to compiled documents, and edits to source text."""
