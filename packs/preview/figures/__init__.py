"""Builds the scenes of films, skins and taunts."""
