"""The audit log. A rule records its event in the transaction that makes its change."""

import logging
from typing import Any

from django.db import transaction

from registry.models import Event
from registry.policy import Principal

logger = logging.getLogger(__name__)


def record(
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
