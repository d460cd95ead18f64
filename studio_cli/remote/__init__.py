"""Talks to a registry."""
