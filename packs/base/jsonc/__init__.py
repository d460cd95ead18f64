"""Reads and edits JSON with comments. Reading keeps positions, and editing keeps comments and spacing."""
