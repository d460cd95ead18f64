import threading
import unicodedata
from dataclasses import replace

import pytest

from packs.phone import NotPlayable, Progress
from packs.wire.lists import PAGE_ITEMS
from packs.wire.paths import asset_path, pack_path
from tests.packs.phone import server as faults
from tests.packs.phone.publisher import noise
from tests.packs.phone.world import device_in, eventually


def test_a_new_phone_gets_a_pack_with_its_assets_and_pins(world, publisher):
    film = publisher.pack("film/bow", assets={"twang": b"twang"})
    skin = publisher.release("skin/archer", deps=[film], assets={"art": {"android": b"etc2", "ios": b"astc"}})
    with world.phone(platform="ios") as phone:
        outcome = phone.splash()
        assert (outcome.status, outcome.items, outcome.note) == ("current", {"skin/archer": skin}, None)
        with phone.load("skin/archer") as load:
            assert load.pack.document == publisher.read(skin).document
            assert load.pack.assets["art"].read_bytes() == b"astc"
            assert load.pack.deps["film/bow"].assets["twang"].read_bytes() == b"twang"
    assert len([path for path in world.server.requests if path.startswith("b/")]) == 2


def test_no_change_costs_one_request_and_no_write(world, publisher, server):
    publisher.release("map/a")
    world.sync()
    written = (world.store / "state").stat()
    server.forget()
    assert world.sync().status == "current"
    assert server.requests == ["h/live.json"]
    assert (world.store / "state").stat().st_mtime_ns == written.st_mtime_ns


def test_a_head_that_was_only_signed_again_costs_one_request(world, publisher, server):
    publisher.release("map/a")
    world.sync()
    publisher.publish()
    server.forget()
    assert world.sync().status == "current"
    assert server.requests == ["h/live.json"]


def test_one_changed_item_costs_one_page(world, publisher, server):
    for number in range(2 * PAGE_ITEMS + 1):
        publisher.offer(publisher.pack(f"skin/s{number}"), required=False)
    publisher.publish()
    world.sync()
    pack = publisher.release("skin/s130")
    server.forget()
    assert world.sync(want=["skin/s130"]).items == {"skin/s130": pack}
    assert sorted(path[0] for path in server.requests) == ["e", "h", "i", "i", "p"]
    assert len(list((world.store / "i").iterdir())) == 3


def test_moving_a_ledge_does_not_download_the_music_again(world, publisher, server):
    first = publisher.release("map/a", assets={"music": noise(50_000)})
    world.sync()
    second = publisher.release("map/a", assets={"music": noise(50_000)})
    publisher.pull(first)
    server.forget()
    assert world.sync().items == {"map/a": second}
    assert not [path for path in server.requests if path.startswith("b/")]
    assert not world.stored(pack_path(first))


def test_packs_that_share_a_file_download_it_once(world, publisher, server):
    for name in "abcd":
        publisher.release(f"map/{name}", assets={"music": noise(50_000)})
    assert len(world.sync().items) == 4
    assert len(server.requests) == len(set(server.requests))


def test_an_on_demand_item_comes_only_when_asked_for_and_then_stays(world, publisher):
    pack = publisher.release("skin/rare", required=False)
    with world.phone() as phone:
        assert phone.splash().items == {}
        with pytest.raises(NotPlayable):
            phone.load("skin/rare")
        assert phone.fetch("skin/rare", "skin/unknown").items == {"skin/rare": pack}
    assert world.offline_items() == {"skin/rare": pack}


def test_a_rollout_reaches_only_its_share_until_it_widens(world, publisher):
    old, new = publisher.release("map/a"), publisher.release("map/a", share=1000)
    outside = {"id": device_in(1000, inside=False), "store": "outside"}
    assert world.sync(id=device_in(1000)).items == {"map/a": new}
    assert world.sync(**outside).items == {"map/a": old}
    publisher.amend(new, share=None)
    assert world.sync(**outside).items == {"map/a": new}


def test_a_platform_that_lacks_a_file_of_a_pin_gets_no_offer(world, publisher):
    film = publisher.pack("film/bow", assets={"twang": {"ios": b"twang"}})
    skin = publisher.release("skin/archer", deps=[film])
    assert world.sync(platform="ios").items == {"skin/archer": skin}
    outcome = world.sync(platform="android")
    assert (outcome.status, outcome.items) == ("current", {})


def test_an_app_never_gets_a_pack_above_its_api_also_after_an_offline_change(world, publisher):
    old = publisher.release("map/a")
    world.sync(api=1)
    new, only_new = publisher.release("map/a", api=2), publisher.release("map/b", api=2)
    assert world.sync(api=1).items == {"map/a": old}
    assert world.offline_items(api=2) == {"map/a": old}
    assert world.sync(api=2).items == {"map/a": new, "map/b": only_new}
    assert world.offline_items(api=1) == {"map/a": old}


def test_an_offer_with_an_unknown_need_is_skipped(world, publisher):
    old = publisher.release("map/a")
    publisher.release("map/a", needs={"api": 1, "gpu": ["vulkan"]})
    assert world.sync().items == {"map/a": old}


def test_the_formulas_switch_applies_with_the_head_alone(world, publisher, server):
    assert world.sync().formulas
    publisher.formulas = False
    publisher.release("map/a")
    server.faults["i/"] = faults.answers(503)
    assert world.sync().formulas is False


