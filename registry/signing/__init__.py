"""The registry's private keys, and the drafting of roots."""
