"""The HTTP API: a thin entrance to the rules. Nothing here can put a pack on live."""
