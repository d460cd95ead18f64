"""Sorts a channel's offers into what one kind of app plays now, and what is rolling out, coming or ending."""

from datetime import datetime
from typing import Any

from packs.wire.audience import Audience
from packs.wire.fields import Fields
from packs.wire.offers import Device, Entry, Offer, Skip, unmet_facets, usable_offers, why_skipped
from packs.wire.pack import for_platform
from studio_cli.phone.offer_text import iso_time, revision_after
from studio_cli.remote.status_text import format_share

Row = dict[str, Any]
# A registry of version 1.0 gives titles alone.
_NO_LABEL: Row = {"rarity": None, "tags": [], "picture": None}


class Catalogue:
    """The rows of `studio catalog`, for a device with no id."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._items: list[Row] = []
        self._rolling: list[Row] = []
        self._coming: list[Row] = []
        self._ending: list[Row] = []

    def add_entry(self, entry_json: Row) -> None:
        """Add the offer that every such app takes of an item, and those before it that only some take."""
        entry = Entry.from_json(entry_json["item"], Fields(entry_json, "the entry"))
        usable = usable_offers(entry, self._device, killed=entry_json["killed"])
        for offer in entry.offers:
            skip = why_skipped(offer, self._device, killed=entry_json["killed"])
            if skip not in (None, Skip.ON_HOLD, Skip.OUTSIDE_SHARE):
                continue
            row = _offer_row(entry_json, offer, self._device.platform)
            if offer.until is not None:
                self._ending.append(row | {"then": revision_after(offer.until, usable)})
            if skip is None:
                self._items.append(row)
                return
            self._rolling.append(row | {"share": offer.share, "held": offer.on_hold})

    def add_coming(self, coming_json: Row) -> None:
        """Add a scheduled pack, if such an app will be able to take it."""
        device = self._device
        if coming_json["api"] > device.api or device.platform not in coming_json["download"]:
            return
        if unmet_facets(device, Audience.from_json(coming_json["audience"])):
            return
        keys = ("item", "hash", "revision", "required", "starts", "share", "reachesAll", "until")
        row = {key: coming_json[key] for key in keys}
        download = {device.platform: coming_json["download"][device.platform]}
        self._coming.append(row | coming_json["label"] | {"download": download})

    def to_json(self) -> dict[str, list[Row]]:
        """Return the four lists. What is coming and what is ending are in order of time."""
        return {
            "items": self._items,
            "rolling": self._rolling,
            "coming": sorted(self._coming, key=lambda row: datetime.fromisoformat(row["starts"])),
            "ending": sorted(self._ending, key=lambda row: row["until"]),
        }

    def lines(self) -> list[str]:
        """Return a line of text for each row."""
        lists = self.to_json()
        lines = []
        for row in lists["items"]:
            size = row["download"][self._device.platform]
            words = [row["title"], row["rarity"], ", ".join(row["tags"]), f"{size:,} bytes"]
            lines.append(_line(row, "  ".join(filter(None, words))))
        for row in lists["rolling"]:
            state = "held at" if row["held"] else "rolling out to"
            lines.append(_line(row, f"{state} {format_share(row['share'])}"))
        for row in lists["coming"]:
            lines.append(_line(row, f"starts {row['starts']} at {format_share(row['share'])}"))
        for row in lists["ending"]:
            then = f"r{row['then']}" if row["then"] else "nothing"
            lines.append(_line(row, f"ends {row['until']}, then {then}"))
        return lines


def _line(row: Row, text: str) -> str:
    return f"{row['item']} r{row['revision']}  {text}"


def _offer_row(entry_json: Row, offer: Offer, platform: str) -> Row:
    """Return an offer's row. Its download size includes the packs that it pins."""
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
        "until": iso_time(offer.until),
        **entry_json.get("labels", {}).get(offer.pack, _NO_LABEL),
    }
