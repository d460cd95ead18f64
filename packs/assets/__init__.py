"""Recognises and checks asset files by decoding them. A file's name is never used."""
