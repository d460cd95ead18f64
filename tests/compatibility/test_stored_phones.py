"""Today's phone opens each release's CDN files and stores."""

import shutil

import pytest

from packs.phone import Phone, Status
from tests.compatibility.recorded import for_each_release, got_patched_skin, serve_cdn, splash, stored
from tests.packs.phone.server import Server


@pytest.fixture
def phone_class():
    return Phone


@for_each_release()
def test_a_new_phone_syncs_from_its_cdn(phone_class, release, tmp_path):
    with serve_cdn(release) as server:
        outcome = splash(phone_class, release, tmp_path, server.url)
    assert outcome == (Status.CURRENT, stored(release, "played.json"))


@for_each_release()
def test_its_phones_store_plays_offline(phone_class, release, tmp_path):
    store = shutil.copytree(release / "store", tmp_path / "store")
    with Server({}) as server:
        outcome = splash(phone_class, release, store, server.url)
    assert outcome == (Status.OFFLINE, stored(release, "played.json"))


@for_each_release(having="earlier-store")
def test_a_phone_that_is_behind_catches_up_by_its_patches(phone_class, release, tmp_path):
    store = shutil.copytree(release / "earlier-store", tmp_path / "store")
    with serve_cdn(release) as server:
        outcome = splash(phone_class, release, store, server.url)
    played = stored(release, "played.json")
    assert outcome == (Status.CURRENT, played)
    assert any(path.startswith("d/") for path in server.requests)
    assert got_patched_skin(server, played)


@for_each_release(having="shipped")
def test_an_app_plays_what_it_shipped_with_offline(phone_class, release, tmp_path):
    with Server({}) as server:
        status, items = splash(phone_class, release, tmp_path, server.url, shipped=release / "shipped")
    assert (status, items) == (Status.OFFLINE, stored(release, "shipped.json"))
