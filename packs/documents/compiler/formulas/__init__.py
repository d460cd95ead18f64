"""Compiles a formula's text."""
