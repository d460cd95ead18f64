"""The routes, by what they are about. Each has the shapes that it alone uses."""
