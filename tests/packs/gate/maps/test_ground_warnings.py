"""Ground that goes with no warning. Each fault has a fair twin."""

import pytest

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import build_graph
from packs.gate.maps.ground_warnings import check_ground_warnings
from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.world import World
from tests.support.maps import BOTH_ENDS, FLOOR, block, content, solid

CUE = block("cue", "timeline", cues=[{"at": "10s", "name": "go"}, {"at": "10s", "name": "on", "for": "5s"}])
BESIDE_THE_FLOOR = (10, -0.4, 13, 0)


def warnings(*blocks, wires=()):
    check = check_ground_warnings(build_graph(MapModel(content(*blocks, FLOOR, BOTH_ENDS, CUE, wires=wires))))
    assert check.status == "pass"
    return [warning.path for warning in check.warnings]


def piece(kind, **p):
    return block("it", "piece", *BESIDE_THE_FLOOR, kind=kind, **p)


@pytest.mark.parametrize(
    ("make", "port"),
    [
        (lambda **p: piece("breakable", **p), "break"),
        (lambda **p: piece("crumble", **p), "break"),
        (lambda **p: block("it", "prop", at=(0, 0), **p), "break"),
        (lambda **p: block("it", "phase", *BESIDE_THE_FLOOR, **p), "toggle"),
    ],
)
def test_ground_that_a_cue_takes_away_must_warn(make, port):
    wires = [("cue.go", f"it.{port}")]
    assert warnings(make(warn="0.5s"), wires=wires) == ["/blocks/1/p/warn"]
    assert warnings(make(warn="0.6s"), wires=wires) == []


def test_a_piece_gives_no_warning_unless_it_is_asked_to():
    assert warnings(piece("breakable"), wires=[("cue.go", "it.break")]) == ["/blocks/1/p/warn"]


def test_ground_that_only_blows_break_or_that_nobody_reaches_need_not_warn():
    assert warnings(piece("breakable")) == []
    high = block("it", "piece", 0, 10, 3, 11, kind="breakable")
    assert warnings(high, wires=[("cue.go", "it.break")]) == []


def test_an_event_that_players_see_coming_is_a_warning():
    wires = [("quake.started", "it.break")]
    assert warnings(piece("breakable"), block("quake", "event", at="9s", text="Quake!"), wires=wires) == []
    assert warnings(piece("breakable"), block("quake", "event", at="9s"), wires=wires) != []
    hasty = block("quake", "event", at="9s", text="Quake!", warn="0.2s")
    assert warnings(piece("breakable"), hasty, wires=wires) != []
    announced = block("quake", "event", at="9s", text="Quake!")
    assert warnings(piece("breakable"), announced, wires=[*wires, ("cue.go", "it.break")]) != []


def test_crumbling_ground_counts_at_its_quickest():
    assert warnings(piece("crumble", after={"expr": "1s - time / 100", "else": "1s"})) == [
        "/blocks/1/p/after"
    ]
    assert warnings(piece("crumble", after={"expr": "1s - time / 1000", "else": "1s"})) == []


@pytest.mark.parametrize(
    "make",
    [
        lambda **p: block("it", "door", *BESIDE_THE_FLOOR, by=(3, 0), **p),
        lambda **p: piece("pivot", pivot=(10, -0.2), turn="-90deg", **p),
    ],
)
def test_a_trapdoor_must_not_snap_away(make):
    wires = [("cue.on", "it.open")]
    cellar = solid("cellar", 9, -3.5, 16, -2.8)
    assert warnings(make(time="0.5s"), wires=wires) == ["/blocks/1/p/time"]
    assert warnings(make(time="0.6s"), wires=wires) == []
    assert warnings(make(time="0.5s"), cellar, wires=wires) == []
    assert warnings(make(time="0.1s"), cellar, wires=wires) != []
    lava = block("lava", "liquid", 9, -2.8, 16, -2, kind="lava")
    assert warnings(make(time="0.5s"), cellar, lava, wires=wires) != []


def test_an_upright_door_may_be_quick():
    assert warnings(block("it", "door", 0, 0, 0.5, 2.5, time="1t"), wires=[("cue.on", "it.open")]) == []


@pytest.mark.parametrize("warn", [0, 36])
def test_a_pulsed_piece_warns_for_as_long_as_it_says_and_then_breaks(warn):
    cue = block("cue", "timeline", cues=[{"at": "5t", "name": "go"}, {"at": "15t", "name": "go"}])
    source = content(piece("breakable", warn=f"{warn}t", respawn="1s"), cue, wires=[("cue.go", "it.break")])
    world = World(MapDefinition(source))
    seen = []
    for _ in range(120):
        world.step()
        seen.append((world.by_id["it"].present, world.by_id["it"].warning))
    whole = (True, False)
    assert seen == [whole] * 5 + [(True, True)] * warn + [(False, False)] * 60 + [whole] * (55 - warn)
