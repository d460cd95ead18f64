"""Fighters that play a map by themselves."""
