"""The checks that a profile must pass before it is used."""
