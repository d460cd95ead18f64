"""The compiled form of a document: its blocks, its formulas and its logic graph."""
