"""List what an app can play from a channel, for shops and seasons.

An item is listed once every such app gets it: one that is only rolling out is named under `rolling`.
"""

from typing import Annotated, Any

from packs.wire.channels import Channel
from packs.wire.fields import Fields
from packs.wire.offers import Entry, Offer, Skip, why_skipped
from packs.wire.pack import for_platform
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.phone.app_flags import ApiFlag, PlatformFlag, device_for
from studio_cli.remote.client import RegistryFlag, TokenFlag, connect


def run(
    ctx: Context,
    *,
    channel: Annotated[Channel, "Whose list to read."],
    api: ApiFlag = None,
    platform: PlatformFlag = None,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    client = connect(ctx, registry=registry, token=token)
    device = device_for(client, id=None, platform=platform, api=api)
    items: list[dict[str, Any]] = []
    rolling: list[dict[str, Any]] = []
    for listed in client.pages(f"channels/{channel}/items/", limit=500):
        for offer in Entry.from_json(listed["item"], Fields(listed, "the entry")).offers:
            skip = why_skipped(offer, device, killed=listed["killed"])
            if skip is Skip.OUTSIDE_SHARE:
                rolling.append(_row(listed, offer, device.platform) | {"share": offer.share})
            elif skip is None:
                items.append(_row(listed, offer, device.platform))
                break
    lines = [
        f"{row['item']} r{row['revision']}  {row['title']}  {row['download'][device.platform]:,} bytes"
        for row in items
    ]
    lines += [f"{row['item']} r{row['revision']}  rolling out to {row['share'] / 100:g}%" for row in rolling]
    return Result(
        data={
            "channel": channel,
            "api": device.api,
            "platform": device.platform,
            "items": items,
            "rolling": rolling,
        },
        text="\n".join(lines) or f"{channel} offers such an app nothing.",
    )


def _row(listed: dict[str, Any], offer: Offer, platform: str) -> dict[str, Any]:
    sizes = (offer.bytes, *(pin.bytes for pin in offer.pins))
    return {
        "item": listed["item"],
        "title": listed["titles"][offer.pack],
        "hash": offer.pack,
        "revision": offer.revision,
        "required": listed["required"],
        "download": {platform: sum(for_platform(size, platform) or 0 for size in sizes)},
    }
