"""Reads and writes the files of the delivery protocol: bytes to values, and back. Nothing here does I/O."""
