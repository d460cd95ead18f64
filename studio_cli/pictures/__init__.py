"""The flags and the files of `studio preview`."""
