"""Says in words what a document does and what changed in it, and advises on what is probably wrong."""
