"""Manages people, authors, tokens, keys and the engine profile. Each change is written to the audit log."""
