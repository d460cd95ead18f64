"""Which offers a check is for."""

from collections.abc import Iterable

from packs.phone.install import Target
from packs.phone.playable import Shelf


def best_offers(shelf: Shelf, items: Iterable[str]) -> list[Target]:
    return [Target(item, offer) for item in dict.fromkeys(items) for offer in shelf.choices(item)[:1]]


def repairs(shelf: Shelf) -> list[Target]:
    """Packs in the store that are damaged, or whose offer has a new envelope or must be verified again."""
    targets = []
    for pack, registration in shelf.state.registered.items():
        offer = shelf.for_room(registration.item, pack)
        if offer and not shelf.up_to_date(registration.item, offer):
            targets.append(Target(registration.item, offer))
    return targets
