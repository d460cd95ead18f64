"""Makes draft documents from the files of other tools."""
