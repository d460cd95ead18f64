"""Recognises and checks asset files by their bytes and never by their names, and shapes text in fonts."""
