"""Damage, eviction, pins, and the store inside the app."""

import json
import shutil
import threading

import pytest
from filelock import FileLock

from packs.phone import NotPlayable, Table
from packs.wire.fields import sha256
from packs.wire.paths import pack_path
from tests.packs.phone import server as faults
from tests.packs.phone.publisher import noise
from tests.packs.phone.world import device_in

SIZE = 100_000
# Three packs fit, with their lists and envelopes, and four do not.
ROOM = {"store_bytes": 370_000}
DAMAGE = {
    "zeroed": lambda file: file.write_bytes(bytes(file.stat().st_size)),
    "cut": lambda file: file.write_bytes(file.read_bytes()[:-1]),
    "emptied": lambda file: file.write_bytes(b""),
    "deleted": lambda file: file.unlink(),
}


def big(publisher, item, required=False, **offer):
    return publisher.release(
        item, required=required, assets={"art": noise(SIZE, f"{publisher.seq}")}, **offer
    )


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("folder", "pbe")
def test_a_damaged_file_is_never_handed_out_and_is_repaired_at_the_next_splash(
    world, publisher, folder, damage
):
    pack = big(publisher, "map/a")
    world.sync(want=["map/a"])
    for file in (world.store / folder).iterdir():
        DAMAGE[damage](file)
    assert world.offline_items() == {}
    outcome = world.sync()
    assert (outcome.status, outcome.items) == ("current", {"map/a": pack})


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_page_hides_no_held_pack_and_is_fetched_again(world, publisher, damage):
    items = {name: publisher.release(name, required=False) for name in ("skin/held", "skin/other")}
    with world.phone() as phone:
        phone.splash(want=["skin/held"])
        DAMAGE[damage](next((world.store / "i").iterdir()))
        assert list(world.offline_items()) == ["skin/held"]
        assert phone.splash(want=["skin/other"]).items == items


@pytest.mark.parametrize("folder", "pbe")
def test_damage_while_the_app_runs_is_repaired_by_its_next_splash(world, publisher, folder):
    pack = big(publisher, "map/a", required=True)
    with world.phone() as phone:
        phone.splash()
        for file in (world.store / folder).iterdir():
            DAMAGE["zeroed"](file)
        assert phone.splash().status == "current"
    assert world.offline_items() == {"map/a": pack}


def test_damage_found_at_a_load_falls_back_to_the_older_pack(world, publisher):
    old = publisher.release("map/a")
    world.sync()
    big(publisher, "map/a")
    with world.phone() as phone:
        phone.splash()
        DAMAGE["zeroed"](next((world.store / "b").iterdir()))
        with phone.load("map/a") as load:
            assert load.pack.hash == old


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_state_file_forgets_neither_packs_nor_kills(world, publisher, damage):
    good, bad = publisher.release("map/good"), publisher.release("map/bad")
    before_the_kill = publisher.files["h/live.json"]
    publisher.kill(bad)
    world.sync()
    DAMAGE[damage](world.store / "state")
    publisher.files["h/live.json"] = before_the_kill
    assert world.offline_items() == world.sync().items == {"map/good": good}
    assert (world.store / "state").read_bytes() == (world.store / "state.spare").read_bytes()


def test_after_a_downgrade_a_state_with_a_later_versions_fields_still_opens(world, publisher):
    good = publisher.release("map/good")
    publisher.kill(publisher.release("map/bad"))
    with world.phone() as phone:
        phone.splash()
        with phone.load("map/good"):
            state = json.loads((world.store / "state").read_bytes().partition(b"\n")[2])
    trust, adopted = state["trust"], state["adopted"]
    records = [
        state,
        trust,
        trust["kills"],
        trust["heads"]["live"],
        *trust["roots"],
        trust["roots"][0]["keys"],
    ]
    records += [adopted, *adopted["pages"]]
    records += [next(iter(state[part].values())) for part in ("registered", "loads", "leases")]
    for record in records:
        record["later"] = ["value"]
    body = json.dumps(state).encode()
    for name in ("state", "state.spare"):
        (world.store / name).write_bytes(f"packhouse-store-1 {sha256(body)}\n".encode() + body)
    assert world.offline_items() == {"map/good": good}


def test_with_no_state_left_the_files_are_used_again(world, publisher, server):
    pack = big(publisher, "map/a", required=True)
    world.sync()
    for file in world.store.glob("state*"):
        DAMAGE["zeroed"](file)
    server.forget()
    assert world.sync().items == {"map/a": pack}
    assert server.sent < SIZE / 10


