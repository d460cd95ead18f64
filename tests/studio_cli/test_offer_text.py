"""The words in which `studio why` explains an audience, a preload and an end."""

from dataclasses import replace

import pytest

from packs.wire.audience import Audience
from packs.wire.offers import Device, Offer, why_skipped, write_needs
from studio_cli.phone.offer_text import explain_end, explain_offer

START = 1_800_000_000
PHONE = Device(id="a", platform="ios", api=1, region="US", tags=["qa"])
ORDINARY = Offer(pack="a" * 64, size=1, envelope="b" * 64, revision=1, needs={"api": 1}, bytes={"*": 1})


def needs(**flags):
    return write_needs(1, Audience.parse(known_platforms=["ios"], **flags))


@pytest.mark.parametrize(
    ("changes", "text"),
    [
        ({}, "taken, offered to everyone"),
        (
            {"needs": needs(tags=["qa"]), "until": START},
            "taken, offered to phones tagged qa until 2027-01-15 08:00 UTC",
        ),
        (
            {"needs": needs(regions=["DE"], app_version=">=2.3")},
            "it is for phones in DE, with app version >=2.3, and this phone has region US and was told no app version",
        ),
        (
            {"needs": write_needs(1, preload_start=START)},
            "start at 2027-01-15 08:00 UTC. This phone may fetch it",
        ),
        (
            {"needs": write_needs(1, preload_start=START), "share": 0, "salt": "s"},
            "This phone does not fetch it",
        ),
        ({"until": START, "share": 0, "salt": "s"}, "outside the share: its bucket is"),
    ],
)
def test_an_offer_is_explained(changes, text):
    offer = replace(ORDINARY, **changes)
    assert text in explain_offer(offer, PHONE, why_skipped(offer, PHONE), is_taken=True)


def test_an_end_names_what_outlasts_it():
    taken = replace(ORDINARY, revision=3, until=START)
    shorter = replace(ORDINARY, revision=2, until=START - 1)
    assert explain_end(START, [taken, shorter, ORDINARY]).endswith("it then gets r1.")
    assert explain_end(START, [taken, shorter]).endswith("it then loses the item.")
