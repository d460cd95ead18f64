"""The server's side of play: a run is the real runtime's, and what is kept of it passes the gate."""

import gc

import pytest

from packs.gate.scenarios import check_scenarios
from packs.playtest.map_commands import MapScenarioHost
from tests.support.documents import built_of
from tests.support.editor import Refused
from tests.support.maps import BOTH_ENDS, FLOOR, arena, block, doorway, spawns
from tests.support.studio import ok

FILE = "arena.json"
# Only the bot's side has a plate, so the player gets through the door only with a bot there.
OPENED_BY_A_BOT = arena(
    FLOOR,
    BOTH_ENDS,
    *doorway(),
    block("plate", "plate", at=(5, 0), width=9),
    wires=[("plate.pressed", "door.open")],
)


def play(editor, buttons, **switches):
    """Play a run, and return its last frame and all that the page keeps of it."""
    switches = {"bots": 0, "seed": 0} | switches
    editor.call("run-start", file=FILE, **switches)
    for start in range(0, len(buttons), 60):
        frame = editor.call("run-advance", buttons=buttons[start : start + 60], cam="follow")
    return frame, editor.call("run-end") | switches


def keep(editor, run):
    """Draft a scenario, and check that it compiles and passes."""
    draft = editor.call("scenario-draft", file=FILE, **run)
    scenario = {"name": "kept", "commands": draft["commands"], "expect": draft["expect"]}
    built = built_of({**editor.read(), "tests": [scenario]})
    assert list(check_scenarios(MapScenarioHost(built.content), built.scenarios).findings) == []
    return draft


def test_a_run_goes_as_studio_play_has_it(editor):
    editor.save(OPENED_BY_A_BOT)
    frame, run = play(editor, ["right"] * 100 + ["right+jump"] * 20, bots=3, seed=5)

    script = run["commands"].replace("121t:quit", "121t:get:fighter.0.x")
    (reading,) = ok("play", editor.folder / FILE, "--bots", "3", "--seed", "5", "--commands", script)[
        "values"
    ]
    assert reading["value"] == f"{frame['player']['head'][0]:g}m"


def test_bots_that_made_no_difference_are_left_out(editor):
    editor.save(arena(FLOOR, BOTH_ENDS))
    draft = keep(editor, play(editor, ["right"] * 60, bots=3, seed=2)[1])

    assert (draft["hasBots"], draft["cutBy"]) == (False, None)
    assert draft["commands"] == "0s:input:0:none;0.02s:input:0:right"
    assert draft["expect"][:2] == [
        {"at": "1.02s", "get": "fighter.0.x", "above": "-2.5m"},
        {"at": "1.02s", "get": "fighter.0.x", "below": "-1.5m"},
    ]


def test_a_bot_that_opened_the_door_is_kept_too(editor):
    editor.save(OPENED_BY_A_BOT)
    frame, run = play(editor, ["right"] * 120, bots=1)
    draft = keep(editor, run)

    assert frame["player"]["head"][0] > 1
    assert (draft["hasBots"], draft["cutBy"], draft["length"]) == (True, None, 121)


def test_a_run_that_a_scenario_cannot_repeat_is_cut_where_it_would_differ(editor):
    editor.save(OPENED_BY_A_BOT)
    # Three bots on two spawns cannot be scripted.
    draft = keep(editor, play(editor, ["right"] * 120, bots=3)[1])

    assert (draft["hasBots"], draft["cutBy"]) == (False, "difference")
    assert 70 < draft["length"] < 85


def test_a_run_with_more_buttons_than_a_script_holds_is_scrubbed_whole_and_kept_in_part(editor):
    editor.save(arena(FLOOR, BOTH_ENDS))
    _, run = play(editor, ["left", "right"] * 600)

    assert editor.call("scene", file=FILE, tick=1200, **run)["tick"] == 1200
    draft = keep(editor, run)
    assert draft["cutBy"] == "limit"
    assert 9_900 < len(draft["commands"]) <= 10_000


def test_a_run_is_not_kept_if_the_gate_has_no_steps_left_for_it(editor, monkeypatch):
    editor.save(arena(FLOOR, BOTH_ENDS))
    _, run = play(editor, ["right"] * 60)
    monkeypatch.setattr("packs.playtest.map_commands._STEPS_PER_TICK", 10**6)

    with pytest.raises(Refused) as refused:
        editor.call("scenario-draft", file=FILE, **run)
    assert refused.value.rules == ["scenario-too-long"]


def test_each_frame_puts_off_the_full_garbage_collection(editor):
    editor.save(arena(FLOOR, BOTH_ENDS))
    editor.call("run-start", file=FILE, bots=0)
    gc.collect()
    for _ in range(8):
        gc.collect(generation=1)
    editor.call("run-advance", buttons=["left"], cam="fit")

    assert gc.get_count()[2] < 8
    assert gc.isenabled()
    assert gc.get_freeze_count() == 0


def test_too_short_a_run_is_not_kept(editor):
    editor.save(arena(FLOOR, BOTH_ENDS))

    with pytest.raises(Refused, match="too short"):
        editor.call("scenario-draft", file=FILE, **play(editor, ["right"] * 5)[1])


def test_a_map_with_no_spawn_says_so(editor):
    editor.save(arena(FLOOR))

    with pytest.raises(Refused, match="no spawn to start from"):
        editor.call("run-start", file=FILE)


def test_a_spawn_in_the_air_is_played_with_no_bots(editor):
    editor.save(arena(spawns((0, 3))))

    started = editor.call("run-start", file=FILE, bots=3, spawn=7)
    assert (started["bots"], started["spawn"]) == (0, 0)


@pytest.mark.parametrize("buttons", [["fly"], [3], ["left"] * 61, "left"])
def test_wrong_buttons_are_refused_and_the_run_goes_on(editor, buttons):
    editor.save(arena(FLOOR, BOTH_ENDS))
    editor.call("run-start", file=FILE, bots=0)

    with pytest.raises(Refused) as refused:
        editor.call("run-advance", buttons=buttons, cam="fit")
    assert refused.value.rules in (["usage"], ["bad-script"])
    assert editor.call("run-advance", buttons=["left"], cam="fit")["tick"] == 2
