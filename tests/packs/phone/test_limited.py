"""Limited releases on a phone: audiences, preloads, ends, and the ordinary pack that it returns to."""

import threading

import pytest

from packs.phone import NotPlayable, Table
from packs.wire.paths import asset_path, pack_path
from tests.packs.phone import server as faults
from tests.packs.phone.publisher import NOW, noise
from tests.packs.phone.world import device_in, eventually

END = NOW + 2000
STARTED = {"api": 1}
PRELOAD = {"api": 1, "preload": NOW + 1000}
FOR_TESTERS = {"api": 1, "audience": {"tags": ["testers"]}}


def settle(world, *, want=(), **launch):
    """Run a splash, and wait for the background."""
    with world.phone(**launch) as phone:
        outcome = phone.splash(want=want)
        phone.wait()
        return outcome


def has(world, pack):
    return world.stored(pack_path(pack))


def heavy(seed, size=100_000):
    return {"music": noise(size, seed)}


def path_of_music(publisher, pack):
    return asset_path(publisher.read(pack).assets["music"]["*"].hash)


def test_a_login_changes_the_audience_and_a_loaded_pack_stays(world, publisher):
    ordinary = publisher.release("map/a")
    special = publisher.release("map/a", needs=FOR_TESTERS, assets=heavy("special"))
    with world.phone() as phone:
        assert phone.splash().items == {"map/a": ordinary}
        phone.set_audience(region=None, app_version=None, tags=["testers"])
        assert phone.items() == {"map/a": ordinary}
        phone.resume()
        assert phone.wait().items == {"map/a": special}
        with phone.load("map/a") as load:
            phone.set_audience(region=None, app_version=None, tags=[])
            phone.clear_unused()
            assert phone.items() == {"map/a": ordinary}
            assert load.pack.assets["music"].read_bytes() == heavy("special")["music"]


def test_a_phone_that_leaves_the_audience_plays_the_ordinary_pack_with_no_network(world, publisher):
    ordinary = publisher.release("map/a")
    special = publisher.release("map/a", needs=FOR_TESTERS)
    assert settle(world, tags=["testers"]).items == {"map/a": special}
    assert world.offline_items() == {"map/a": ordinary}
    assert world.offline_items(tags=["testers"]) == {"map/a": special}


def test_the_reasons_for_having_nothing(world, publisher):
    publisher.release("map/theirs", needs=FOR_TESTERS)
    publisher.release("map/soon", needs=PRELOAD)
    with world.phone() as phone:
        assert phone.splash().status == "current"
        assert phone.skipped() == {"map/theirs": "outside-audience", "map/soon": "not-started"}


def test_the_game_reads_the_revision_and_the_end_and_sees_an_extension(world, publisher):
    publisher.release("map/a")
    publisher.release("map/b")
    event = publisher.release("map/a", until=END)
    with world.phone(now=END + 1) as phone:
        phone.splash()
        assert phone.ends() == {"map/a": END}
        with phone.load("map/a") as limited, phone.load("map/b") as ordinary:
            assert (limited.pack.hash, limited.revision, limited.until) == (event, 2, END)
            assert (ordinary.revision, ordinary.until) == (1, None)
        publisher.amend(event, until=END + 500)
        phone.splash()
        assert phone.ends() == {"map/a": END + 500}


def test_a_stalled_preload_holds_up_no_splash_and_no_fetch(world, publisher, server):
    ordinary = publisher.release("map/a")
    coming = publisher.release("map/a", needs=PRELOAD, assets=heavy("coming"))
    wanted = publisher.release("skin/b", required=False)
    may_answer = threading.Event()
    server.faults["b/"] = faults.waits_for(may_answer)
    with world.phone() as phone:
        assert phone.splash_size() == publisher.offer_of(ordinary).size
        assert phone.splash().status == "current"
        eventually(lambda: path_of_music(publisher, coming) in server.requests)
        assert phone.splash_size() == 0
        assert phone.fetch("skin/b").items == {"map/a": ordinary, "skin/b": wanted}
        may_answer.set()
        assert phone.wait().status == "current"
    assert world.stored(path_of_music(publisher, coming))


@pytest.mark.parametrize("fault", [faults.answers(404), faults.flips_a_byte])
def test_a_preload_that_fails_changes_no_status(world, publisher, server, fault):
    coming = publisher.release("map/a", needs=PRELOAD)
    server.faults["p/"] = fault
    with world.phone() as phone:
        phone.splash()
        assert phone.wait().status == "current"
    assert pack_path(coming) in server.requests


