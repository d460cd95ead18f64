"""The engine profile: the vocabulary that documents are written in, as data."""
