from dataclasses import replace

import pytest

from packs.wire.errors import Malformed
from packs.wire.lists import PAGE_ITEMS, Page, patch_page, write_page
from packs.wire.offers import Device, Entry, Offer, Pin, Skip, usable_offers, why_skipped

PIN = Pin(item="film/bow", pack="c" * 64, size=5, bytes={"*": 5})
OFFER = Offer(
    pack="a" * 64, size=9, envelope="b" * 64, revision=1, needs={"api": 2}, bytes={"*": 9}, pins=(PIN,)
)
PHONE = Device(id="phone", platform="android", api=2)


def included(salt, share):
    offer = replace(OFFER, salt=salt, share=share)
    return {number for number in range(10_000) if not why_skipped(offer, replace(PHONE, id=f"d{number}"))}


def entry(item, revision=1):
    return Entry(
        item=item, required=True, offers=(replace(OFFER, revision=revision, share=5, salt="s"), OFFER)
    )


def test_a_tenth_of_devices_are_included_and_all_stay_when_it_widens():
    first = included("one", 1000)
    assert 900 <= len(first) <= 1100
    assert first < included("one", 5000)
    assert (len(included("one", 0)), len(included("one", 10_000))) == (0, 10_000)


def test_two_rollouts_first_groups_overlap_by_about_a_tenth():
    assert 70 <= len(included("one", 1000) & included("two", 1000)) <= 130


@pytest.mark.parametrize(
    ("change", "known", "reason"),
    [
        ({}, {}, None),
        ({"needs": {"api": 1, "gpu": 3}}, {}, Skip.UNKNOWN_NEED),
        ({"needs": {"api": 3}}, {}, Skip.NEEDS_NEWER_APP),
        ({"bytes": {"ios": 9}}, {}, Skip.NOT_ON_PLATFORM),
        ({"pins": (replace(PIN, bytes={"ios": 5}),)}, {}, Skip.NOT_ON_PLATFORM),
        ({"share": 0, "salt": "s"}, {"killed": [OFFER.pack]}, Skip.KILLED),
        ({}, {"killed": [PIN.pack]}, Skip.KILLED),
        ({}, {"failed": [OFFER.pack]}, Skip.FAILED_TO_LOAD),
        ({"share": 0, "salt": "s"}, {}, Skip.OUTSIDE_SHARE),
        ({"on_hold": True}, {}, Skip.ON_HOLD),
        ({"on_hold": True}, {"stored": [OFFER.pack]}, None),
        ({"on_hold": True, "share": 0, "salt": "s"}, {"stored": [OFFER.pack]}, Skip.OUTSIDE_SHARE),
    ],
)
def test_why_an_offer_is_skipped(change, known, reason):
    assert why_skipped(replace(OFFER, **change), PHONE, **known) == reason


def test_a_device_with_no_id_is_in_no_partial_rollout():
    offers = tuple(replace(OFFER, share=share, salt="s") for share in (9999, 10_000, None))
    assert usable_offers(Entry(item="map/a", required=True, offers=offers), replace(PHONE, id=None)) == list(
        offers[1:]
    )


def test_a_page_reads_back_as_written_in_any_order():
    entries = [entry("map/b"), entry("map/a")]
    assert write_page(entries) == write_page(reversed(entries))
    assert dict(Page(write_page(entries))) == {entry.item: entry for entry in entries}


def test_patching_a_page_gives_the_bytes_of_writing_it_whole():
    [page] = patch_page([], {"map/a": entry("map/a"), "map/b": entry("map/b"), "map/c": entry("map/c")})
    [page] = patch_page([page], {"map/a": None, "map/b": entry("map/b", 2)})
    assert page == write_page([entry("map/b", 2), entry("map/c")])
    assert patch_page([page], {"map/b": None, "map/c": None}) == []


def test_a_page_holds_at_most_128_items():
    with pytest.raises(Malformed, match="at most 128"):
        write_page(entry(f"map/m{number}") for number in range(PAGE_ITEMS + 1))
