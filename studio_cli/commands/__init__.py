"""The commands, one in each module. A module's docstring is the help, and its `run` declares the arguments."""
