"""Writes the audit log. Each rule records its event in the same transaction that makes its change."""

import logging
from typing import Any

from django.db import transaction

from registry.models import Event
from registry.policy import Principal

logger = logging.getLogger(__name__)


def record_event(
    principal: Principal,
    action: str,
    summary: str,
    *,
    item: str = "",
    pack: str = "",
    channel: str = "",
    release: int | None = None,
    **details: Any,
) -> Event:
    """Add an event to the audit log and return it. It also goes to the process's log after the commit.

    `summary` is shown after the actor's name, so it starts with a verb: "revoked the token ph_3kQx…".
    """
    event = Event.objects.create(
        actor=principal.name,
        via=principal.via,
        action=action,
        summary=summary,
        item=item,
        pack=pack,
        channel=channel,
        release=release,
        details=details,
    )
    fields = {"event": event.id, "action": action, "actor": principal.name, "item": item, "pack": pack}
    transaction.on_commit(lambda: logger.info("%s", event, extra={"fields": fields}))
    return event


def with_reason(summary: str, reason: str) -> str:
    """Return the summary, followed by a colon and the reason if one was given."""
    if not reason:
        return summary
    return f"{summary}: {reason}"
