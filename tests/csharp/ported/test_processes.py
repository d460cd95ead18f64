"""Real processes that share a store, or are killed. CrashTests.cs has the failures at every write."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from packs.phone import Device, Phone
from packs.wire.fields import sha256
from packs.wire.paths import asset_path, pack_path
from tests.csharp.driver import Driver
from tests.csharp.phone import CSharpPhone
from tests.packs.phone import server as faults
from tests.packs.phone.publisher import noise
from tests.packs.phone.world import QUICK, eventually

DEVICE = Device(id="phone", platform="android", api=1)


@pytest.fixture
def start(driver, world, publisher, server):
    """Start another process, and return it with a phone on the world's store."""
    with ExitStack() as processes:

        def start():
            other = processes.enter_context(Driver(driver.runtime))
            return other, CSharpPhone(other, publisher.config(server.url), world.store, DEVICE, limits=QUICK)

        yield start


def test_processes_that_share_a_store_lose_none_of_each_others_packs(world, publisher, start):
    shared = {"music": noise(600_000)}
    packs = {f"skin/s{n}": publisher.release(f"skin/s{n}", required=False, assets=shared) for n in range(12)}
    phones = [start()[1] for _ in range(3)]

    def fetch(number):
        with phones[number] as phone:
            for item in list(packs)[number::3]:
                outcome = phone.splash(want=[item])
                assert item in outcome.items, outcome.problems

    with ThreadPoolExecutor(3) as threads:
        list(threads.map(fetch, range(3)))
    assert world.offline_items() == packs


def test_a_match_in_another_process_pins_its_pack_until_that_process_dies(world, publisher, start):
    pack = publisher.release("map/a")
    world.sync()
    game, phone = start()
    phone.load("map/a")
    publisher.kill(pack)
    assert world.sync().items == {}
    assert world.stored(pack_path(pack))
    game.process.kill()
    game.process.wait()
    world.sync()
    assert not world.stored(pack_path(pack))


@pytest.mark.parametrize("is_killed", [True, False])
def test_a_download_that_another_process_began_is_finished(world, publisher, server, start, is_killed):
    """The partial file of a dead process is resumed. That of a frozen process holds nobody up."""
    music = noise(200_000)
    pack, path = publisher.release("map/a", assets={"music": music}), asset_path(sha256(music))
    partial = world.store / f"{path}.part"

    def stalls_half_way(handler, data):
        handler.send(handler.begin_range(data)[:100_000])
        faults.stalls(handler, data)

    server.faults["b/"] = stalls_half_way
    game, phone = start()
    phone.resume()
    eventually(lambda: partial.exists() and partial.stat().st_size == 100_000)
    if is_killed:
        game.process.kill()
        game.process.wait()
    server.faults.clear()
    server.forget()
    assert world.sync().items == {"map/a": pack}
    assert server.ranges[server.requests.index(path)] == ("bytes=100000-" if is_killed else None)


def test_the_two_phones_can_take_turns_on_one_store(world, publisher, server):
    old, bad = publisher.release("map/a"), publisher.release("map/bad")
    with Phone(publisher.config(server.url), world.store, DEVICE) as python:
        python.splash()
    assert world.offline_items() == {"map/a": old, "map/bad": bad}
    new = publisher.release("map/a", assets={"music": b"music"})
    publisher.kill(bad)
    world.sync()
    with Phone(publisher.config(server.url), world.store, DEVICE) as python:
        assert python.items() == {"map/a": new}
