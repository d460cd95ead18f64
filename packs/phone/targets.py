"""Chooses the offers that a check fetches."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from packs.phone.patching import PackPatchChooser
from packs.phone.playable import PlayablePacks
from packs.phone.progress import PackSize
from packs.phone.rooms import Table
from packs.wire.offers import Offer, Pin
from packs.wire.pack import for_platform
from packs.wire.patch_refs import PackPatchRef


@dataclass(frozen=True, slots=True)
class Target:
    """An offer that a check is to fetch, with its item."""

    item: str
    offer: Offer

    @property
    def key(self) -> tuple[str, str]:
        """Return the item and the pack hash. Two targets with one key are the same download."""
        return self.item, self.offer.pack


# Returns the targets of a check. It is called after the check has adopted the newest list.
TargetFinder = Callable[[PlayablePacks], list[Target]]


def find_best_targets(playable: PlayablePacks, items: Iterable[str]) -> list[Target]:
    """Return the best usable offer of each item that has one."""
    targets = []
    for item in items:
        offers = playable.usable_offers(item)
        if offers:
            targets.append(Target(item, offers[0]))
    return targets


def find_repair_targets(playable: PlayablePacks) -> list[Target]:
    """Return the offers of stored packs that are damaged, have a new envelope, or must be verified again."""
    targets = []
    for pack_hash, registration in playable.state.registered.items():
        offer = playable.find_offer_ignoring_share(registration.item, pack_hash)
        if offer is not None and not playable.is_up_to_date(registration.item, offer):
            targets.append(Target(registration.item, offer))
    return targets


def find_targets_ahead(playable: PlayablePacks, items: Iterable[str]) -> list[Target]:
    """Return what the phone lacks and will need of these items: first ordinary fallbacks, and then preloads."""
    fallbacks = []
    preloads = []
    for item in items:
        offers = playable.content_list.offers(item)
        if not any(offer.is_limited or offer.is_preload for offer in offers):
            continue
        fallback = playable.find_ordinary_fallback(item)
        if fallback is not None:
            fallbacks.append(Target(item, fallback))
        for offer in playable.preloads(item):
            preloads.append(Target(item, offer))
    targets = without_repeats(fallbacks + preloads)
    return [target for target in targets if not playable.is_held(target.item, target.offer)]


def find_room_targets(playable: PlayablePacks, table: Table) -> list[Target]:
    """Return the offers of the table's packs that the phone may play and does not hold."""
    targets = []
    for pack_hash, item in table.packs.items():
        offer = playable.find_offer_ignoring_share(item, pack_hash)
        if offer is not None and not playable.is_held(item, offer):
            targets.append(Target(item, offer))
    return targets


def find_download_sizes(
    playable: PlayablePacks, targets: Iterable[Target], platform: str
) -> dict[str, PackSize]:
    """Return, by pack hash, the sizes that the list gives for each pack that must be downloaded."""
    stored_packs = playable.state.stored_packs()
    chooser = PackPatchChooser(playable.state, platform)
    pin_sizes = {}
    offer_sizes = {}
    for target in targets:
        offer = target.offer
        if playable.is_held(target.item, offer):
            continue
        patches = chooser.choose(offer)
        offer_sizes[offer.pack] = _pack_size(offer, patches.get(offer.pack), platform)
        for pin in offer.pins:
            if pin.pack not in stored_packs:
                pin_sizes[pin.pack] = _pack_size(pin, patches.get(pin.pack), platform)
    return pin_sizes | offer_sizes


def _pack_size(listed: Offer | Pin, patch: PackPatchRef | None, platform: str) -> PackSize:
    whole = for_platform(listed.bytes, platform) or 0
    if patch is None:
        return PackSize(whole=whole, download=whole)
    return PackSize(whole=whole, download=min(whole, patch.bytes))


def without_repeats(targets: Iterable[Target]) -> list[Target]:
    """Return the first target of each key, in order."""
    target_by_key: dict[tuple[str, str], Target] = {}
    for target in targets:
        target_by_key.setdefault(target.key, target)
    return list(target_by_key.values())
