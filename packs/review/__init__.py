"""What a document does and what changed in it, in words, and advice on what is probably wrong."""
