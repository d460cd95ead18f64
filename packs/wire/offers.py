"""Defines what a content list says about one item, and decides which of its offers a phone takes."""

import hashlib
import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from typing import Any, Self

from packs.names import ITEM
from packs.wire.audience import EVERYONE, Audience
from packs.wire.errors import Malformed
from packs.wire.fields import HASH, Fields
from packs.wire.pack import for_platform
from packs.wire.patch_refs import PackPatchRef, read_patch_refs

BUCKETS = 10_000
SALT = re.compile(r"[!-~]{1,128}")
# The last second of the year 9999, which is as far as most date libraries go.
_LAST_TIME = 253_402_300_799
_KNOWN_NEEDS = frozenset({"api", "audience", "preload"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Pin:
    """A pack that an offered pack depends on. `size`, `bytes` and `patches` mean the same as in `Offer`."""

    item: str
    pack: str
    size: int
    bytes: Mapping[str, int]
    patches: tuple[PackPatchRef, ...] = ()

    def to_json(self) -> dict[str, Any]:
        fields = {"item": self.item, "pack": self.pack, "size": self.size, "bytes": dict(self.bytes)}
        if self.patches:
            fields["patches"] = list(map(asdict, self.patches))
        return fields

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        return cls(
            item=fields.text("item", ITEM),
            pack=fields.text("pack", HASH),
            size=fields.integer("size"),
            bytes=_read_sizes_by_platform(fields.child("bytes")),
            patches=read_patch_refs(fields, PackPatchRef.from_json),
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Offer:
    """One revision of an item that phones may fetch. `pack` and `envelope` are hashes."""

    pack: str
    # The length of the pack's file.
    size: int
    envelope: str
    revision: int
    # What the app must support. See `write_needs`.
    needs: Mapping[str, Any]
    # The size of the pack with its own assets, on each platform that has them all. See `Pack.bytes_by_platform`.
    bytes: Mapping[str, int]
    # Every pack that this one depends on, at any depth.
    pins: tuple[Pin, ...] = ()
    # Set only during a rollout: how many of the 10,000 buckets are included.
    share: int | None = None
    salt: str = ""
    # The patches to the pack and its own assets, from earlier packs.
    patches: tuple[PackPatchRef, ...] = ()
    # Whether the rollout is held. Only a phone that already has the pack may then use this offer.
    on_hold: bool = False
    # When the release is planned to end, in Unix seconds. It is for display: only a new head ends an offer.
    until: int | None = None

    @property
    def audience(self) -> Audience | None:
        """Return who the offer is for, or None if this version cannot read its audience."""
        if "audience" not in self.needs:
            return EVERYONE
        try:
            return Audience.from_json(self.needs["audience"])
        except Malformed:
            return None

    @property
    def preload_start(self) -> int | None:
        """Return when a preload is planned to start, in Unix seconds. Return None for any other offer."""
        return _read_time(self.needs.get("preload"))

    @property
    def is_limited(self) -> bool:
        """Return whether the offer has an end or an audience, and so lies over the item's ordinary offers."""
        return self.until is not None or "audience" in self.needs

    @property
    def is_preload(self) -> bool:
        """Return whether the offer is listed ahead of its start, to be fetched and not played."""
        return "preload" in self.needs

    @property
    def with_pins(self) -> tuple["Offer | Pin", ...]:
        """Return this offer, followed by its pins. Each describes one pack."""
        return (self, *self.pins)

    @property
    def closure(self) -> tuple[str, ...]:
        """Return the hash of the pack, followed by the hashes of its pins."""
        hashes = [self.pack]
        for pin in self.pins:
            hashes.append(pin.pack)
        return tuple(hashes)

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
        if self.share is not None:
            fields["share"] = self.share
            fields["salt"] = self.salt
        if self.patches:
            fields["patches"] = list(map(asdict, self.patches))
        if self.on_hold:
            fields["onHold"] = True
        if self.until is not None:
            fields["until"] = self.until
        return fields

    @classmethod
    def from_json(cls, fields: Fields) -> Self:
        needs = fields.child("needs")
        # Only `api` is checked here. An unknown need is no error: it makes a phone skip the offer.
        needs.integer("api")
        offer = cls(
            pack=fields.text("pack", HASH),
            size=fields.integer("size"),
            envelope=fields.text("envelope", HASH),
            revision=fields.integer("revision", 1),
            needs=needs.raw,
            bytes=_read_sizes_by_platform(fields.child("bytes")),
            pins=tuple(map(Pin.from_json, fields.children("pins"))),
            patches=read_patch_refs(fields, PackPatchRef.from_json),
            # A 1.0 phone ignores these fields, so no value of them may make the list malformed.
            on_hold=fields.raw.get("onHold") is True,
            until=_read_time(fields.raw.get("until")),
        )
        if "share" not in fields:
            return offer
        return replace(offer, share=fields.integer("share", 0, BUCKETS), salt=fields.text("salt", SALT))


def write_needs(api: int, audience: Audience = EVERYONE, preload_start: int | None = None) -> dict[str, Any]:
    """Return an offer's `needs`. With a `preload_start`, phones may fetch the pack but never play it."""
    needs: dict[str, Any] = {"api": api}
    if audience != EVERYONE:
        needs["audience"] = audience.to_json()
    if preload_start is not None:
        needs["preload"] = preload_start
    return needs


def _read_time(value: object) -> int | None:
    """Return a JSON value if it is a time in Unix seconds, or else None."""
    if type(value) is int and 0 <= value <= _LAST_TIME:
        return value
    return None


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    """An item in a list. Its offers are in order of preference: highest `api`, then newest release."""

    item: str
    # A required item is fetched at the splash. Any other item is fetched on demand.
    required: bool
    offers: tuple[Offer, ...]

    def to_json(self) -> dict[str, Any]:
        return {"required": self.required, "offers": [offer.to_json() for offer in self.offers]}

    @classmethod
    def from_json(cls, item: str, fields: Fields) -> Self:
        offers = tuple(map(Offer.from_json, fields.children("offers")))
        return cls(item=item, required=fields.flag("required"), offers=offers)


def _read_sizes_by_platform(fields: Fields) -> dict[str, int]:
    return {platform: fields.integer(platform) for platform in fields}


@dataclass(frozen=True, slots=True, kw_only=True)
class Device:
    """One install of the app. With no `id` it stands for every such install, and is in no partial rollout."""

    id: str | None
    platform: str
    api: int
    # These decide the audiences that the install is in, and are never sent. One that is left out meets no
    # audience that asks for it.
    region: str | None = None
    app_version: str | None = None
    tags: Collection[str] = ()


def unmet_facets(device: Device, audience: Audience) -> list[str]:
    """Return the facets that keep the device out of the audience. It is in the audience if there is none."""
    return audience.unmet_facets(
        platform=device.platform, region=device.region, app_version=device.app_version, tags=device.tags
    )


class Skip(StrEnum):
    """The reasons why a phone skips an offer. The first reason that applies is given, so the share comes last."""

    UNKNOWN_NEED = "unknown-need"
    NEEDS_NEWER_APP = "needs-newer-app"
    NOT_ON_PLATFORM = "not-on-platform"
    OUTSIDE_AUDIENCE = "outside-audience"
    KILLED = "killed"
    FAILED_TO_LOAD = "failed-to-load"
    NOT_STARTED = "not-started"
    ON_HOLD = "on-hold"
    OUTSIDE_SHARE = "outside-share"


def bucket(salt: str, device_id: str) -> int:
    """Return the device's bucket in the rollout that has this salt, from 0 to 9,999."""
    digest = hashlib.sha256(f"{salt}:{device_id}".encode(errors="surrogatepass")).digest()
    return int.from_bytes(digest[:8], "big") % BUCKETS


def why_skipped(
    offer: Offer,
    device: Device,
    *,
    killed: Collection[str] = (),
    failed: Collection[str] = (),
    stored: Collection[str] = (),
) -> Skip | None:
    """Return why the device skips the offer, or None if it may take it. The collections hold pack hashes."""
    audience = offer.audience
    if audience is None or not offer.needs.keys() <= _KNOWN_NEEDS:
        return Skip.UNKNOWN_NEED
    if offer.is_preload and offer.preload_start is None:
        return Skip.UNKNOWN_NEED
    if offer.needs["api"] > device.api:
        return Skip.NEEDS_NEWER_APP
    if not _is_on_platform(offer, device.platform):
        return Skip.NOT_ON_PLATFORM
    if audience is not EVERYONE and unmet_facets(device, audience):
        return Skip.OUTSIDE_AUDIENCE
    for pack_hash in offer.closure:
        if pack_hash in killed:
            return Skip.KILLED
    if offer.pack in failed:
        return Skip.FAILED_TO_LOAD
    if offer.is_preload:
        return Skip.NOT_STARTED
    if offer.on_hold and offer.pack not in stored:
        return Skip.ON_HOLD
    if not is_in_share(offer, device):
        return Skip.OUTSIDE_SHARE
    return None


def _is_on_platform(offer: Offer, platform: str) -> bool:
    """Return whether the pack and all of its pins have their assets for this platform."""
    return all(for_platform(listed.bytes, platform) is not None for listed in offer.with_pins)


def is_in_share(offer: Offer, device: Device) -> bool:
    """Return whether the offer's rollout includes the device. An offer with no rollout includes all devices."""
    if offer.share is None or offer.share == BUCKETS:
        return True
    if device.id is None:
        return False
    return bucket(offer.salt, device.id) < offer.share


def usable_offers(
    entry: Entry, device: Device, *, killed: Collection[str] = (), failed: Collection[str] = ()
) -> list[Offer]:
    """Return the offers that the device may take, best first. All after the first are fallbacks."""
    usable = []
    for offer in entry.offers:
        if why_skipped(offer, device, killed=killed, failed=failed) is None:
            usable.append(offer)
    return usable
