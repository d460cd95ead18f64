import json

from tests.packs.phone.test_trust import *  # noqa: F403


def test_kills_stay_until_the_new_roots_kill_list_is_stored(world, publisher, good):
    """It reads the kills from the state file, and not from the Python phone's object."""
    publisher.kill(good)
    world.sync()
    publisher.killed.add("0" * 64)
    publisher.rotate()
    del publisher.files[[path for path, data in publisher.files.items() if b'"killed"' in data][-1]]
    assert world.sync().status == "waiting"
    state = json.loads((world.store / "state").read_bytes().partition(b"\n")[2])
    assert state["trust"]["kills"]["packs"] == [good]
