"""Compiles documents, edits their source text, and generates the reference for writing them."""
