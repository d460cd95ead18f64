import fcntl

from tests.packs.phone.test_store import *  # noqa: F403


def test_a_frozen_process_that_holds_the_lock_does_not_hold_up_a_kill(world, publisher):
    """The C# phone takes a record lock, which is the only kind that Mono has."""
    good, bad = publisher.release("map/good"), publisher.release("map/bad")
    world.sync()
    publisher.kill(bad)
    with (world.store / "lock").open("w") as lock:
        fcntl.lockf(lock, fcntl.LOCK_EX)
        outcome = world.sync()
    assert (outcome.status, outcome.items) == ("waiting", {"map/good": good})
