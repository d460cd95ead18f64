"""What the commands that speak of a phone share."""
