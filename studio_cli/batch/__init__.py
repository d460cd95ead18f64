"""Runs the same work on many documents."""
