"""What can be proved about a map without playing it."""
