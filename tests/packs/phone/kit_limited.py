"""The kit's folders for limited releases. They have a history of their own, under the kit's first root."""

from tests.packs.phone import kit_faults as faults
from tests.packs.phone.kit_offers import Offers
from tests.packs.phone.publisher import NOW, Publisher

START, END = NOW + 1000, NOW + 2000
IN_TWO_REGIONS = {"api": 1, "audience": {"regions": ["DE", "FR"]}}
# Each is the only offer of an item that is named after it.
AUDIENCES = {
    "on-ios": {"platforms": ["ios"]},
    "tagged": {"tags": ["beta", "qa"]},
    "at-least-2.3": {"appVersion": {"atLeast": [2, 3]}},
    "above-2.3": {"appVersion": {"above": [2, 3, 0]}},
    "at-most-2.3": {"appVersion": {"atMost": [2, 3]}},
    "below-2.10": {"appVersion": {"below": [2, 10]}},
    "every-facet": {
        "platforms": ["android"],
        "regions": ["DE"],
        "tags": ["qa"],
        "appVersion": {"atLeast": [2], "below": [3]},
    },
}
UNREADABLE_NEEDS = {
    "later-facet": {"audience": {"regions": ["DE"], "languages": ["de"]}},
    "later-bound": {"audience": {"appVersion": {"except": [9]}}},
    "bound-as-text": {"audience": {"appVersion": {"atLeast": "1"}}},
    "no-regions": {"audience": {"regions": []}},
    "audience-as-text": {"audience": "DE"},
    "preload-as-text": {"preload": "soon"},
}


def add_folders(kit):
    publisher = kit.publisher = Publisher(name="conformance", root_keys=3, threshold=2)

    kit.offer("town-1", "map/town")
    spooky = kit.offer(
        "town-spooky", "map/town", offer={"needs": IN_TWO_REGIONS | {"preload": START}, "until": END}
    )
    publisher.publish()
    kit.save("event-preloaded")
    publisher.amend(spooky, needs=IN_TWO_REGIONS)
    kit.save("event-started")
    kit.offer("town-fix", "map/town")
    publisher.put_first(spooky)
    kit.save("event-with-fix")
    publisher.pull(spooky)
    kit.save("event-ended")

    branch = kit.branch()
    page = Offers(branch, kit.packs)
    for name, audience in AUDIENCES.items():
        page.offer(page.pack(name), needs={"api": 1, "audience": audience})
    faults.set_pages(branch, {"items": page.items})
    kit.save("audiences", branch)

    branch = kit.branch()
    page = Offers(branch, kit.packs)
    for name, needs in UNREADABLE_NEEDS.items():
        page.offer(page.pack(name), needs={"api": 1, **needs})
    page.offer(page.pack("end-as-text"), until="soon")
    faults.set_pages(branch, {"items": page.items})
    kit.save("unreadable-needs", branch)
