"""Assets are recognised by decoding them, never by their names."""
