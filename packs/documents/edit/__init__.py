"""Changes a document's source, and keeps its comments."""
