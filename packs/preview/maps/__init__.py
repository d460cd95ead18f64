"""Scenes of a map, from its simulation."""
