"""Builds a pack from a document and its assets, and opens a pack again."""
