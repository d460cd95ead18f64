"""The tags that warn when a channel's required packs are, or would be, more than phones can hold."""

from collections.abc import Collection

from django import template

from dashboard.formatting import format_size
from packs.wire.channels import CHANNELS
from registry.models import Channel
from registry.releases import budget
from registry.releases.cascade import Loss
from registry.releases.rollback import Narrowing

register = template.Library()
_WARNINGS = "dashboard/parts/size_warnings.html"


@register.inclusion_tag(_WARNINGS)
def size_warning(channel: Channel) -> dict[str, list[str]]:
    """Warn if the channel's required packs are over their limit."""
    if not channel.oversized_bytes:
        return {"warnings": []}
    warning = (
        f"The required packs of {channel} total {_beside_limit(channel.oversized_bytes)}. Phones may have no "
        "room for them. Release smaller revisions, publish some on demand, or pull some back."
    )
    return {"warnings": [warning]}


@register.inclusion_tag(_WARNINGS)
def size_warnings_after(losses: Collection[Loss], narrowings: Collection[Narrowing]) -> dict[str, list[str]]:
    """Warn of each channel whose required packs would be over their limit once phones had fallen back."""
    withdrawn = [loss.offer.id for loss in losses]
    narrowed = [narrowing.release.id for narrowing in narrowings]
    # Where phones fall back to nothing, the total can only shrink.
    growing_channels = {loss.offer.channel for loss in losses if loss.fallback}
    if narrowed:
        growing_channels.add("live")

    warnings = []
    for channel in reversed(CHANNELS):
        if channel not in growing_channels:
            continue
        total = budget.oversized_bytes(channel, withdrawn=withdrawn, narrowed=narrowed)
        if total:
            warnings.append(
                f"After this, the required packs of {channel} total {_beside_limit(total)}. Phones may have no "
                "room for them until smaller ones are released. You can still go ahead."
            )
    return {"warnings": warnings}


def _beside_limit(total: int) -> str:
    """Return a total and the limit in words, such as "155 MB, and the limit is 100 MB"."""
    return f"{format_size(total)}, and the limit is {format_size(budget.REQUIRED_BYTES)}"
