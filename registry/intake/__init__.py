"""Turns an upload into a revision. The registry compiles and gates each pack itself."""
