"""The size of a download, cancelling one, and clearing what is unused."""

import threading

import pytest
from filelock import FileLock

from packs.phone import Cancelled, Table
from tests.packs.phone import server as faults
from tests.packs.phone.publisher import noise
from tests.packs.phone.world import eventually

SIZE = 300_000


def release(publisher, item, required=False, **offer):
    return publisher.release(item, required=required, assets={"art": noise(SIZE, item)}, **offer)


def partial_bytes(world):
    return sum(file.stat().st_size for file in world.store.rglob("*.part"))


def pauses_halfway(until):
    def fault(handler, data):
        body = handler.begin_range(data)
        handler.send(body[: len(body) // 2])
        until.wait(30)
        handler.send(body[len(body) // 2 :])

    return fault


def cancel_halfway(world, phone, item):
    """Cancel a fetch whose server has gone silent, and then let the server go on."""
    cancel, go_on = threading.Event(), threading.Event()
    world.server.faults = {"b/": pauses_halfway(go_on)}
    with pytest.raises(Cancelled):
        phone.fetch(item, cancel=cancel, progress=lambda now: now.done >= SIZE // 2 and cancel.set())
    cancel.clear()
    go_on.set()
    outcome = phone.wait()
    world.server.faults = {}
    return outcome


def test_a_size_is_the_total_that_the_download_then_shows(world, publisher, server):
    film = publisher.pack("film/shared", assets={"art": noise(SIZE, "film")})
    release(publisher, "map/required", required=True)
    release(publisher, "skin/owned")
    for item in ("map/a", "map/b"):
        release(publisher, item, deps=[film])
    shown = []
    with world.phone(owned=["skin/owned"]) as phone:
        splash_size = phone.splash_size(want=["map/a"])
        assert splash_size // SIZE == 4
        assert phone.download_size("map/a", "map/b", "map/a", "map/unknown") // SIZE == 3
        assert {path[0] for path in server.requests} == {"h", "i"}

        phone.splash(want=["map/a"], progress=shown.append)
        assert shown[-1].total == splash_size
        assert phone.splash_size(want=["map/a"]) == 0

        size = phone.download_size("map/b")
        phone.fetch("map/b", progress=shown.append)
        assert (shown[-1].total, size // SIZE) == (size, 1)


def test_a_splash_size_counts_a_damaged_pack(world, publisher):
    release(publisher, "map/a")
    world.sync(want=["map/a"])
    next((world.store / "b").iterdir()).unlink()
    with world.phone() as phone:
        assert phone.splash_size() // SIZE == 1


def test_offline_a_size_goes_by_the_stored_list_and_does_not_retry(world, publisher, server):
    release(publisher, "map/a")
    with world.phone() as phone:
        server.faults = {"": faults.hangs_up}
        assert (phone.download_size("map/a"), len(server.requests)) == (0, 1)
        server.faults = {}
        size = phone.download_size("map/a")
        server.faults = {"": faults.hangs_up}
        assert phone.download_size("map/a") == size > SIZE


def test_asking_for_a_size_does_not_hide_that_the_splash_failed(world, publisher, server):
    release(publisher, "map/a", required=True)
    server.faults = {"": faults.hangs_up}
    with world.phone() as phone:
        phone.splash()
        server.faults = {}
        assert phone.splash_size() > SIZE
        assert phone.wait().status == "offline"


def test_a_cancelled_download_stops_and_is_resumed(world, publisher, server):
    pack = release(publisher, "map/a")
    with world.phone() as phone:
        outcome = cancel_halfway(world, phone, "map/a")
        assert (outcome.status, outcome.items, outcome.problems) == (
            "waiting",
            {},
            ("the check was cancelled",),
        )
        assert partial_bytes(world) == SIZE // 2
        assert phone.fetch("map/a").items == {"map/a": pack}
    assert server.ranges[-1] == f"bytes={SIZE // 2}-"


def test_cancelling_stops_what_the_splash_left_to_the_background(world, publisher, server):
    release(publisher, "map/a", required=True)
    cancel, go_on = threading.Event(), threading.Event()
    server.faults = {"b/": pauses_halfway(go_on)}
    with world.phone(splash_seconds=0) as phone:
        phone.splash(cancel=cancel)
        eventually(lambda: partial_bytes(world) > 0)
        cancel.set()
        go_on.set()
        assert phone.wait().items == {}


def test_cancelling_ends_a_pause_before_a_retry(world, publisher, server):
    publisher.release("map/a")
    cancel = threading.Event()
    server.faults = {"": faults.hangs_up}
    with world.phone(splash_seconds=0, retry_waits=(600,)) as phone:
        phone.splash(cancel=cancel)
        eventually(lambda: server.requests)
        cancel.set()
        assert phone.wait(30).problems == ("the check was cancelled",)
    assert len(server.requests) == 1


def test_cancelling_one_call_leaves_another_that_needs_the_same_file(world, publisher, server):
    pack = release(publisher, "map/a")
    cancel, go_on = threading.Event(), threading.Event()
    server.faults = {"b/": pauses_halfway(go_on)}
    with world.phone(splash_seconds=0) as phone:
        phone.fetch("map/a", cancel=cancel)
        eventually(lambda: partial_bytes(world) > 0)
        phone.fetch("map/a")
        cancel.set()
        go_on.set()
        outcome = phone.wait()
    assert (outcome.status, outcome.items) == ("current", {"map/a": pack})


def test_a_call_that_is_already_cancelled_makes_no_request_and_pins_nothing(world, publisher, server):
    pack = release(publisher, "map/a")
    cancel = threading.Event()
    cancel.set()
    with world.phone() as phone:
        phone.fetch("map/a")
        server.forget()
        for call in (phone.splash, phone.fetch, phone.splash_size, phone.download_size):
            with pytest.raises(Cancelled):
                call(cancel=cancel)
        # The error's traceback keeps the seat alive, so only closing it ends its lease.
        with pytest.raises(Cancelled) as _kept:
            phone.join(Table.of({"map/a": pack}), sim_version=1, cancel=cancel)
        assert server.requests == []
        assert phone.clear_unused() > SIZE
        with pytest.raises(TypeError, match=r"give a threading\.Event"):
            phone.splash(cancel=True)


def test_clearing_keeps_what_is_required_owned_or_in_use(world, publisher):
    kept = {"map/required": release(publisher, "map/required", required=True)}
    for item in ("skin/owned", "map/loaded", "map/room"):
        kept[item] = release(publisher, item)
    release(publisher, "map/unused")
    with world.phone(owned=["skin/owned"]) as phone, world.phone() as other_process:
        phone.splash(want=[*kept, "map/unused"])
        table = Table.of({"map/room": kept["map/room"]})
        with other_process.load("map/loaded"), phone.join(table, sim_version=1):
            bytes_before = world.store_bytes()
            assert phone.clear_unused() == bytes_before - world.store_bytes() > SIZE
            assert phone.items() == kept
            assert phone.clear_unused() == 0
        assert phone.clear_unused() // SIZE == 2
        assert "map/unused" in phone.fetch("map/unused").items


def test_clearing_removes_an_unfinished_download_but_not_a_running_one(world, publisher, server):
    pack = release(publisher, "map/a")
    with world.phone() as phone:
        cancel_halfway(world, phone, "map/a")
        assert phone.clear_unused() > SIZE // 2
        assert partial_bytes(world) == 0
    go_on = threading.Event()
    server.faults = {"b/": pauses_halfway(go_on)}
    with world.phone(splash_seconds=0) as phone:
        phone.fetch("map/a")
        eventually(lambda: partial_bytes(world) > 0)
        assert phone.clear_unused() == 0
        go_on.set()
        assert phone.wait().items == {"map/a": pack}


def test_clearing_keeps_the_shipped_packs(world, publisher):
    pack = release(publisher, "map/a")
    world.sync(store="shipped", want=["map/a"])
    with world.phone(shipped=world.folder / "shipped") as phone:
        assert (phone.clear_unused(), phone.items()) == (0, {"map/a": pack})


def test_clearing_a_store_that_cannot_be_written_removes_no_file(world, publisher):
    release(publisher, "map/a")
    world.sync(want=["map/a"])
    with world.phone() as phone, FileLock(world.store / "lock"):
        assert phone.clear_unused() == 0
        assert len(list((world.store / "b").iterdir())) == 1
