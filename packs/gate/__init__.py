"""The checks that a pack must pass before it is released, and their report."""
