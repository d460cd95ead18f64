"""What arrives first when all downloads share one slow line."""

import threading

import pytest

from packs.phone import Table
from packs.wire.fields import sha256
from packs.wire.paths import asset_path
from tests.packs.phone import server as faults
from tests.packs.phone.publisher import noise
from tests.packs.phone.server import SlowLine
from tests.packs.phone.world import eventually

MB = 1_000_000


def release(publisher, item, size=MB, **offer):
    """Release an item with one asset, and return the asset's path."""
    art = noise(size, item)
    publisher.release(item, assets={"art": art}, **offer)
    return asset_path(sha256(art))


def test_each_pack_is_whole_within_3_mb_of_those_before_it(world, publisher, server):
    assets = [release(publisher, f"map/m{number}") for number in range(6)]
    line = server.faults[""] = SlowLine(6 * MB)
    assert world.sync().status == "current"
    for number, asset in enumerate(assets):
        assert line.sent_at_end[asset] <= (number + 3) * MB


def test_a_large_pack_of_many_files_does_not_crowd_out_the_pack_before_it(world, publisher, server):
    first = release(publisher, "map/a")
    publisher.release("map/b", assets={f"art{n}": noise(200_000, str(n)) for n in range(20)})
    line = server.faults[""] = SlowLine(6 * MB)
    assert world.sync().status == "current"
    assert line.sent_at_end[first] <= 1.1 * MB


def test_a_pack_that_does_not_arrive_holds_up_no_other(world, publisher, server):
    stuck = release(publisher, "map/a", 3 * MB)
    release(publisher, "map/b")
    later = threading.Event()
    server.faults[stuck] = faults.waits_for(later)
    with world.phone(stall_seconds=60) as phone:
        phone.resume()
        eventually(lambda: "map/b" in phone.items())
        assert "map/a" not in phone.items()
        later.set()
        assert phone.wait().status == "current"


@pytest.mark.parametrize("call", ["join", "fetch"])
def test_what_the_player_waits_for_goes_first_and_the_rest_resumes(world, publisher, server, call):
    for number in range(6):
        release(publisher, f"map/m{number}", 400_000)
    skin = release(publisher, "skin/a", 200_000, required=False)
    table = Table.of({"skin/a": publisher.entries["live"]["skin/a"].offers[0].pack})
    line = server.faults[""] = SlowLine(100_000)
    with world.phone() as phone:
        phone.resume()
        eventually(lambda: server.sent > 200_000)
        if call == "join":
            phone.join(table, sim_version=1).close()
        else:
            phone.fetch("skin/a")
        assert list(phone.items()) == ["skin/a"]
        assert line.sent_at_end[skin] - line.sent_at_start["h/live.json"] <= 2 * 200_000
        line.bytes_per_second = 100 * MB
        phone.wait()
        assert len(phone.items()) == 7
    assert server.sent <= 2_600_000 + 100_000
    assert any(server.ranges)


def test_a_room_takes_over_a_file_that_a_paused_download_had_begun(world, publisher, server):
    release(publisher, "map/a")
    skin = release(publisher, "skin/a", 300_000)
    table = Table.of({"skin/a": publisher.entries["live"]["skin/a"].offers[0].pack})
    line = server.faults[""] = SlowLine(100_000)
    with world.phone() as phone:
        phone.resume()
        eventually(lambda: server.sent > 400_000)
        with phone.join(table, sim_version=1) as seat:
            assert seat.member.packs == table.packs.keys()
        assert line.sent_at_end[skin] - line.sent_at_start["h/live.json"] <= 300_000


def test_a_fetch_that_gets_no_answer_does_not_stop_the_background(world, publisher, server):
    stuck = release(publisher, "skin/a", 1000, required=False)
    world.sync()
    server.faults[stuck] = faults.stalls
    with world.phone(splash_seconds=0.1, stall_seconds=60) as phone:
        phone.fetch("skin/a")
        eventually(lambda: stuck in server.requests)
        release(publisher, "map/a")
        phone.resume()
        eventually(lambda: "map/a" in phone.items())
        assert "skin/a" not in phone.items()
