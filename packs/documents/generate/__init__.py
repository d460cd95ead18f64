"""Writes the block reference, the schemas and the examples from a profile."""
