"""Code shared by the commands that write documents."""