def test_only_items_that_the_phone_has_a_use_for_are_preloaded(world, publisher):
    publisher.release("skin/stored", required=False)
    settle(world, want=["skin/stored"])
    names = ("stored", "owned", "wanted", "fetched", "unasked")
    packs = {name: publisher.release(f"skin/{name}", required=False, needs=PRELOAD) for name in names}
    with world.phone(owned=["skin/owned"]) as phone:
        phone.splash(want=["skin/wanted"])
        phone.fetch("skin/fetched")
        phone.wait()
    assert [name for name in names if not has(world, packs[name])] == ["unasked"]


def test_a_preload_keeps_to_its_share_and_to_the_apps_switch(world, publisher):
    coming = publisher.release("map/a", needs=PRELOAD, share=1000)
    settle(world, id=device_in(1000, inside=False))
    settle(world, id=device_in(1000), fetch_ahead=False)
    assert not has(world, coming)
    settle(world, id=device_in(1000))
    assert has(world, coming)


def test_a_preload_evicts_nothing_and_is_the_first_to_go(world, publisher):
    used = publisher.release("skin/used", required=False, assets=heavy("used"))
    settle(world, want=["skin/used"])
    coming = publisher.release("map/a", needs=PRELOAD, assets=heavy("coming"))
    assert settle(world, store_bytes=170_000).status == "current"
    assert has(world, used)
    assert not world.stored(path_of_music(publisher, coming))

    settle(world, store_bytes=270_000)
    assert world.stored(path_of_music(publisher, coming))
    asked = publisher.release("skin/asked", required=False, assets=heavy("asked"))
    outcome = settle(world, want=["skin/asked"], store_bytes=270_000)
    assert outcome.items == {"skin/used": used, "skin/asked": asked}


def test_a_killed_preload_is_removed(world, publisher):
    coming = publisher.release("map/a", needs=PRELOAD)
    settle(world)
    assert has(world, coming)
    publisher.kill(coming)
    settle(world)
    assert not has(world, coming)


def test_a_room_learns_of_the_start_when_its_table_gains_a_preloaded_pack(world, publisher):
    coming = publisher.release("map/a", needs=PRELOAD)
    settle(world)
    table = Table.of({"map/a": coming})
    with world.phone() as phone, phone.join(table, sim_version=1) as seat:
        assert seat.member.packs == set()
        with pytest.raises(NotPlayable):
            seat.load(coming)
        publisher.amend(coming, needs=STARTED)
        assert seat.change(table).packs == {coming}


@pytest.mark.parametrize("required", [True, False])
def test_the_ordinary_pack_outlasts_clearing_under_two_events(world, publisher, server, required):
    owned = [] if required else ["map/a"]
    ordinary = publisher.release("map/a", required=required)
    events = []
    for _ in range(2):
        events.append(publisher.release("map/a", until=END))
        settle(world, owned=owned)
    with world.phone(owned=owned) as phone:
        phone.clear_unused()
    for event in events:
        publisher.pull(event)
    server.faults["p/"] = faults.answers(404)
    outcome = settle(world, owned=owned)
    assert (outcome.status, outcome.items) == ("current", {"map/a": ordinary})


def test_the_ordinary_pack_gives_way_to_a_required_fix(world, publisher):
    ordinary = publisher.release("map/a", assets=heavy("ordinary"))
    event = publisher.release("map/a", until=END)
    settle(world)
    assert has(world, ordinary)
    fix = publisher.release("map/b", assets=heavy("fix"))
    assert settle(world, store_bytes=170_000).items == {"map/a": event, "map/b": fix}


def test_an_owned_item_with_only_a_limited_offer_is_hidden_after_the_end(world, publisher):
    event = publisher.release("skin/witch", required=False, until=END)
    assert settle(world, owned=["skin/witch"]).items == {"skin/witch": event}
    publisher.pull(event)
    assert settle(world, owned=["skin/witch"]).items == {}


def test_nothing_that_the_app_tells_is_sent(world, publisher, server):
    publisher.release("map/a", needs=FOR_TESTERS)
    sent = []

    def record(handler, data):
        sent.append(f"{handler.path} {handler.headers}")
        faults.honest(handler, data)

    server.faults[""] = record
    with world.phone(region="ZW", app_version="77.88", tags=["testers"]) as phone:
        phone.splash()
        with phone.load("map/a") as load:
            load.confirm()
        phone.wait()
    assert sent
    assert server.reports
    for word in ("ZW", "77.88", "testers"):
        assert word not in f"{sent} {server.reports}"