def test_the_least_recently_used_is_evicted(world, publisher):
    for name in "abcd":
        big(publisher, f"skin/{name}")
    with world.phone(**ROOM) as phone:
        for name in "abc":
            phone.fetch(f"skin/{name}")
        phone.load("skin/a").close()
        assert list(phone.fetch("skin/d").items) == ["skin/a", "skin/c", "skin/d"]
        phone.fetch("skin/c")
        assert list(phone.fetch("skin/b").items) == ["skin/b", "skin/c", "skin/d"]
    assert world.store_bytes() <= ROOM["store_bytes"]


def flood(phone, publisher):
    for number in range(4):
        big(publisher, f"skin/flood{number}")
        assert phone.fetch(f"skin/flood{number}").status == "current"


def test_a_required_item_and_its_closure_survive_a_sweep(world, publisher):
    film = big(publisher, "film/bow")
    skin = big(publisher, "skin/archer", required=True, deps=[film])
    with world.phone(**ROOM) as phone:
        phone.splash(want=["film/bow"])
        flood(phone, publisher)
        assert phone.items()["film/bow"] == film
        with phone.load("skin/archer") as load:
            assert (load.pack.hash, load.pack.deps["film/bow"].hash) == (skin, film)


def test_an_owned_items_current_and_previous_packs_survive_a_sweep(world, publisher):
    with world.phone(**ROOM) as phone:
        phone.own("skin/mine")
        packs = []
        for _ in range(3):
            packs.append(big(publisher, "skin/mine"))
            phone.splash()
        flood(phone, publisher)
    assert [world.stored(pack_path(pack)) for pack in packs] == [False, True, True]


def test_filling_the_store_during_a_match_leaves_the_match_and_the_table_alone(world, publisher):
    big(publisher, "map/match")
    table = Table.of({"skin/table": big(publisher, "skin/table")})
    with world.phone(**ROOM) as game, world.phone(**ROOM) as other_process:
        game.fetch("map/match")
        with game.load("map/match") as match, game.join(table, sim_version=1) as seat:
            art = match.pack.assets["art"].read_bytes()
            flood(other_process, publisher)
            flood(game, publisher)
            assert match.pack.assets["art"].read_bytes() == art
            assert seat.member.packs == table.packs.keys()
        flood(game, publisher)
        assert not {"map/match", "skin/table"} & game.items().keys()


def test_when_nothing_can_be_evicted_the_status_is_waiting(world, publisher):
    held = {f"map/{name}": big(publisher, f"map/{name}", required=True) for name in "abc"}
    big(publisher, "skin/d")
    world.sync(**ROOM)
    outcome = world.sync(want=["skin/d"], **ROOM)
    assert (outcome.status, outcome.items) == ("waiting", held)
    assert "pinned" in outcome.problems[0]
    assert world.store_bytes() <= ROOM["store_bytes"]


def test_nothing_is_evicted_for_a_pack_that_cannot_fit(world, publisher):
    small = big(publisher, "skin/small")
    publisher.release("skin/huge", required=False, assets={"art": noise(4 * SIZE)})
    world.sync(want=["skin/small"], **ROOM)
    outcome = world.sync(want=["skin/huge"], **ROOM)
    assert (outcome.status, outcome.items) == ("waiting", {"skin/small": small})


def test_every_required_pack_can_be_replaced_in_a_store_with_room_for_one_more(world, publisher):
    for name in "ab":
        big(publisher, f"map/{name}", required=True)
    world.sync(**ROOM)
    newer = {f"map/{name}": big(publisher, f"map/{name}") for name in "ab"}
    outcome = world.sync(**ROOM)
    assert (outcome.status, outcome.items) == ("current", newer)


def test_files_that_are_not_the_phones_are_left_alone(world, publisher):
    (world.store / "p").mkdir(parents=True)
    (world.store / "p" / "notes.txt").write_text("mine")
    with world.phone(**ROOM) as phone:
        flood(phone, publisher)
    assert (world.store / "p" / "notes.txt").read_text() == "mine"


@pytest.mark.parametrize("action", ["pull", "kill"])
def test_a_match_finishes_and_then_the_pack_is_gone_with_its_dependents(world, publisher, action):
    film = big(publisher, "film/bow", required=True)
    skin = publisher.release("skin/archer", deps=[film])
    with world.phone() as phone:
        phone.splash()
        with phone.load("skin/archer") as match:
            getattr(publisher, action)(film)
            assert phone.splash().items == world.sync().items == {}
            assert len(match.pack.deps["film/bow"].assets["art"].read_bytes()) == SIZE
            with pytest.raises(NotPlayable):
                phone.load("skin/archer")
            match.confirm()
        phone.splash()
    assert not world.stored(pack_path(film))
    assert not world.stored(pack_path(skin))
    assert not list((world.store / "b").iterdir())


