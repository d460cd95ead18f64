"""The engine profile: the data that declares which blocks, nodes and limits a game has."""
