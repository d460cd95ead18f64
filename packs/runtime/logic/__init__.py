"""Runs a document's logic graph."""
