import random
from pathlib import Path

import pytest

from packs.engine.templates import find_templates
from packs.playtest.map_commands import ACTIONS, Director, steered_spawns
from packs.playtest.match import Match
from packs.playtest.playback import Playback
from packs.playtest.script import commands_by_tick, parse_script
from packs.playtest.signal_log import SignalLog
from packs.runtime.maps.state import MapState
from studio_cli.folder.workspace import open_workspace
from studio_cli.framework.context import Context
from tests.support.maps import BOTH_ENDS, FLOOR, block, content, doorway

MAPS = [
    *sorted((Path(__file__).parents[3] / "examples/maps").glob("*.json")),
    find_templates("map", None)["puzzle"],
]
LENGTH = 900


def state_of(match):
    return MapState(match.world, match.fighters, 3).words(), match.world.logic.signals()


def assert_any_order_gives_the_same_states(played, commands, bots):
    script = parse_script(commands, ACTIONS)
    director = Director(Match(played, seed=3, bots=bots, steered=steered_spawns(script)))
    expected = []
    for tick, due in commands_by_tick(script, LENGTH):
        director.run_to(tick)
        expected.append(state_of(director.match))
        for command in due:
            director.act(command)

    watched = []
    playback = Playback(
        played, script, seed=3, bots=bots, watch=lambda match: watched.append(match.world.tick)
    )
    ticks = [200, 1, 60, 61, 330, 120, *random.Random(1).sample(range(1, LENGTH), 25), LENGTH]
    for tick in ticks:
        assert state_of(playback.go_to(tick)) == expected[tick], tick
    assert watched == list(range(LENGTH + 1))


@pytest.mark.parametrize("file", MAPS, ids=lambda file: file.stem)
def test_a_match_with_bots_is_the_same_in_whatever_order_its_ticks_are_visited(file):
    played = open_workspace(Context(env={}), file).load(file).content

    assert_any_order_gives_the_same_states(played, "0.5s:input:1:left;2s:input:1:right+jump;9s:input:1:up", 3)


def test_going_back_undoes_what_a_script_has_pressed_and_set():
    plate = block("plate", "plate", at=(-4, 0))
    played = content(
        FLOOR, BOTH_ENDS, plate, *doorway(), *doorway("gate", 4), wires=[("plate.pressed", "door.open")]
    )

    commands = (
        "2.5s:press:plate;4s:set:gate.open:on;7.2s:release:plate;9s:set:match.score:2;11s:set:gate.toggle:on"
    )
    assert_any_order_gives_the_same_states(played, commands, 0)


def test_a_log_has_only_the_changes():
    log = SignalLog()
    for tick, (door, count) in enumerate([(0, 2), (0, 2), (1, 2), (0, 3)]):
        log.note(tick, {"door": door, "count": count})

    assert log.between(0, 3) == [(0, "count", 2), (2, "door", 1), (3, "door", 0), (3, "count", 3)]
    assert log.between(1, 2) == [(2, "door", 1)]
