"""What the commands that write documents share."""
