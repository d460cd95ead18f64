"""Makes a draft map from a file of the Tiled map editor."""
