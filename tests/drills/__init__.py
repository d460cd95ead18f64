"""Failure drills on the production stack, started on loopback from installed programs: `make drills`."""
