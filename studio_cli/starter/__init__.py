"""What `studio init` writes."""
