"""The files of the delivery protocol as bytes in, values out, and back. Nothing here does I/O."""
