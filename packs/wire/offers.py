"""What a list says about one item, and which of its offers a phone takes."""

import hashlib
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from packs.names import ITEM
from packs.wire.fields import HASH, Fields
from packs.wire.pack import for_platform

BUCKETS = 10_000
SALT = re.compile(r"[!-~]{1,128}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Pin:
    """A pack in an offer's closure. `size` and `bytes` mean what they do in an offer."""

    item: str
    pack: str
    size: int
    bytes: Mapping[str, int]

    def to_json(self) -> dict[str, Any]:
        return {"item": self.item, "pack": self.pack, "size": self.size, "bytes": dict(self.bytes)}

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        return cls(
            item=fields.text("item", ITEM),
            pack=fields.text("pack", HASH),
            size=fields.integer("size"),
            bytes=_by_platform(fields.child("bytes")),
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Offer:
    pack: str
    # The length of the pack's file.
    size: int
    envelope: str
    revision: int
    # Now `{"api": N}`.
    needs: Mapping[str, Any]
    # The pack with its own assets, on each platform that has all of them: `Pack.bytes_by_platform`.
    bytes: Mapping[str, int]
    # Every pack that this one depends on, at any depth.
    pins: tuple[Pin, ...] = ()
    # Set only during a rollout: how many of the 10,000 buckets are included.
    share: int | None = None
    salt: str = ""

    @property
    def closure(self) -> tuple[str, ...]:
        """The hashes of the pack and its pins."""
        return (self.pack, *(pin.pack for pin in self.pins))

    def to_json(self) -> dict[str, Any]:
        fields = {
            "pack": self.pack,
            "size": self.size,
            "envelope": self.envelope,
            "revision": self.revision,
            "needs": dict(self.needs),
            "bytes": dict(self.bytes),
            "pins": [pin.to_json() for pin in self.pins],
        }
        return fields if self.share is None else fields | {"share": self.share, "salt": self.salt}

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        needs, rolling = fields.child("needs"), "share" in fields
        needs.integer("api")
        return cls(
            pack=fields.text("pack", HASH),
            size=fields.integer("size"),
            envelope=fields.text("envelope", HASH),
            revision=fields.integer("revision", 1),
            needs=needs.raw,
            bytes=_by_platform(fields.child("bytes")),
            pins=tuple(map(Pin.from_json, fields.children("pins"))),
            share=fields.integer("share", 0, BUCKETS) if rolling else None,
            salt=fields.text("salt", SALT) if rolling else "",
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """An item in a list. Its offers are in order of preference: highest `api`, then newest release."""

    item: str
    # Fetched at the splash, as opposed to on demand.
    required: bool
    offers: tuple[Offer, ...]

    def to_json(self) -> dict[str, Any]:
        return {"required": self.required, "offers": [offer.to_json() for offer in self.offers]}

    @classmethod
    def from_json(cls, item: str, fields: Fields) -> Self:
        offers = tuple(map(Offer.from_json, fields.children("offers")))
        return cls(item=item, required=fields.flag("required"), offers=offers)


def _by_platform(fields: Fields) -> dict[str, int]:
    return {platform: fields.integer(platform) for platform in fields}


@dataclass(frozen=True, slots=True, kw_only=True)
class Device:
    """One install of the app. With no `id` it stands for every such install, and is in no partial rollout."""

    id: str | None
    platform: str
    api: int


class Skip(StrEnum):
    """Why a phone passes over an offer. The first that applies counts, so the share comes last."""

    UNKNOWN_NEED = "unknown-need"
    NEEDS_NEWER_APP = "needs-newer-app"
    NOT_ON_PLATFORM = "not-on-platform"
    KILLED = "killed"
    FAILED_TO_LOAD = "failed-to-load"
    OUTSIDE_SHARE = "outside-share"


def bucket(salt: str, device_id: str) -> int:
    digest = hashlib.sha256(f"{salt}:{device_id}".encode(errors="surrogatepass")).digest()
    return int.from_bytes(digest[:8], "big") % BUCKETS


def why_skipped(
    offer: Offer, device: Device, *, killed: Collection[str] = (), failed: Collection[str] = ()
) -> Skip | None:
    """None when the device may take the offer. `killed` and `failed` are pack hashes."""
    if offer.needs.keys() != {"api"}:
        return Skip.UNKNOWN_NEED
    if offer.needs["api"] > device.api:
        return Skip.NEEDS_NEWER_APP
    sizes = (offer.bytes, *(pin.bytes for pin in offer.pins))
    if any(for_platform(by_platform, device.platform) is None for by_platform in sizes):
        return Skip.NOT_ON_PLATFORM
    if any(pack in killed for pack in offer.closure):
        return Skip.KILLED
    if offer.pack in failed:
        return Skip.FAILED_TO_LOAD
    if offer.share is None or offer.share == BUCKETS:
        return None
    included = device.id is not None and bucket(offer.salt, device.id) < offer.share
    return None if included else Skip.OUTSIDE_SHARE


def choose(
    entry: Entry, device: Device, *, killed: Collection[str] = (), failed: Collection[str] = ()
) -> list[Offer]:
    """The offers that the device may take, best first. It wants the first; the rest are its fallbacks."""
    return [offer for offer in entry.offers if not why_skipped(offer, device, killed=killed, failed=failed)]
