"""A compiled document and its assets, to a pack and back."""
