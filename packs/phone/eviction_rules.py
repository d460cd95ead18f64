"""Decides what is removed from a phone's store. This is the whole rule, and `evictor` applies it.

1. After each check, dead packs are removed, even if there is room. A pack is dead if:
   - it, or a pack that it depends on, is killed; or
   - its envelope is for a channel that this phone does not accept; or
   - the list has stopped offering it, and the item either has no offers or has another pack that can be played.
   A dead pack stays for as long as it is leased. A lease is held on a pack that is loaded, is in a room's
   table, or is being fetched, in any process. A killed pack loses its envelope at once, so it cannot be loaded.

2. When the store would pass `Limits.store_bytes` or fill the disk, these are evicted, in order, until there is room:
   - all stray files, which nothing needs;
   - packs that the list does not offer, least recently used first;
   - preloads, least recently used first;
   - packs that the list offers, least recently used first.
   A pack is used when it is first stored, when it is loaded, and when the app asks for its item by name.
   For a pack that is fetched ahead of need, only stray files are evicted.

3. These packs are pinned, so rule 2 never evicts them or what they depend on:
   - leased packs;
   - for each required or owned item, its best offer, and the pack that it plays until that offer arrives;
   - for each owned item, the two best live packs in the store, which are the current and the previous one;
   - for each required or owned item whose best offer is limited, the best ordinary pack in the store.
   If evicting all the others would not make room, nothing is evicted, and the download fails with StoreFull.
   A required item's best offer is the exception. For it, those ordinary packs and the owned items' previous packs
   are evicted last. If the owned items' current packs still keep it out, it is stored past the limit, but never past
   the disk.

4. The pages of the adopted list are never evicted, and are stored even when there is no room. The pages of
   the list before it are removed as soon as the new list is saved.

5. When the app clears the store, all stray files and all packs that are not pinned are removed.

A file that several packs share is removed with the last of them. The shipped store is never changed.
"""

from collections.abc import Collection
from dataclasses import replace

from packs.phone.app import App
from packs.phone.playable import PlayablePacks
from packs.phone.state import Registration, State
from packs.wire.channels import INCLUDED_CHANNELS

# An owned item keeps its current live pack and the one before it.
_LIVE_PACKS_PINNED_PER_OWNED_ITEM = 2


def is_dead(registration: Registration, playable: PlayablePacks, app: App) -> bool:
    """Return whether a stored pack can never be played again (rule 1)."""
    if playable.state.trust.kills.includes_any(registration.closure):
        return True
    if registration.channel not in INCLUDED_CHANNELS[app.config.channel]:
        return True
    content_list = playable.content_list
    if not content_list.is_complete or content_list.has_offer(registration.item, registration.pack):
        return False
    if not content_list.offers(registration.item):
        return True
    # Until the item's new pack is here, the old pack's assets may save a download.
    return playable.find_offer_to_play(registration.item) is not None


def eviction_order(playable: PlayablePacks, pinned: Collection[str]) -> list[Registration]:
    """Return the stored packs that are not pinned, with the first to be evicted first (rule 2)."""
    not_offered = []
    preloaded = []
    offered = []
    for registration in sorted(playable.state.registered.values(), key=lambda stored: stored.used):
        if registration.pack in pinned:
            continue
        if playable.content_list.has_started_offer(registration.item, registration.pack):
            offered.append(registration)
        elif playable.content_list.has_offer(registration.item, registration.pack):
            preloaded.append(registration)
        else:
            not_offered.append(registration)
    return not_offered + preloaded + offered


def mark_used(state: State, pack_hashes: Collection[str]) -> State:
    """Return the state in which these packs are the most recently used. Packs that are not stored are ignored."""
    use_number = _next_use_number(state)
    registered = dict(state.registered)
    for pack_hash in pack_hashes:
        if pack_hash in registered:
            registered[pack_hash] = replace(registered[pack_hash], used=use_number)
    return replace(state, registered=registered)


def use_number_when_stored(state: State, pack_hash: str) -> int:
    """Return `Registration.used` for a pack that has arrived. Only its first arrival counts as a use."""
    if pack_hash in state.registered:
        return state.registered[pack_hash].used
    return _next_use_number(state)


def _next_use_number(state: State) -> int:
    highest = 0
    for registration in state.registered.values():
        highest = max(highest, registration.used)
    return highest + 1


def find_pinned_packs(
    playable: PlayablePacks, app: App, leased: Collection[str], *, pins_previous: bool
) -> set[str]:
    """Return the hashes of the packs that must not be evicted to make room (rule 3)."""
    pinned = set(leased)
    for item in app.owned.union(playable.content_list.required_items):
        live_pack_count = 0
        if item in app.owned:
            live_pack_count = _LIVE_PACKS_PINNED_PER_OWNED_ITEM if pins_previous else 1
        pinned.update(_find_pinned_packs_of_item(playable, item, live_pack_count))
        if pins_previous:
            pinned.update(_find_pack_to_return_to(playable, item))
    dependencies: set[str] = set()
    for pack_hash in pinned:
        registration = playable.state.registered.get(pack_hash)
        if registration is not None:
            dependencies.update(registration.closure)
    return pinned | dependencies


def _find_pinned_packs_of_item(playable: PlayablePacks, item: str, live_pack_count: int) -> list[str]:
    """Return the hashes of the packs that a required or owned item pins."""
    offers = playable.usable_offers(item)
    if not offers:
        return []
    held_packs = []
    held_live_packs = []
    for offer in offers:
        registration = playable.find_valid_registration(item, offer)
        if registration is None:
            continue
        held_packs.append(registration.pack)
        if registration.channel == "live":
            held_live_packs.append(registration.pack)
    pinned = [offers[0].pack]
    if held_packs:
        pinned.append(held_packs[0])
    return pinned + held_live_packs[:live_pack_count]


def _find_pack_to_return_to(playable: PlayablePacks, item: str) -> list[str]:
    """Return the hash of the ordinary pack that the phone would play if the item's limited offers ended now."""
    for offer in playable.usable_offers(item):
        if not offer.is_limited and playable.is_held(item, offer):
            return [offer.pack]
    return []
