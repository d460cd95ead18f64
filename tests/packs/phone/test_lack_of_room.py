"""A disk that is full before the store is, and a store that owned items have filled."""

import errno
import os
import sys

import pytest

from packs.phone import disk
from packs.wire.paths import pack_path
from tests.packs.phone.publisher import noise

MB = 1_000_000
# Four packs fit, and five do not.
ROOM = {"store_bytes": 4_500_000}


def release(publisher, item, size=MB, required=False):
    return publisher.release(item, required=required, assets={"art": noise(size, f"{publisher.seq}")})


def stored(world, packs):
    return [world.stored(pack_path(pack)) for pack in packs]


@pytest.fixture
def limit_disk(world, monkeypatch):
    """Return a function that puts the store on a disk of `size` bytes, which may keep its free space to itself."""

    def limit(size, *, tells_free_bytes=True):
        real_write = os.write

        def free_bytes(_):
            return size - world.store_bytes() if tells_free_bytes else sys.maxsize

        def write(descriptor, data):
            if world.store_bytes() + len(data) > size:
                raise OSError(errno.ENOSPC, "No space left on device")
            return real_write(descriptor, data)

        monkeypatch.setattr(disk, "free_bytes", free_bytes)
        monkeypatch.setattr(os, "write", write)

    return limit


def fill(world, publisher, count):
    """Store on-demand packs, and return them, the least recently used first."""
    packs = []
    for number in range(count):
        packs.append(release(publisher, f"skin/s{number}"))
        world.sync(want=[f"skin/s{number}"])
    return packs


@pytest.mark.parametrize("free", [0, 400_000])
def test_a_full_disk_evicts_the_least_recently_used_and_fetches_once(
    world, publisher, server, limit_disk, free
):
    old = fill(world, publisher, 4)
    limit_disk(world.store_bytes() + free)
    new = release(publisher, "map/new", 1_500_000, required=True)
    server.forget()
    assert world.sync().status == "current"
    assert stored(world, old) == [False, False, True, True]
    assert server.sent < 1_520_000
    assert world.offline_items()["map/new"] == new


def test_a_disk_that_hides_its_free_space_is_evicted_for_when_a_write_fails(world, publisher, limit_disk):
    old = fill(world, publisher, 4)
    limit_disk(world.store_bytes() + 400_000, tells_free_bytes=False)
    new = release(publisher, "map/new", 1_500_000, required=True)
    assert world.sync().status == "current"
    assert stored(world, old) == [False, False, True, True]
    assert world.offline_items()["map/new"] == new


def test_what_the_disk_cannot_keep_is_not_fetched_and_evicts_nothing(world, publisher, server, limit_disk):
    old = fill(world, publisher, 2)
    limit_disk(world.store_bytes() + 400_000)
    release(publisher, "map/new", 3 * MB, required=True)
    server.forget()
    for _ in range(2):
        with world.phone() as phone:
            assert phone.splash().status == "waiting"
            assert phone.skipped() == {"map/new": "no-room"}
    assert not [path for path in server.requests if path.startswith("b/")]
    assert stored(world, old) == [True, True]


@pytest.mark.parametrize("tells_free_bytes", [True, False])
def test_a_pull_back_gets_onto_a_disk_with_no_byte_free(world, publisher, limit_disk, tells_free_bytes):
    bad = release(publisher, "map/bad", 1000, required=True)
    fill(world, publisher, 2)
    limit_disk(world.store_bytes(), tells_free_bytes=tells_free_bytes)
    publisher.pull(bad)
    assert world.sync().status == "current"
    assert list(world.offline_items()) == ["skin/s1"]


def test_a_required_fix_drops_as_few_previous_packs_of_owned_items_as_it_needs(world, publisher):
    launch = {"owned": ["skin/a", "skin/b"], **ROOM}
    packs = []
    for item in ("skin/a", "skin/b", "skin/a", "skin/b"):
        packs.append(release(publisher, item))
        world.sync(**launch)
    release(publisher, "skin/wanted")
    with world.phone(**launch) as phone:
        assert phone.fetch("skin/wanted").status == "waiting"
        assert phone.skipped("skin/wanted") == {"skin/wanted": "no-room"}
    assert stored(world, packs) == [True] * 4
    fix = release(publisher, "map/fix", required=True)
    outcome = world.sync(**launch)
    assert (outcome.status, outcome.items["map/fix"]) == ("current", fix)
    assert stored(world, packs) == [False, True, True, True]
    assert world.store_bytes() <= ROOM["store_bytes"]


def test_a_required_fix_alone_passes_the_limit_that_owned_items_have_reached(world, publisher):
    owned = {f"skin/s{number}": release(publisher, f"skin/s{number}") for number in range(4)}
    launch = {"owned": list(owned), **ROOM}
    world.sync(**launch)
    for _ in range(3):
        fix = release(publisher, "map/fix", required=True)
        outcome = world.sync(**launch)
        assert (outcome.status, outcome.items) == ("current", owned | {"map/fix": fix})
        assert 5 * MB < world.store_bytes() < 5.1 * MB
    release(publisher, "skin/bought", 1000)
    with world.phone(**launch) as phone:
        phone.own("skin/bought")
        assert phone.splash().items == owned | {"map/fix": fix}
        assert phone.skipped() == {"skin/bought": "no-room"}


def test_a_required_fix_never_costs_an_owned_item_its_current_pack(world, publisher, limit_disk):
    owned = {f"skin/s{number}": release(publisher, f"skin/s{number}") for number in range(2)}
    world.sync(owned=list(owned))
    limit_disk(world.store_bytes() + 400_000)
    release(publisher, "map/fix", required=True)
    with world.phone(owned=list(owned)) as phone:
        assert phone.splash().items == owned
        assert phone.skipped() == {"map/fix": "no-room"}
