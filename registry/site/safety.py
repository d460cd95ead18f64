"""The settings that production refuses to start with. `packhouse check --deploy` reports the same ones."""

import sys
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core import checks
from django.db import DatabaseError, connection

from packs.wire.root import Root
from registry import models
from registry.publishing.roots import find_root_keys_on_server
from registry.webhooks import can_sign

_MIN_SECRET_KEY_LENGTH = 50
_MIN_SECRET_KEY_DISTINCT_CHARACTERS = 10
_REQUIRED_SETTINGS = ("PACKHOUSE_BROKER_URL", "PACKHOUSE_STORAGE", "PACKHOUSE_CDN_URL")


def unsafe_settings() -> Iterator[str]:
    """Yield each reason why this configuration is not safe for production, with its fix."""
    if not settings.PACKHOUSE_PRODUCTION:
        yield "PACKHOUSE_DATABASE_URL is not set, so this is the embedded registry. Run that with `packhouse up`."
        return
    yield from _check_site_settings()
    yield from _check_service_settings()
    if connection.vendor != "postgresql":
        yield "PACKHOUSE_DATABASE_URL is not a postgres:// address. Only PostgreSQL locks across machines."
        return
    yield from _check_root_keys_are_offline()


def refuse_unsafe_start() -> None:
    """End the process, and list the reasons, if any setting is unsafe."""
    reasons = list(unsafe_settings())
    # The caller may be about to fork, and its children must not share the connection.
    connection.close()
    if reasons:
        sys.exit("\n  ".join(["Packhouse refuses to start:", *reasons]))


def check_deployment(**_: Any) -> list[checks.CheckMessage]:
    """Return the unsafe settings as errors for `packhouse check --deploy`."""
    return [checks.Error(reason, id="packhouse.E001") for reason in unsafe_settings()]


def _check_site_settings() -> Iterator[str]:
    """Yield the problems in the settings that protect the dashboard."""
    secret_key = settings.PACKHOUSE_SECRET_KEY
    if len(secret_key) < _MIN_SECRET_KEY_LENGTH or len(set(secret_key)) < _MIN_SECRET_KEY_DISTINCT_CHARACTERS:
        yield "PACKHOUSE_SECRET_KEY is missing or weak. Set it to 50 or more random characters."
    if settings.DEBUG:
        yield "PACKHOUSE_DEBUG is on, which shows secrets on error pages. Unset it."
    if not settings.PACKHOUSE_SECOND_FACTOR:
        yield "PACKHOUSE_SECOND_FACTOR is off, so a password alone could approve a release. Unset it."
    if not settings.PACKHOUSE_URL.startswith("https://"):
        yield "PACKHOUSE_URL is not an https:// address. Set it to where people reach the dashboard."


def _check_service_settings() -> Iterator[str]:
    """Yield the problems in the settings for webhooks, Cloudflare, the broker and the CDN."""
    if settings.PACKHOUSE_WEBHOOK_URL and not settings.PACKHOUSE_WEBHOOK_SECRET:
        yield (
            "PACKHOUSE_WEBHOOK_URL is set, and PACKHOUSE_WEBHOOK_SECRET is not. "
            'Make one with: echo "whsec_$(openssl rand -base64 32)"'
        )
    if settings.PACKHOUSE_WEBHOOK_SECRET and not can_sign(settings.PACKHOUSE_WEBHOOK_SECRET):
        yield "PACKHOUSE_WEBHOOK_SECRET starts with whsec_, and the rest is not base64. Copy it again, whole."
    if bool(settings.PACKHOUSE_CLOUDFLARE_ZONE) != bool(settings.PACKHOUSE_CLOUDFLARE_TOKEN):
        yield "Only one of PACKHOUSE_CLOUDFLARE_ZONE and PACKHOUSE_CLOUDFLARE_TOKEN is set. Set both or neither."
    for name in _REQUIRED_SETTINGS:
        if not getattr(settings, name):
            yield f"{name} is not set. deploy/packhouse.env.example says what it takes."


def _check_root_keys_are_offline() -> Iterator[str]:
    """Yield a problem for each root key that is on this server."""
    try:
        roots = [Root.unverified(bytes(row.data)) for row in models.Root.objects.all()]
    except DatabaseError:
        # The database is not migrated yet, or is down. Installing a root makes the same check.
        roots = []
    for finding in find_root_keys_on_server(roots):
        yield str(finding)
