"""The running form of each map behaviour."""
