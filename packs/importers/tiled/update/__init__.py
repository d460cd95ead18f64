"""Brings a changed Tiled map into its document again, by a three-way merge with a record of the last import."""
