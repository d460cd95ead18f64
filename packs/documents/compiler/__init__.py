"""Compiles a document's source, and reports every mistake in it."""
