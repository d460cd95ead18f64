"""Fuzzers for the parsers, for all that is done with a valid document, and for the API."""
