"""The files that `studio init` writes."""
