"""The publisher writes no list that a phone refuses. The limits here are small, so that a few pins pass them."""

from importlib import import_module

import pytest
from django.apps import apps

from packs.base.findings import Failure
from packs.wire import lists as wire
from registry.models import Approval, Channel, Offer, Page, Release
from registry.policy import SYSTEM
from registry.publishing import files, lists
from registry.publishing.garbage_collection import collect
from registry.publishing.publisher import publish_pending
from registry.releases import list_size
from registry.releases.internal_and_test import release_to_channel
from registry.releases.pull_back import pull_back
from registry.releases.requesting import request_live
from tests.registry.cast import make_revision
from tests.registry.releases.helpers import approve_now, ask, kill_now, on_cdn, published, refused


@pytest.fixture
def packs(agent):
    """Eight packs with the same ten pins. Each one's entry has about 1,500 bytes."""
    pins = [make_revision(agent, f"film/pin-{number}") for number in range(10)]
    return [make_revision(agent, f"map/m{number}", deps=pins) for number in range(8)]


@pytest.fixture
def limit_files(monkeypatch):
    def limit(size):
        monkeypatch.setattr(wire, "MAX_LIST_BYTES", size)
        monkeypatch.setattr(files, "MAX_LIST_BYTES", size)

    return limit


def page_hashes():
    return set(Page.objects.filter(channel="test").values_list("hash", flat=True))


def test_a_page_that_is_too_large_is_written_in_parts_and_a_change_costs_one(agent, packs, limit_files):
    limit_files(4000)
    release_to_channel(agent, packs, "test")
    assert published("test").taken() == {f"map/m{number}": 1 for number in range(8)}
    before = page_hashes()
    assert len(before) == 4

    release_to_channel(agent, [make_revision(agent, "map/m3")], "test")
    assert published("test").offers("map/m3") == [(2, 10_000), (1, 10_000)]
    assert len(page_hashes() - before) == 1

    for pack in packs:
        pull_back(agent, pack, "test")
    assert (published("test").taken(), len(page_hashes())) == ({"map/m3": 2}, 1)


def test_an_upgrade_mends_a_page_that_was_written_too_large(agent, packs, limit_files):
    release_to_channel(agent, packs, "test")
    publish_pending()
    Page.objects.update(size=18_000_000)
    limit_files(4000)
    import_module("registry.migrations.0007_limits").rewrite_oversized_pages(apps, None)
    assert len(published("test").entries) == 8
    assert collect(dry_run=True, by=SYSTEM).files == {}


@pytest.mark.parametrize("limit", ["one item", "all pages"])
def test_a_list_that_cannot_fit_is_not_published_and_kills_and_pull_backs_still_work(
    agent, approver, packs, limit_files, monkeypatch, limit
):
    doomed = make_revision(agent, "map/doomed")
    release_to_channel(agent, [doomed], "test")
    publish_pending()
    if limit == "one item":
        limit_files(1000)
    else:
        monkeypatch.setattr(lists, "MAX_PAGES_BYTES", 1000)
    release_to_channel(agent, packs[:1], "test")
    kill_now(approver, doomed)
    with pytest.raises(Failure, match="phones refuse more than 1,000"):
        publish_pending()
    assert (set(on_cdn("test").entries), on_cdn("test").killed) == ({"map/doomed"}, {doomed.hash})
    assert "Pull back the items that pin the most" in Channel.named("test").error

    pull_back(agent, packs[0], "test")
    assert (published("test").entries, Channel.named("test").error) == ({}, "")


def test_a_release_that_would_fill_the_list_is_refused(agent, packs, monkeypatch):
    monkeypatch.setattr(list_size, "LIST_BYTES", 12_000)
    release_to_channel(agent, packs[:4], "test")
    publish_pending()
    with refused("list-too-large", "The test list would have about"):
        release_to_channel(agent, packs[4:], "test")
    assert len(published("test").entries) == 4


def test_a_pack_with_too_many_pins_is_refused_for_test_and_for_live(agent, packs, monkeypatch):
    everything = [packs[0], *packs[0].deps.all()]
    release_to_channel(agent, everything, "test")
    monkeypatch.setattr(list_size, "MAX_PINS", 9)
    with refused("list-too-large", "map/m1 r1 pins 10 packs"):
        release_to_channel(agent, [packs[1]], "test")
    with refused("list-too-large", "map/m0 r1 pins 10 packs"):
        request_live(agent, everything)


def test_more_than_a_thousand_releases_are_published_at_once(agent, approver):
    approve_now(approver, ask(agent, make_revision(agent)), "100%")
    release, offer = Release.objects.values().get(), Offer.objects.values().get(channel="live")
    copies = Release.objects.bulk_create(Release(**release | {"id": None}) for _ in range(1000))
    Offer.objects.bulk_create(Offer(**offer | {"id": None, "release_id": copy.id}) for copy in copies)
    Approval.objects.bulk_create(Approval(release=copy, person=approver.person) for copy in copies)
    assert published().offers("map/arena") == [(1, 10_000)]
