"""Finds the pack that ITEM@CHANNEL names in a registry, and the packs that it pins."""

import re
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.names import KIND_PATTERN
from packs.wire.channels import CHANNELS
from studio_cli.remote.client import Client, check_item_name, choose_offered_pack

# Any id matches here. The client checks the item's name, so a misspelt id is not reported as a missing file.
ITEM_AT_CHANNEL = re.compile(f"{KIND_PATTERN}/[^@/]+@[a-z]+")


def fetch_offered_pack(client: Client, item_at_channel: str) -> Any:
    """Return the registry's record of the newest pack that a channel offers. Raise a Refusal if it offers none."""
    item, _, channel = item_at_channel.partition("@")
    check_item_name(item)
    if channel not in CHANNELS:
        found = f"{item_at_channel!r} names no channel"
        hint = f"Write the item, an @ and a channel, such as {item}@test."
        raise Refusal(Finding(rule="usage", found=found, allowed=", ".join(CHANNELS), hint=hint))
    pack_hash = choose_offered_pack(client.get(f"channels/{channel}/items/{item}/")["offers"])
    if pack_hash:
        return client.get(f"packs/{pack_hash}/")
    for newest in client.get(f"items/{item}/revisions/", limit=1)["results"]:
        require_not_killed(newest)
    raise not_offered(item, channel)


def not_offered(item: str, channel: str) -> Refusal:
    """Return the Refusal for an ITEM@CHANNEL that names no pack."""
    found = f"{channel} offers no revision of {item}"
    hint = f"`studio status {item}` shows where its revisions are."
    return Refusal(Finding(rule="missing-pack", found=found, hint=hint))


def fetch_pins(client: Client, pack: Any) -> list[Any]:
    """Return the records of all that a pack pins, at any depth. Each comes after all that it pins itself."""
    pins: dict[str, Any] = {}

    def add_pins_of(pinner: Any) -> None:
        for pinned in pinner["deps"]:
            if pinned["hash"] not in pins:
                record = client.get(f"packs/{pinned['hash']}/")
                add_pins_of(record)
                pins[record["hash"]] = record

    add_pins_of(pack)
    return list(pins.values())


def is_fully_on(pack: Any, channel: str) -> bool:
    """Return whether a pack's record has an offer to everyone on this channel, even one that a later one hides."""
    offer = pack["channels"].get(channel)
    if offer is None or offer.get("audience") or offer.get("until"):
        return False
    return bool(offer["state"] == "full")


def require_not_killed(pack: Any) -> None:
    """Raise a Refusal if a pack's record says that it was killed."""
    kill = pack["kill"]
    if kill is None:
        return
    found = f"{pack['item']} r{pack['revision']} was killed by {kill['by']}"
    if kill["reason"]:
        found += f": {kill['reason']}"
    hint = "A kill is for good. Change the document, or move the pin, and publish that as a new revision."
    raise Refusal(Finding(rule="pack-killed", found=found, hint=hint))
