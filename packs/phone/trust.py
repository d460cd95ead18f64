"""Whom and what a phone believes. No I/O: bytes and values come in, and values or errors go out.

The rules, in the order in which a check meets them:

1. Trust starts at the root in the app. Root N+1 follows only by `Root.successor`.
2. A head must be signed by a head key of the newest root, and name that root and the phone's channel.
3. Heads are ordered by (root number, seq) in each channel. One that is not newer changes nothing.
4. Kills are the union of those seen under one root. A new root's first kill list replaces them.
5. Every other file must have the hash by which a trusted file names it.
6. A pack also needs an envelope for the phone's channel, and exactly the pins that its offer lists.

The clock has no part in any of them.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from packs.wire.channels import INCLUDES, Channel
from packs.wire.config import Config
from packs.wire.envelope import Envelope
from packs.wire.errors import Mismatch
from packs.wire.head import Head
from packs.wire.offers import Device, Offer
from packs.wire.pack import AssetFile, Pack, for_platform
from packs.wire.root import Root


@dataclass(frozen=True, slots=True, kw_only=True)
class Kills:
    packs: frozenset[str] = frozenset()
    # The root under which they were seen, and the hash of the last kill list applied.
    root: int = 0
    applied: str = ""

    def merged(self, other: "Kills") -> "Kills":
        if other.root == self.root:
            return replace(other, packs=self.packs | other.packs)
        return other if other.root > self.root else self

    def lag(self, head: Head) -> bool:
        return (self.root, self.applied) != (head.root, head.kills.hash)


@dataclass(frozen=True, slots=True, kw_only=True)
class Trust:
    """Each change only moves forward, so two processes can apply theirs in any order."""

    # Oldest first.
    roots: tuple[Root, ...]
    heads: Mapping[Channel, Head] = field(default_factory=dict)
    kills: Kills = Kills()

    @property
    def root(self) -> Root:
        return self.roots[-1]

    def contradicts(self, root: Root) -> bool:
        """Whether `root` belongs to another registry than the one that this trust came from."""
        return any(known.number == root.number and known != root for known in self.roots)

    def with_root(self, root: Root) -> Self:
        return replace(self, roots=(*self.roots, root)) if root.number > self.root.number else self

    def with_head(self, head: Head) -> Self:
        seen = self.heads.get(head.channel)
        if seen and head.order <= seen.order:
            return self
        return replace(self, heads={**self.heads, head.channel: head})

    def with_kills(self, kills: Kills) -> Self:
        return replace(self, kills=self.kills.merged(kills))


def check_head(data: bytes, root: Root, channel: Channel) -> Head:
    """A head that may be older than the phone's own. After an error, look for newer roots and ask again."""
    head = Head.verify(data, root.keys["head"])
    if head.channel != channel:
        raise Mismatch(f"the head is for {head.channel}, and this phone is on {channel}")
    if head.root > root.number:
        raise Mismatch(f"the head names root {head.root}, and the newest that verifies is {root.number}")
    return head


def counts(head: Head, root: Root, config: Config) -> bool:
    return head.root == root.number and head.order >= config.floor


def check_envelope(data: bytes, item: str, offer: Offer, root: Root, channel: Channel) -> Envelope:
    envelope = Envelope.verify(data, root)
    if envelope.channel not in INCLUDES[channel]:
        raise Mismatch(f"the envelope of {item} is for {envelope.channel}, and this phone is on {channel}")
    if (envelope.item, envelope.revision, envelope.pack) != (item, offer.revision, offer.pack):
        raise Mismatch(f"the offer of {item} names the envelope of another pack or revision")
    return envelope


def check_packs(
    files: Mapping[str, bytes], item: str, offer: Offer, device: Device
) -> dict[str, list[AssetFile]]:
    """The assets that each of an offer's packs needs on this device. `files` holds the packs by hash."""
    packs = {hash: Pack.from_bytes(files[hash]) for hash in offer.closure}
    _check_pins(packs, item, offer)
    stated = {offer.pack: offer.bytes} | {pin.pack: pin.bytes for pin in offer.pins}
    assets = {}
    for hash, pack in packs.items():
        if pack.api > device.api:
            raise Mismatch(f"{pack.item} needs api {pack.api}, and its offer says {offer.needs['api']}")
        needed = pack.files_on(device.platform)
        total = for_platform(pack.bytes_by_platform(len(files[hash])), device.platform)
        if needed is None or total != for_platform(stated[hash], device.platform):
            raise Mismatch(f"{pack.item} does not have the bytes on {device.platform} that its offer says")
        assets[hash] = list(needed.values())
    return assets


def _check_pins(packs: Mapping[str, Pack], item: str, offer: Offer) -> None:
    """Hashes cannot form a cycle, so if each pin is some pack's dependency, all hang from the offer."""
    depended_on = {dep for pack in packs.values() for dep in pack.deps.items()}
    if depended_on != {(pin.item, pin.pack) for pin in offer.pins}:
        raise Mismatch(f"the offer of {item} does not pin exactly what its pack depends on")
    for name, hash in depended_on | {(item, offer.pack)}:
        if packs[hash].item != name:
            raise Mismatch(f"the pack listed as {name} is {packs[hash].item}")
