"""JSON with comments: reading it with positions, and editing it without loss."""
