"""Tests audiences: what people may type, who is in one, and what a phone makes of one in a list."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from packs.wire.audience import EVERYONE, Audience
from packs.wire.errors import BadAudience
from packs.wire.fields import Fields
from packs.wire.offers import Device, Offer, Skip, unmet_facets, why_skipped, write_needs
from packs.wire.regions import REGIONS

PAGE_SCHEMA = json.loads((Path(__file__).parents[3] / "docs/schemas/page.json").read_bytes())
SCHEMA = Draft202012Validator({"$defs": PAGE_SCHEMA["$defs"], "$ref": "#/$defs/audience"})
PHONE = Device(id="a", platform="ios", api=1)
OFFER = Offer(pack="a" * 64, size=1, envelope="b" * 64, revision=1, needs={"api": 1}, bytes={"*": 1})


def parse(**flags):
    return Audience.parse(known_platforms=("android", "ios"), **flags)


def skip(needs, **facts):
    listed = Offer.from_json(Fields(replace(OFFER, needs=needs).to_json(), "the offer"))
    return why_skipped(listed, replace(PHONE, **facts))


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        (">=2.3", ["2.3", "2.3.0", "2.10", "v3", "2.3.0-beta", "2.03"], ["2.2.99", "2", "beta", "", None]),
        (">2.3", ["2.3.1f1", "2.3.0.1"], ["2.3", "2.3.0f1", "2." + "9" * 16]),
        ("<=2.3", ["2.3.0", "0"], ["2.3.1", None]),
        (" >= 2.9 , <2.10 ", ["2.9", "2.9.7"], ["2.10", "2.1"]),
        ("==2.3.0", ["2.3", "2.3 (417)"], ["2.3.1", "2.30"]),
        ("2.0.*", ["2", "2.0.9"], ["2.1", "1.9"]),
        (">=0", ["0.0"], [None]),
        (">=1,>=2,<5,<4", ["2", "3.9"], ["1.5", "4"]),
    ],
)
def test_versions_compare_as_numbers(text, inside, outside):
    audience = parse(app_version=text)
    needs = write_needs(1, audience)
    for version in inside:
        assert skip(needs, app_version=version) is None
    for version in outside:
        assert skip(needs, app_version=version) is Skip.OUTSIDE_AUDIENCE
    assert parse(app_version=str(audience.app_version)) == audience


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"regions": ["UK"]}, "'UK' is not an ISO 3166-1 alpha-2 code. Write \"GB\""),
        ({"regions": ["DE,fr"]}, 'Write "FR"'),
        ({"regions": ["EU"]}, "each of its countries"),
        ({"regions": ["ZZ"]}, "'ZZ' is not"),
        ({"regions": [""]}, "'' is not"),
        ({"platforms": ["iOS"]}, 'Write "ios"'),
        ({"platforms": ["switch"]}, "'switch' is not in the engine profile. Use one of: android, ios"),
        ({"tags": ["QA"]}, 'Write "qa"'),
        ({"tags": ["someone@example.com"]}, "never a person"),
        ({"tags": [f"t{number}" for number in range(33)]}, "at most 32 tags"),
        ({"app_version": "2.3"}, "does not say how to compare"),
        ({"app_version": ">=1" + ".1" * 200}, "over 200 characters"),
    ],
)
def test_a_wrong_value_is_refused_by_name(flags, message):
    with pytest.raises(BadAudience, match=message):
        parse(**flags)


@pytest.mark.parametrize(
    "text", ["", ">=", "=>2.3", ">=2.3 <3", ">=2.3,", "~2.3", ">=2.3-beta", ">=2.*", ">=2,3.", "*"]
)
def test_a_malformed_range_is_refused(text):
    with pytest.raises(BadAudience, match="is malformed"):
        parse(app_version=text)


@pytest.mark.parametrize(
    "text", [">=2.10,<2.3", ">=2.3,<2.3.0", ">2.3,<=2.3", "==2.3,==2.4", "<0", "2.*,>=3"]
)
def test_a_range_that_nobody_can_be_in_is_refused(text):
    with pytest.raises(BadAudience, match="Nobody can be in"):
        parse(app_version=text)


def test_every_facet_must_hold_and_any_value_meets_a_facet():
    audience = parse(platforms=["ios"], regions=["FR, DE", "AT"], app_version=">=2.3", tags=["qa", "beta"])
    member = replace(PHONE, region="de", app_version="2.10", tags=["vip", "qa"])
    assert unmet_facets(member, audience) == []
    assert unmet_facets(replace(member, region="US"), audience) == ["region"]
    assert unmet_facets(replace(PHONE, platform="android"), audience) == [
        "platform",
        "region",
        "app version",
        "tag",
    ]
    assert audience.describe() == "phones on ios, in AT, DE or FR, with app version >=2.3, tagged beta or qa"
    assert Audience.from_json(audience.to_json()) == audience
    assert SCHEMA.is_valid(audience.to_json())


def test_no_flags_mean_everyone_and_add_no_need():
    assert parse() == EVERYONE
    assert write_needs(1, parse()) == {"api": 1}
    assert len(REGIONS) == 249


@pytest.mark.parametrize(
    "need",
    [
        {"audience": {"languages": ["de"]}},
        {"audience": {"appVersion": {"except": [9]}}},
        {"audience": {"appVersion": {"atLeast": "1"}}},
        {"audience": {"appVersion": {"atLeast": [True]}}},
        {"audience": {"regions": []}},
        {"audience": {"regions": "DE"}},
        {"audience": None},
        {"preload": None},
        {"preload": {"start": 1}},
    ],
)
def test_a_need_that_cannot_be_read_is_passed_over(need):
    assert skip({"api": 1, **need}, region="DE", app_version="2") is Skip.UNKNOWN_NEED
    assert not SCHEMA.is_valid(need.get("audience"))


def test_a_preload_is_never_usable():
    assert skip(write_needs(1, preload_start=0)) is Skip.NOT_STARTED


@pytest.mark.parametrize(("value", "until"), [(5, 5), ("5", None), (True, None), (-1, None)])
def test_an_end_that_is_no_time_counts_as_absent(value, until):
    assert Offer.from_json(Fields({**OFFER.to_json(), "until": value}, "the offer")).until == until
