"""Checks what players see on a map: its flashes, and whether fighters, hazards and the edges of solids can be seen.

`layers` and `art_layers` list what is drawn, and `canvas` paints small pictures of it with the previews' own drawing
code. If the art and blocks that change are large enough to matter, `watching` runs the map by each of the `plans`, and
records how they look. Only the distinct states in those recordings are painted.
"""
