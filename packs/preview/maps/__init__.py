"""Draws a map as its simulation runs."""
