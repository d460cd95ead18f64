"""Scenes of films, skins and taunts."""
