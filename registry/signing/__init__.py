"""The registry's private keys, and the making of roots."""