@pytest.mark.parametrize(
    ("done", "total", "text"),
    [
        (0, 1, "0.0 / 0.1"),
        (1, 1, "0.1 / 0.1"),
        (1_250_000, 3_400_000, "1.2 / 3.4"),
        (3_399_999, 3_400_000, "3.3 / 3.4"),
    ],
)
def test_progress_text(done, total, text):
    assert Progress(done, total).text == f"Downloading new content… {text} MB"


def test_the_total_is_fixed_once_shown_and_the_count_only_rises_to_it(world, publisher, server):
    film = publisher.pack("film/bow", assets={"twang": noise(300_000)})
    packs = [
        publisher.release(f"skin/{name}", deps=[film], assets={"art": noise(200_000, name)}) for name in "ab"
    ]
    shown, seen = [], threading.Event()
    server.faults["b/"] = faults.waits_for(seen, faults.drops_after(90_000))
    world.sync(progress=lambda progress: (shown.append(progress), seen.set()))
    total = 700_000 + sum(len(publisher.files[pack_path(pack)]) for pack in (film, *packs))
    assert {progress.total for progress in shown} == {total}
    assert [progress.done for progress in shown] == sorted(progress.done for progress in shown)
    assert (shown[0].done, shown[-1].done) == (0, total)


def test_nothing_is_shown_when_there_is_nothing_to_download(world, publisher):
    publisher.release("map/a")
    world.sync()
    shown = []
    world.sync(progress=shown.append)
    assert shown == []


def test_downloads_run_side_by_side(world, publisher, server):
    for name in "abc":
        publisher.release(f"map/{name}", assets={"one": name.encode(), "two": name.encode() * 2})
    all_six = threading.Barrier(6, timeout=10)
    server.faults["b/"] = lambda handler, data: (all_six.wait(), faults.honest(handler, data))
    assert world.sync().status == "current"


def test_what_misses_the_deadline_arrives_in_the_background(world, publisher, server):
    old = publisher.release("map/slow")
    world.sync()
    slow, quick = publisher.release("map/slow", assets={"music": b"music"}), publisher.release("map/quick")
    later = threading.Event()
    server.faults["b/"] = faults.waits_for(later)
    with world.phone(splash_seconds=0.1) as phone:
        assert phone.splash().items["map/slow"] == old
        eventually(lambda: "map/quick" in phone.items())
        outcome = phone.wait(timeout=0)
        assert (outcome.status, outcome.note) == ("waiting", "new content waiting")
        assert outcome.items == world.offline_items() == {"map/slow": old, "map/quick": quick}
        later.set()
        assert phone.wait().status == "current"
        assert phone.items()["map/slow"] == slow


def test_a_kill_applies_on_resume_while_a_download_is_stuck(world, publisher, server):
    bad = publisher.release("map/bad")
    world.sync()
    publisher.release("map/slow", assets={"music": b"music"})
    server.faults["b/"] = faults.stalls
    with world.phone(splash_seconds=0.1, stall_seconds=60) as phone:
        assert "map/bad" in phone.splash().items
        eventually(lambda: server.requests[-1].startswith("b/"))
        publisher.kill(bad)
        phone.resume()
        eventually(lambda: phone.items() == {})


def test_kills_apply_before_anything_else_is_downloaded(world, publisher, server):
    bad = publisher.release("map/bad")
    world.sync()
    publisher.kill(bad)
    publisher.release("map/new")
    server.forget()
    server.faults[""] = lambda handler, data: faults.honest(
        handler, data if len(server.requests) <= 2 else None
    )
    outcome = world.sync()
    assert (outcome.status, outcome.items) == ("waiting", {})


@pytest.mark.parametrize("served", range(1, 6))
def test_whichever_step_lags_is_resumed_under_the_same_head(world, publisher, server, served):
    pack = publisher.release("map/a")
    server.faults[""] = lambda handler, data: faults.honest(
        handler, data if len(server.requests) <= served else None
    )
    assert world.sync().status == "waiting"
    server.faults.clear()
    assert world.sync().items == {"map/a": pack}


def test_a_season_is_adopted_whole_or_not_at_all(world, publisher, server):
    for number in range(PAGE_ITEMS + 1):
        publisher.offer(publisher.pack(f"map/m{number}"), required=number in (0, PAGE_ITEMS))
    publisher.publish()
    before = world.sync().items
    for item in before:
        publisher.entries["live"][item] = replace(publisher.entries["live"][item], offers=())
    publisher.publish()
    last_page = [path for path, data in publisher.files.items() if b"map/m128" in data and path[0] == "i"][-1]
    server.faults[last_page] = faults.answers(404)
    assert world.sync().items == before
    server.faults.clear()
    assert world.sync().items == {}


def test_an_empty_asset_and_a_korean_name_arrive(world, publisher):
    names = [unicodedata.normalize(form, "음악") for form in ("NFC", "NFD")]
    publisher.release("map/a", assets={names[0]: b"", names[1]: b"x"})
    with world.phone() as phone:
        phone.splash()
        with phone.load("map/a") as load:
            assert [load.pack.assets[name].read_bytes() for name in names] == [b"", b"x"]
    assert world.stored(asset_path(publisher.read(load.pack.hash).assets[names[0]]["*"].hash))
