"""The gate's checks on a map."""
