"""Compiled values: the document, its formulas and its logic graph."""
