"""Plays content with bots, scripts and scenarios."""
