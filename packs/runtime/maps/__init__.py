"""Runs a map: its blocks, their shapes and the fighter's size and jump."""