def test_an_owned_item_falls_back_hides_and_returns(world, publisher):
    def owned():
        return world.sync(owned=["skin/mine"]).items

    first = big(publisher, "skin/mine")
    assert owned() == {"skin/mine": first}
    second = big(publisher, "skin/mine")
    assert owned() == {"skin/mine": second}
    publisher.kill(second)
    assert owned() == {"skin/mine": first}
    publisher.kill(first)
    assert owned() == {}
    third = big(publisher, "skin/mine")
    assert owned() == {"skin/mine": third}


def test_a_pack_that_is_held_and_no_longer_listed_is_no_fallback(world, publisher, server):
    old = publisher.release("map/a")
    world.sync()
    publisher.release("map/a")
    publisher.pull(old)
    server.faults["p/"] = faults.answers(503)
    assert world.sync().items == {}
    assert world.stored(pack_path(old))


def test_a_frozen_process_that_holds_the_lock_does_not_hold_up_a_kill(world, publisher):
    good, bad = publisher.release("map/good"), publisher.release("map/bad")
    world.sync()
    publisher.kill(bad)
    with FileLock(world.store / "lock"):
        outcome = world.sync()
    assert (outcome.status, outcome.items) == ("waiting", {"map/good": good})


def test_launches_that_end_in_a_match_do_not_make_the_store_grow(world, publisher):
    publisher.release("map/a")
    world.sync()
    sizes, loads = [], []
    for _ in range(4):
        with world.phone() as phone:
            loads.append(phone.load("map/a"))
            loads[-1].confirm()
            phone.wait()
        sizes.append(world.store_bytes())
    assert len(set(sizes)) == 1


def test_threads_may_load_while_a_splash_runs(world, publisher):
    pack = big(publisher, "map/a", required=True)
    world.sync()
    for number in range(20):
        publisher.offer(publisher.pack(f"map/m{number}"))
    publisher.publish()
    with world.phone() as phone:
        splash = threading.Thread(target=phone.splash)
        splash.start()
        while splash.is_alive():
            with phone.load("map/a") as load:
                assert load.pack.hash == pack
                load.confirm()
    assert len(world.offline_items()) == 21


class TestShippedStore:
    @pytest.fixture
    def shipped(self, world, publisher):
        self.full = big(publisher, "map/a", required=True)
        self.rolling = big(publisher, "map/a", share=9000)
        world.sync(id=None, store="bundle")
        return world.folder / "bundle"

    def test_a_first_launch_plays_with_no_network_and_copies_nothing(self, world, shipped):
        before = sorted(shipped.rglob("*"))
        assert world.offline_items(shipped=shipped) == {"map/a": self.full}
        with world.phone(shipped=shipped) as phone, phone.load("map/a") as load:
            assert load.pack.assets["art"].is_relative_to(shipped)
        assert sorted(shipped.rglob("*")) == before
        assert world.store_bytes() < SIZE / 5

    def test_online_it_fetches_only_what_is_newer(self, world, server, shipped):
        server.forget()
        assert world.sync(id=device_in(9000, inside=False), shipped=shipped).items == {"map/a": self.full}
        assert server.requests == ["h/live.json"]
        assert world.sync(id=device_in(9000), shipped=shipped).items == {"map/a": self.rolling}

    def test_its_on_demand_packs_take_no_room_and_are_not_evicted(self, world, publisher, shipped):
        pack = big(publisher, "skin/extra")
        world.sync(id=None, store="bundle", want=["skin/extra"])
        with world.phone(shipped=shipped, **ROOM) as phone:
            flood(phone, publisher)
            assert phone.items()["skin/extra"] == pack

    def test_a_shipped_pack_can_be_killed(self, world, publisher, shipped):
        publisher.pull(self.rolling)
        publisher.kill(self.full)
        assert world.sync(shipped=shipped).items == world.offline_items(shipped=shipped) == {}

    def test_an_app_update_brings_its_newer_store(self, world, publisher, shipped):
        world.offline_items(shipped=shipped)
        shutil.rmtree(shipped)
        newer = big(publisher, "map/a")
        world.sync(id=None, store="bundle")
        assert world.offline_items(shipped=shipped) == {"map/a": newer}
