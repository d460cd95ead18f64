"""One module a command. Its docstring is the help, and the signature of its `run` declares the arguments."""
