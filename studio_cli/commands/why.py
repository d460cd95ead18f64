"""Say which revision of an item a phone gets, and why, by the phone's own function."""

from typing import Annotated

from packs.wire.channels import Channel
from packs.wire.fields import Fields
from packs.wire.offers import Device, Entry, Offer, Skip, bucket, choose, why_skipped
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.phone.app_flags import ApiFlag, PlatformFlag, device_for
from studio_cli.remote.client import RegistryFlag, TokenFlag, connect, item_name
from studio_cli.remote.status_text import standing


def run(
    ctx: Context,
    item: Annotated[str, "Such as map/tiny-arena."],
    *,
    device: Annotated[str, "The phone's device id."],
    channel: Annotated[Channel, "The channel of its build."] = "live",
    api: ApiFlag = None,
    platform: PlatformFlag = None,
    registry: RegistryFlag = None,
    token: TokenFlag = None,
) -> Result:
    client = connect(ctx, registry=registry, token=token)
    phone = device_for(client, id=device, platform=platform, api=api)
    listed = client.get(f"channels/{channel}/items/{item_name(item)}/")
    entry = Entry.from_json(item, Fields(listed, "the entry"))
    taken = next(iter(choose(entry, phone, killed=listed["killed"])), None)
    offers = [
        {
            "revision": offer.revision,
            "hash": offer.pack,
            "share": offer.share,
            "bucket": None if offer.share is None else bucket(offer.salt, device),
            "skipped": (skip := why_skipped(offer, phone, killed=listed["killed"])),
            "why": _in_words(offer, phone, skip, taken=offer is taken),
        }
        for offer in entry.offers
    ]
    if taken:
        answer = (
            f"This phone gets {item} r{taken.revision}{'' if entry.required else ', when it asks for it'}."
        )
    elif offers:
        answer = f"This phone does not get {item}: it can take none of the offers."
    else:
        [newest] = client.get(f"items/{item}/revisions/", limit=1)["results"]
        answer = f"{channel} does not offer {item}. Its newest revision is r{newest['revision']}: {standing(newest)}."
    return Result(
        data={
            "item": item,
            "channel": channel,
            "revision": taken and taken.revision,
            "hash": taken and taken.pack,
            "why": answer,
            "offers": offers,
        },
        text="\n".join([answer, *(f"  r{offer['revision']}: {offer['why']}" for offer in offers)]),
    )


def _in_words(offer: Offer, phone: Device, skip: Skip | None, *, taken: bool) -> str:
    share = f"its bucket is {bucket(offer.salt, phone.id or '')}, and the rollout includes those under {offer.share}"
    if skip is None:
        return ("taken" if taken else "a fallback") + (
            ", offered to everyone" if offer.share is None else f": {share}"
        )
    return {
        Skip.UNKNOWN_NEED: "it has a need that this phone does not know",
        Skip.NEEDS_NEWER_APP: f"it needs api {offer.needs['api']}, and the app has {phone.api}",
        Skip.NOT_ON_PLATFORM: f"it, or a pack that it pins, has no files for {phone.platform}",
        Skip.KILLED: "it, or a pack that it pins, was killed",
        Skip.OUTSIDE_SHARE: f"not yet: {share}",
    }[skip]
