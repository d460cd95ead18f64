"""The content folder on disk: its settings, documents, assets and pins."""
