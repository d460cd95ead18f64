"""Real processes that end, or find the disk full, at each of their writes in turn."""

import errno
import itertools
import multiprocessing
import os
import shutil

import pytest

from packs.wire.paths import pack_path
from tests.packs.phone.publisher import noise

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
CRASHED = 77


class Update:
    """A store that has synced, and a CDN on which everything has changed since."""

    def __init__(self, world):
        publisher = world.publisher
        self.world, self.snapshot = world, world.folder / "snapshot"
        steady, old = publisher.release("map/steady"), publisher.release("map/changed")
        bad = publisher.release("map/bad")
        self.before = world.sync().items
        shutil.copytree(world.store, self.snapshot)
        publisher.rotate(head=[publisher.new_key()])
        publisher.kill(bad)
        new = publisher.release(
            "map/changed", deps=[publisher.pack("film/bow")], assets={"music": noise(300_000)}
        )
        self.after = {"map/steady": steady, "map/changed": new}
        self.between = self.after | {"map/changed": old}

    def reset(self):
        shutil.rmtree(self.world.store)
        shutil.copytree(self.snapshot, self.world.store)

    def check_that_it_plays_and_catches_up(self, allowed):
        items = self.world.offline_items()
        assert items in allowed
        with self.world.phone() as phone:
            for item in items:
                phone.load(item).close()
            outcome = phone.splash()
        assert (outcome.status, outcome.items) == ("current", self.after)


@pytest.fixture
def update(world):
    return Update(world)


def at_write(patch, calls, fails, fault):
    """Call `fault` in place of each write whose number `fails`. Half of its bytes get through first."""
    numbers, hits = itertools.count(), []

    def wrap(name, real):
        def call(*arguments, **flags):
            creates = name != "open" or arguments[1] & os.O_CREAT
            if creates and fails(next(numbers)):
                hits.append(name)
                if name == "write":
                    real(arguments[0], arguments[1][: len(arguments[1]) // 2])
                fault()
            return real(*arguments, **flags)

        return call

    for name in calls:
        patch.setattr(os, name, wrap(name, getattr(os, name)))
    return hits


def no_space():
    raise OSError(errno.ENOSPC, "No space left on device")


def in_a_process(work):
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    return process


def exit_code(process):
    process.join()
    return process.exitcode


def test_ending_the_process_at_every_write_leaves_a_store_that_works_and_catches_up(world, update):
    for number in itertools.count():

        def crash(number=number):
            at_write(
                pytest.MonkeyPatch(),
                ["write", "replace", "unlink", "mkdir"],
                number.__eq__,
                lambda: os._exit(CRASHED),
            )
            world.sync()

        update.reset()
        code = exit_code(in_a_process(crash))
        update.check_that_it_plays_and_catches_up([update.before, update.between, update.after])
        if code != CRASHED:
            break
    assert code == 0
    assert number > 30


def test_with_no_space_at_any_one_write_the_menu_opens_and_a_fetched_kill_applies(world, update):
    for number in itertools.count():
        update.reset()
        with pytest.MonkeyPatch.context() as patch:
            hits = at_write(patch, ["open", "write", "mkdir"], number.__eq__, no_space)
            outcome = world.sync()
        assert (outcome.status, outcome.items) in [("current", update.after), ("waiting", update.between)]
        update.check_that_it_plays_and_catches_up([outcome.items])
        if not hits:
            break
    assert number > 30


def test_a_kill_outlasts_a_disk_that_stays_full(world, update):
    with pytest.MonkeyPatch.context() as patch:
        at_write(patch, ["write", "mkdir"], lambda _: True, no_space)
        with world.phone() as phone:
            outcome = phone.splash()
            phone.load("map/steady").close()
    assert (outcome.status, outcome.items) == ("waiting", update.between)
    assert "No space left" in outcome.problems[0]
    update.check_that_it_plays_and_catches_up([update.between])


def test_processes_that_share_a_store_lose_none_of_each_others_packs(world, publisher):
    shared = {"music": noise(600_000)}
    packs = {f"skin/s{n}": publisher.release(f"skin/s{n}", required=False, assets=shared) for n in range(12)}

    def fetch(items):
        with world.phone() as phone:
            for item in items:
                assert item in phone.splash(want=[item]).items

    processes = [in_a_process(lambda start=start: fetch(list(packs)[start::3])) for start in range(3)]
    assert [exit_code(process) for process in processes] == [0, 0, 0]
    assert world.offline_items() == packs


def test_a_match_whose_process_died_pins_nothing(world, publisher):
    pack = publisher.release("map/a")
    world.sync()

    def die_in_a_match():
        with world.phone().load("map/a"):
            os._exit(CRASHED)

    assert exit_code(in_a_process(die_in_a_match)) == CRASHED
    publisher.kill(pack)
    world.sync()
    assert not world.stored(pack_path(pack))
