"""Say which revision of an item a phone gets, and why, by the phone's own function."""

from typing import Annotated

from packs.base.plain_text import join_lines
from packs.wire.channels import Channel
from packs.wire.fields import Fields
from packs.wire.offers import Entry, Skip, bucket, usable_offers, why_skipped
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.phone.app_flags import ApiFlag, PlatformFlag, device_from_app_flags
from studio_cli.phone.audience_flags import AppVersionFlag, RegionFlag, TagFlag, with_audience_flags
from studio_cli.phone.offer_text import explain_end, explain_offer, iso_time
from studio_cli.remote.client import RegistryFlag, TokenFlag, check_item_name, connect
from studio_cli.remote.status_text import describe_status


def run(
    ctx: Context,
    item: Annotated[str, "Such as map/tiny-arena."],
    *,
    device: Annotated[str, "The phone's device id."],
    channel: Annotated[Channel, "The channel of its build."] = "live",
    api: ApiFlag = None,
    platform: PlatformFlag = None,
    region: RegionFlag = None,
    app_version: AppVersionFlag = None,
    tag: TagFlag = None,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    """Choose among an item's offers as this phone would, and explain what it does with each."""
    client = connect(ctx, registry=registry, token=token)
    phone = device_from_app_flags(client, device_id=device, platform=platform, api=api)
    phone = with_audience_flags(phone, region=region, app_version=app_version, tags=tag)
    entry_json = client.get(f"channels/{channel}/items/{check_item_name(item)}/")
    entry = Entry.from_json(item, Fields(entry_json, "the entry"))
    usable = usable_offers(entry, phone, killed=entry_json["killed"])

    taken = None
    revision = None
    pack_hash = None
    if usable:
        taken = usable[0]
        revision = taken.revision
        pack_hash = taken.pack
        condition = "" if entry.required else ", when it asks for it"
        answer = f"This phone gets {item} r{revision}{condition}."
        if taken.until is not None:
            answer += " " + explain_end(taken.until, usable)
    elif entry.offers:
        answer = f"This phone does not get {item}: it can take none of the offers."
    else:
        [newest] = client.get(f"items/{item}/revisions/", limit=1)["results"]
        status = describe_status(newest)
        answer = f"{channel} does not offer {item}. Its newest revision is r{newest['revision']}: {status}."

    rows = []
    lines = []
    for offer in entry.offers:
        # The registry does not know what the phone has. A hold matters only if nothing else keeps the pack away.
        skip = why_skipped(offer, phone, killed=entry_json["killed"], stored=[offer.pack])
        if skip is None and offer.on_hold:
            skip = Skip.ON_HOLD
            answer += f" If it already has r{offer.revision}, whose rollout is held, it keeps that."
        explanation = explain_offer(offer, phone, skip, is_taken=offer is taken)
        rows.append(
            {
                "revision": offer.revision,
                "hash": offer.pack,
                "share": offer.share,
                "bucket": None if offer.share is None else bucket(offer.salt, device),
                "audience": offer.needs.get("audience"),
                "starts": iso_time(offer.preload_start),
                "until": iso_time(offer.until),
                "skipped": skip,
                "why": explanation,
            }
        )
        lines.append(f"  r{offer.revision}: {explanation}")
    return Result(
        data={
            "item": item,
            "channel": channel,
            "revision": revision,
            "hash": pack_hash,
            "why": answer,
            "offers": rows,
        },
        text=join_lines([answer, *lines]),
    )
