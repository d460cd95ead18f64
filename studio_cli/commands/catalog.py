"""List what an app can play from a channel, for shops and seasons.

An item is listed once every such app gets it: one that is only rolling out is named under `rolling`.
"""

from typing import Annotated, Any

from packs.base.plain_text import join_lines
from packs.wire.channels import Channel
from packs.wire.fields import Fields
from packs.wire.offers import Entry, Offer, Skip, why_skipped
from packs.wire.pack import for_platform
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.phone.app_flags import ApiFlag, PlatformFlag, device_from_app_flags
from studio_cli.phone.audience_flags import AppVersionFlag, RegionFlag, TagFlag, with_audience_flags
from studio_cli.remote.client import LARGE_PAGE, RegistryFlag, TokenFlag, connect
from studio_cli.remote.status_text import format_share


def run(
    ctx: Context,
    *,
    channel: Annotated[Channel, "Whose list to read."],
    api: ApiFlag = None,
    platform: PlatformFlag = None,
    region: RegionFlag = None,
    app_version: AppVersionFlag = None,
    tag: TagFlag = None,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    """List the offer that every such app takes of each item, and any newer one that is rolling out."""
    client = connect(ctx, registry=registry, token=token)
    # A device with no id is outside every rollout.
    device = device_from_app_flags(client, device_id=None, platform=platform, api=api)
    device = with_audience_flags(device, region=region, app_version=app_version, tags=tag)
    items: list[dict[str, Any]] = []
    rolling: list[dict[str, Any]] = []
    for entry_json in client.get_rows(f"channels/{channel}/items/", limit=LARGE_PAGE):
        entry = Entry.from_json(entry_json["item"], Fields(entry_json, "the entry"))
        for offer in entry.offers:
            skip = why_skipped(offer, device, killed=entry_json["killed"])
            if skip in (Skip.ON_HOLD, Skip.OUTSIDE_SHARE):
                rollout = {"share": offer.share, "held": offer.on_hold}
                rolling.append(_offer_row(entry_json, offer, device.platform) | rollout)
            elif skip is None:
                items.append(_offer_row(entry_json, offer, device.platform))
                break

    lines = []
    for row in items:
        size = row["download"][device.platform]
        lines.append(f"{row['item']} r{row['revision']}  {row['title']}  {size:,} bytes")
    for row in rolling:
        state = "held at" if row["held"] else "rolling out to"
        lines.append(f"{row['item']} r{row['revision']}  {state} {format_share(row['share'])}")
    return Result(
        data={
            "channel": channel,
            "api": device.api,
            "platform": device.platform,
            "items": items,
            "rolling": rolling,
        },
        text=join_lines(lines) or f"{channel} offers such an app nothing.",
    )


def _offer_row(entry_json: dict[str, Any], offer: Offer, platform: str) -> dict[str, Any]:
    """Return an offer's row in the catalog. Its download size includes the packs that it pins."""
    download = for_platform(offer.bytes, platform) or 0
    for pin in offer.pins:
        download += for_platform(pin.bytes, platform) or 0
    return {
        "item": entry_json["item"],
        "title": entry_json["titles"][offer.pack],
        "hash": offer.pack,
        "revision": offer.revision,
        "required": entry_json["required"],
        "download": {platform: download},
    }
