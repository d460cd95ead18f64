"""Whatever the line or the server does, the splash ends and the store stays playable."""

import time

import pytest

from packs.wire.fields import sha256
from packs.wire.paths import asset_path, pack_path
from tests.packs.phone import server as faults
from tests.packs.phone.publisher import noise

MUSIC = noise(200_000)
MUSIC_PATH = asset_path(sha256(MUSIC))
SILENT = {
    "hangs up": faults.hangs_up,
    "stalls": faults.stalls,
    "drips": faults.drips(0.05),
    "drips headers": faults.drips_headers,
    "404": faults.answers(404),
    "503": faults.answers(503),
    "redirects": faults.answers(302, Location="/elsewhere"),
    "an unasked range": faults.answers(206, b"x", Content_Range="bytes 5-5/9"),
    "false gzip": faults.answers(200, b"plain", Content_Encoding="gzip"),
    "no HTTP": lambda handler, data: handler.send(b"SSH-2.0\r\n"),
}
WRONG = {"endless": faults.never_ends, "a bomb": faults.sends_a_bomb, "one byte off": faults.flips_a_byte}


@pytest.mark.parametrize("where", ["h/", "i/", "e/", "p/", "b/"])
@pytest.mark.parametrize("name", [*SILENT, *WRONG])
def test_a_bad_answer_leaves_the_old_pack_playable_and_the_next_splash_catches_up(
    world, publisher, server, name, where
):
    old = publisher.release("map/a")
    world.sync()
    new = publisher.release("map/a", assets={"music": MUSIC})
    server.faults[where] = (SILENT | WRONG)[name]
    if name in ("stalls", "drips", "drips headers"):
        outcome = world.sync(splash_seconds=0.2)
        assert outcome.status in ("offline", "waiting")
    else:
        outcome = world.sync()
        assert outcome.status == ("untrusted" if name in WRONG else "offline" if where == "h/" else "waiting")
    assert (outcome.items, outcome.note) == ({"map/a": old}, "new content waiting")
    assert "elsewhere" not in server.requests
    server.faults.clear()
    assert world.sync().items == {"map/a": new}


def test_a_captive_portal_is_untrusted_and_changes_nothing(world, publisher, server):
    pack = publisher.release("map/a")
    world.sync()
    server.faults[""] = faults.answers(200, b"<html>Accept our terms</html>")
    outcome = world.sync()
    assert (outcome.status, outcome.items) == ("untrusted", {"map/a": pack})


def test_offline_it_retries_three_times_with_waits_between(world, server):
    server.faults[""] = faults.hangs_up
    started = time.monotonic()
    assert world.sync(retry_waits=(0.05, 0.1, 0.15)).status == "offline"
    assert time.monotonic() - started >= 0.3
    assert server.requests == ["h/live.json"] * 4


def test_a_line_that_returns_for_the_last_retry_is_enough(world, publisher, server):
    pack = publisher.release("map/a")
    server.faults["h/"] = lambda *both: (faults.honest if len(server.requests) > 3 else faults.hangs_up)(
        *both
    )
    assert world.sync().items == {"map/a": pack}


@pytest.mark.parametrize("fault", [faults.stalls, faults.drips(0.02)])
def test_a_stalled_or_dripping_answer_is_dropped_and_asked_for_again(world, publisher, server, fault):
    pack = publisher.release("map/a", assets={"music": MUSIC})
    server.faults["b/"] = lambda *both: (server.faults.clear(), fault(*both))
    assert world.sync(stall_seconds=0.4).items == {"map/a": pack}


@pytest.mark.parametrize("share", [0, 0.5, 0.99])
@pytest.mark.parametrize("where", ["p/", "b/"])
def test_a_half_downloaded_pack_never_registers_and_resumes_at_the_next_splash(
    world, publisher, server, where, share
):
    pack = publisher.release("map/a", assets={"music": MUSIC}, text="x" * 50_000)
    path = MUSIC_PATH if where == "b/" else pack_path(pack)
    server.faults[where] = faults.cuts_at(share)
    outcome = world.sync()
    assert (outcome.status, outcome.items, world.offline_items()) == ("waiting", {}, {})
    assert not world.stored(path)
    server.faults.clear()
    server.forget()
    assert world.sync().items == {"map/a": pack}
    have = int(len(publisher.files[path]) * share)
    assert server.ranges[server.requests.index(path)] == (f"bytes={have}-" if have else None)
    assert not list(world.store.rglob("*.part"))


def test_a_5_mb_pack_arrives_over_a_line_that_drops_after_every_1_mb(world, publisher, server):
    pack = publisher.release("map/a", assets={"music": noise(4_999_000)})
    server.faults["b/"] = faults.drops_after(1_000_000)
    assert world.sync().items == {"map/a": pack}
    assert server.sent < 5_010_000


def test_a_line_that_always_drops_on_a_server_without_ranges_is_given_up(world, publisher, server):
    publisher.release("map/a", assets={"music": MUSIC})
    server.faults["b/"] = lambda handler, data: (
        handler.begin(200, len(data)),
        handler.send(data[:999]),
        faults.hangs_up(handler, data),
    )
    assert world.sync().status == "waiting"
    assert server.requests.count(MUSIC_PATH) == 5


def answers_from(start):
    def fault(handler, data):
        if handler.offset:
            handler.answer(206, data[start:], Content_Range=f"bytes {start}-{len(data) - 1}/{len(data)}")
        else:
            faults.honest(handler, data)

    return fault


@pytest.mark.parametrize(
    "fault",
    [
        faults.ignores_ranges,
        faults.refuses_ranges,
        faults.compresses,
        answers_from(0),
        answers_from(7),
        answers_from(150_000),
    ],
)
def test_every_answer_to_a_range_ends_in_the_whole_file(world, publisher, server, fault):
    pack = publisher.release("map/a", assets={"music": MUSIC})
    server.faults["b/"] = faults.cuts_at(0.5)
    world.sync()
    server.faults["b/"] = fault
    assert world.sync(retry_waits=()).items == {"map/a": pack}


@pytest.mark.parametrize("length", [1000, len(MUSIC), 2 * len(MUSIC)])
def test_wrong_bytes_from_an_earlier_attempt_are_thrown_away(world, publisher, length):
    pack = publisher.release("map/a", assets={"music": MUSIC})
    (world.store / "b").mkdir(parents=True)
    (world.store / f"{MUSIC_PATH}.part").write_bytes(bytes(length))
    assert world.sync().items == {"map/a": pack}


def test_compressed_answers_are_capped_and_verified_on_decoded_bytes(world, publisher, server):
    pack = publisher.release("map/a", text="x" * 600_000)
    server.faults[""] = faults.compresses
    assert world.sync().items == {"map/a": pack}
    assert server.sent < 10_000


def test_one_missing_file_does_not_hold_up_the_other_packs(world, publisher, server):
    publisher.release("map/a", assets={"music": MUSIC})
    other = publisher.release("map/b")
    del publisher.files[MUSIC_PATH]
    outcome = world.sync()
    assert (outcome.status, outcome.items) == ("waiting", {"map/b": other})
    assert outcome.problems == (f"{MUSIC_PATH}: the CDN answered 404",)
