"""From an upload to a revision. The registry compiles and gates each pack itself."""
