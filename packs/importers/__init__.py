"""Drafts of documents from other tools' files."""
