"""The phone of release 1.0 with today's registry, and today's phone with the registry of release 1.0."""

from functools import partial

from packs.phone import Phone
from packs.wire.audience import Audience
from packs.wire.offers import write_needs
from packs.wire.paths import pack_path
from tests.compatibility.mixed_versions import ROOT, live_a_whole_life, running
from tests.compatibility.run_phone import launch
from tests.packs.phone.publisher import NOW, Publisher
from tests.packs.phone.server import Server


def test_the_old_phone_lives_with_todays_registry_and_ignores_its_patches(old_code, tmp_path):
    with running("run_phone.py", old_code) as old_phone:
        requested, named = live_a_whole_life(ROOT, old_phone, tmp_path)
    assert named
    assert not [path for path in requested if path.startswith("d/")]


def test_todays_phone_lives_with_the_old_registry_and_asks_for_no_patch(old_code, tmp_path):
    requested, _ = live_a_whole_life(old_code, partial(launch, Phone), tmp_path)
    assert not [path for path in requested if path.startswith("d/")]


def test_the_old_phone_passes_over_audiences_and_preloads_and_follows_an_end(old_code, tmp_path):
    publisher = Publisher()
    ordinary = publisher.release("map/a")
    for_android = publisher.release("map/a", needs=write_needs(1, Audience(platforms=("android",))))
    coming = publisher.release("map/a", needs=write_needs(1, preload_start=NOW), until=NOW + 1)
    with running("run_phone.py", old_code) as old_phone, Server(publisher.files) as server:
        launch_with = partial(old_phone, publisher.config(server.url).to_bytes().decode(), str(tmp_path))
        assert launch_with("splash", [])[1] == {"map/a": ordinary}
        for pack in (for_android, coming):
            assert launch_with("join", {"map/a": pack}) == []
            assert pack_path(pack) not in server.requests

        publisher.amend(coming, needs=write_needs(1))
        assert launch_with("splash", [])[1] == {"map/a": coming}
        publisher.pull(coming)
        assert launch_with("splash", [])[1] == {"map/a": ordinary}
