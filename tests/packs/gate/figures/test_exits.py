"""A cast member leaves the picture only by a declared exit."""

import re

import pytest

from tests.packs.gate.figures.fixtures import faults, report_of, take
from tests.support.figures import ARENAS, block, film, key

BLOW = block("blow", "film.mark", at="1s", event="kill")
OUT_OF_FRAME = [("out-of-frame", "camera")]


def victim(**p):
    return block("victim", "film.cast", role="victim", x="1m", facing="left", **p)


def boot(actor="victim", at="1s", x="-12m"):
    return block("fly", "film.take", actor=actor, at=at, keys=[key("0.8s", x=x)])


def shot(*blocks, width="7m"):
    return film(BLOW, block("camera", "film.camera", width=width), *blocks)


def close_up(at):
    return block("cut", "cam.cut", at=at, duration="0.5s", centre=["-1.5m", "1.2m"], width="3m")


@pytest.mark.parametrize("leaving", [boot(), close_up("1.4s")])
def test_an_undeclared_exit_fails_and_the_hint_mends_it(leaving):
    (finding,) = report_of(shot(leaving)).check("framing").findings
    mark = re.search(r'"exit": "(\w+)"', finding.hint)[1]
    assert faults(shot(leaving, victim(exit=mark))) == []


def test_the_kill_itself_stays_in_the_picture():
    assert faults(shot(victim(exit="blow"), boot(at="0.5s"))) == OUT_OF_FRAME
    assert faults(shot(victim(exit="blow"), close_up("66t"))) == [("out-of-frame", "cut")]
    assert faults(shot(victim(exit="blow"), close_up("67t"))) == []


def test_an_exit_at_a_later_mark_holds_the_victim_until_then():
    late = block("late", "film.mark", at="1.5s")
    assert faults(shot(late, victim(exit="late"), boot(x="-5m"))) == OUT_OF_FRAME


def test_the_victims_exit_does_not_excuse_the_killer():
    (finding,) = report_of(shot(victim(exit="blow"), boot("killer", x="-4m"))).findings
    assert "of killer" in finding.found
    assert "exit" not in finding.hint


def test_no_survivor_has_an_exit():
    killer = block("killer", "film.cast", role="killer", x="-1m", exit="blow")
    assert faults(shot(killer, boot("killer", x="-4m"))) == [("bad-exit", "killer"), *OUT_OF_FRAME]
    spared = block("spared", "film.handoff", actor="victim")
    assert faults(shot(victim(exit="blow"), spared)) == [("bad-exit", "victim")]


def test_a_victim_needs_a_kill_mark_and_an_extra_any_mark():
    beat = block("blow", "film.mark", at="1s")
    assert faults(shot(beat, victim(exit="blow"))) == [("bad-exit", "victim")]
    extra = block("extra", "film.cast", role="extra", x="2m", exit="blow")
    assert faults(shot(beat, extra, take("extra", key("1s"), key("2s", x="9m")))) == []


def test_after_its_exit_a_figure_needs_room_only_where_the_widest_phone_shows_it():
    rows = [{**row, "plays": row["arena"] == "builtin:room"} for row in ARENAS]
    blocks = victim(exit="blow"), boot(), block("fit", "film.fit", arenas=rows)
    assert faults(shot(*blocks, width="7m")) == []
    # At 16:9 this shot would end short of the wall.
    assert faults(shot(*blocks, width="12m")) == [("arena-too-small", "fit")]
