"""What production refuses to start with. `packhouse check --deploy` reports the same."""

import sys
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core import checks
from django.db import DatabaseError, connection

from packs.wire.root import Root
from registry import models
from registry.publishing.roots import root_keys_held
from registry.webhooks import can_sign


def unsafe_settings() -> Iterator[str]:
    if not settings.PACKHOUSE_PRODUCTION:
        yield "PACKHOUSE_DATABASE_URL is not set, so this is the embedded registry. Run that with `packhouse up`."
        return
    if len(settings.PACKHOUSE_SECRET_KEY) < 50 or len(set(settings.PACKHOUSE_SECRET_KEY)) < 10:
        yield "PACKHOUSE_SECRET_KEY is missing or weak. Set it to 50 or more random characters."
    if settings.DEBUG:
        yield "PACKHOUSE_DEBUG is on, which shows secrets on error pages. Unset it."
    if not settings.PACKHOUSE_SECOND_FACTOR:
        yield "PACKHOUSE_SECOND_FACTOR is off, so a password alone could approve a release. Unset it."
    if not settings.PACKHOUSE_URL.startswith("https://"):
        yield "PACKHOUSE_URL is not an https:// address. Set it to where people reach the dashboard."
    if settings.PACKHOUSE_WEBHOOK_URL and not settings.PACKHOUSE_WEBHOOK_SECRET:
        yield "PACKHOUSE_WEBHOOK_URL is set, and PACKHOUSE_WEBHOOK_SECRET is not. Set it, so that calls are signed."
    if settings.PACKHOUSE_WEBHOOK_SECRET and not can_sign(settings.PACKHOUSE_WEBHOOK_SECRET):
        yield "PACKHOUSE_WEBHOOK_SECRET starts with whsec_, and the rest is not base64. Copy it again, whole."
    if bool(settings.PACKHOUSE_CLOUDFLARE_ZONE) != bool(settings.PACKHOUSE_CLOUDFLARE_TOKEN):
        yield "Only one of PACKHOUSE_CLOUDFLARE_ZONE and PACKHOUSE_CLOUDFLARE_TOKEN is set. Set both or neither."
    for name in ("BROKER_URL", "STORAGE", "CDN_URL"):
        if not getattr(settings, f"PACKHOUSE_{name}"):
            yield f"PACKHOUSE_{name} is not set. deploy/packhouse.env.example says what it takes."
    if connection.vendor != "postgresql":
        yield "PACKHOUSE_DATABASE_URL is not a postgres:// address. Only PostgreSQL locks across machines."
        return
    try:
        roots = [Root.unverified(bytes(row.data)) for row in models.Root.objects.all()]
    except DatabaseError:
        # Not yet migrated, or down for now. Installing a root makes the same check.
        roots = []
    yield from map(str, root_keys_held(roots))


def refuse_unsafe_start() -> None:
    reasons = list(unsafe_settings())
    # The caller may be about to fork.
    connection.close()
    if reasons:
        sys.exit("\n  ".join(["Packhouse refuses to start:", *reasons]))


def check_deployment(**_: Any) -> list[checks.CheckMessage]:
    return [checks.Error(reason, id="packhouse.E001") for reason in unsafe_settings()]
