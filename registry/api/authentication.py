"""Authenticates API requests by bearer token. A dashboard session is not accepted here."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from packs.base.findings import Finding
from registry.access.tokens import authenticate
from registry.errors import Unauthenticated
from registry.models import Token


class BearerToken(BaseAuthentication):
    """Authentication by the header `Authorization: Bearer TOKEN`."""

    def authenticate(self, request: Request) -> tuple[None, Token]:
        """Return no user, and the request's token. Raises `Unauthenticated` if it has no valid token."""
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            hint = "Send the header `Authorization: Bearer TOKEN`. An admin issues tokens on the dashboard."
            raise Unauthenticated(Finding(rule="bad-token", found="The request has no token", hint=hint))
        return None, authenticate(secret.strip())


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    """The description of `BearerToken` in the OpenAPI schema."""

    target_class = BearerToken
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
