"""Brings the pictures of a Tiled map: its tile layers, image layers and tile objects."""
