"""The audit log. A rule records its event in the transaction that makes its change."""

from typing import Any

from registry.models import Event
from registry.policy import Principal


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
    return Event.objects.create(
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
