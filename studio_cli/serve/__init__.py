"""`studio serve`: a page on this machine that follows the documents as they are saved."""
