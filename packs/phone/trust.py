"""Decides whom and what a phone believes. It does no I/O: bytes and values come in, and values or errors go out.

The rules, in the order in which a check meets them:

1. Trust starts at the root in the app. Root N+1 follows only by `Root.successor`.
2. A head must be signed by a head key of the newest root, and name that root and the phone's channel.
3. Heads are ordered by (root number, seq) in each channel. One that is not newer changes nothing.
4. Kills are the union of those seen under one root. A new root's first kill list replaces them.
5. Every other file must have the hash by which a trusted file names it.
6. A pack also needs an envelope for the phone's channel, and exactly the pins that its offer lists.

The clock has no part in any of them.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from packs.wire.channels import INCLUDED_CHANNELS, Channel
from packs.wire.config import Config
from packs.wire.envelope import Envelope
from packs.wire.errors import Mismatch
from packs.wire.head import Head
from packs.wire.offers import Device, Offer
from packs.wire.pack import AssetFile, Pack, for_platform
from packs.wire.root import Root


@dataclass(frozen=True, slots=True, kw_only=True)
class Kills:
    """The hashes of the killed packs that the phone knows of."""

    packs: frozenset[str] = frozenset()
    # The number of the root under which they were seen.
    root: int = 0
    # The hash of the last kill list that was applied.
    applied: str = ""

    def merge(self, other: "Kills") -> "Kills":
        """Return the union of both if they were seen under one root. Otherwise return those of the newer root."""
        if other.root == self.root:
            return replace(other, packs=self.packs | other.packs)
        if other.root > self.root:
            return other
        return self

    def is_up_to_date(self, head: Head) -> bool:
        """Return whether the head's kill list is the last one that was applied."""
        return self.root == head.root and self.applied == head.kills.hash

    def includes_any(self, pack_hashes: Iterable[str]) -> bool:
        """Return whether any of these packs is killed."""
        return not self.packs.isdisjoint(pack_hashes)


@dataclass(frozen=True, slots=True, kw_only=True)
class Trust:
    """The roots, heads and kills that the phone has verified.

    Each change only moves forward, so two processes can apply theirs in any order.
    """

    # Oldest first.
    roots: tuple[Root, ...]
    heads: Mapping[Channel, Head] = field(default_factory=dict)
    kills: Kills = Kills()

    @property
    def root(self) -> Root:
        """Return the newest root."""
        return self.roots[-1]

    def contradicts(self, root: Root) -> bool:
        """Return whether a known root has the same number but differs, so `root` is another registry's."""
        return any(known.number == root.number and known != root for known in self.roots)

    def with_root(self, root: Root) -> Self:
        """Add a root, if it is newer than all the known ones."""
        if root.number <= self.root.number:
            return self
        return replace(self, roots=(*self.roots, root))

    def with_head(self, head: Head) -> Self:
        """Record a head, if it is newer than the known head of its channel."""
        known = self.heads.get(head.channel)
        if known is not None and head.order <= known.order:
            return self
        heads = dict(self.heads)
        heads[head.channel] = head
        return replace(self, heads=heads)

    def with_kills(self, kills: Kills) -> Self:
        return replace(self, kills=self.kills.merge(kills))


def check_head(data: bytes, root: Root, channel: Channel) -> Head:
    """Verify a head file, and return the head. It may be older than the phone's own.

    Raises WireError. The caller should then look for newer roots, and try again.
    """
    head = Head.verify(data, root.keys["head"])
    if head.channel != channel:
        raise Mismatch(f"the head is for {head.channel}, and this phone is on {channel}")
    if head.root > root.number:
        raise Mismatch(f"the head names root {head.root}, and the newest that verifies is {root.number}")
    return head


def is_recent_enough(head: Head, root: Root, config: Config) -> bool:
    """Return whether a head names the newest root, and is no older than the head that the app was built with."""
    return head.root == root.number and head.order >= config.floor


def check_envelope(data: bytes, item: str, offer: Offer, root: Root, channel: Channel) -> Envelope:
    """Verify an envelope file. Raises WireError unless it is for this offer, and for a channel that is accepted."""
    envelope = Envelope.verify(data, root)
    if envelope.channel not in INCLUDED_CHANNELS[channel]:
        raise Mismatch(f"the envelope of {item} is for {envelope.channel}, and this phone is on {channel}")
    if envelope.item != item or envelope.revision != offer.revision or envelope.pack != offer.pack:
        raise Mismatch(f"the offer of {item} names the envelope of another pack or revision")
    return envelope


def check_packs(
    files: Mapping[str, bytes], item: str, offer: Offer, device: Device
) -> dict[str, list[AssetFile]]:
    """Check an offer's packs against what the offer says. `files` holds the pack files by hash.

    Return, by pack hash, the assets that each pack needs on this device. Raises WireError.
    """
    packs = {pack_hash: Pack.from_bytes(files[pack_hash]) for pack_hash in offer.closure}
    _check_pins(packs, item, offer)
    offered_sizes = {listed.pack: for_platform(listed.bytes, device.platform) for listed in offer.with_pins}
    assets_by_pack = {}
    for pack_hash, pack in packs.items():
        if pack.api > device.api:
            raise Mismatch(f"{pack.item} needs api {pack.api}, and its offer says {offer.needs['api']}")
        assets = pack.files_on(device.platform)
        size_by_platform = pack.bytes_by_platform(len(files[pack_hash]))
        if assets is None or for_platform(size_by_platform, device.platform) != offered_sizes[pack_hash]:
            raise Mismatch(f"{pack.item} does not have the bytes on {device.platform} that its offer says")
        assets_by_pack[pack_hash] = list(assets.values())
    return assets_by_pack


def _check_pins(packs: Mapping[str, Pack], item: str, offer: Offer) -> None:
    """Raise Mismatch unless the offer pins exactly the packs' dependencies, and each pack is the item it is named as.

    Hashes cannot form a cycle. So if each pin is some pack's dependency, the offered pack depends on them all.
    """
    # Both sets hold pairs of an item and a pack hash.
    dependencies: set[tuple[str, str]] = set()
    for pack in packs.values():
        dependencies.update(pack.deps.items())
    pins = {(pin.item, pin.pack) for pin in offer.pins}
    if dependencies != pins:
        raise Mismatch(f"the offer of {item} does not pin exactly what its pack depends on")
    for listed_item, pack_hash in dependencies | {(item, offer.pack)}:
        if packs[pack_hash].item != listed_item:
            raise Mismatch(f"the pack listed as {listed_item} is {packs[pack_hash].item}")
