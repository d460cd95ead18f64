"""Makes a block of each Tiled object whose class names one: its place from its shape, the rest from its properties."""
