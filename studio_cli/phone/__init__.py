"""Code shared by the commands that run a phone, or say what a phone would get."""
