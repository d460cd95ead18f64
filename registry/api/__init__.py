"""The HTTP API. Its views only read a request and call a rule. Nothing here can put a pack on live.

The OpenAPI schema is generated from this package. It includes the names and docstrings of serializers and
the docstrings of view methods, so a note that is only for maintainers goes in a comment there.
"""
