"""The parts of `studio play`: running a script on one document, and saying what happened."""
