"""Playing and watching a map, with the keyboard and the mouse."""

import gc
import weakref

import pytest
from playwright.sync_api import expect

from studio_cli.editor import live_runs
from tests.support.editor import repeat
from tests.support.maps import BOTH_ENDS, FLOOR, arena, block, doorway, node
from tests.support.playing import SteppedGame

PLATES = block("plate", "plate", at=(-3, 0), width=6, hold="3s"), block("far", "plate", at=(4, 0), hold="3s")
WIRES = ("plate.pressed", "door.open"), ("far.pressed", "door.open")
VAULT = arena(FLOOR, BOTH_ENDS, *PLATES, *doorway(), wires=WIRES)


def open_game(canvas, document):
    canvas.open(document)
    return SteppedGame(canvas.editor, canvas.page)


def test_one_key_plays_and_escape_goes_back_to_editing(editor, page, canvas):
    game = open_game(canvas, VAULT)
    saved = (editor.folder / "arena.json").read_bytes()
    canvas.click(-9.5, -0.5)
    game.start()
    assert game.read("[x, run.match.bots]") == [-8, 3]

    page.keyboard.down("d")
    expect(page.locator("kbd[data-down]")).to_have_text("→")
    game.until("x > -5 && state.signals['door.open'] === 1 && state.nodeStates.door === 1")
    page.keyboard.up("d")
    page.keyboard.press("Space")
    game.until("y > 2.5")
    for editing_key in "ArrowUp", "Delete":
        page.keyboard.press(editing_key)
    assert game.read("state.history.changes['plate.pressed'][0][1]") == 1

    page.keyboard.press("Escape")
    expect(page.get_by_role("application", name="Map")).to_be_focused()
    canvas.settle()
    assert game.read("[state.mode, state.tick, state.selection]") == ["edit", 0, ["floor"]]
    assert (editor.folder / "arena.json").read_bytes() == saved


def test_pause_restart_and_the_number_of_bots(editor, page, canvas):
    game = open_game(canvas, VAULT)
    game.start().hold("ArrowLeft", until="!run.player.alive")
    page.keyboard.press("p")
    expect(page.locator(".play-message")).to_contain_text("Paused")
    expect(page.locator("#panel-play-tools")).to_contain_text("1 death")
    game.let_time_pass(4)
    paused_at = game.read("state.tick")
    game.let_time_pass(12)
    assert game.read("state.tick") == paused_at

    editor.save(arena(FLOOR, block("spawns", "spawns", points=[(-2, 0), (2, 0)])))
    game.until("state.doc.source.blocks.length === 3")
    page.keyboard.press("p")
    game.until("run.player.alive")
    expect(page.locator(".play-message")).to_contain_text("The map has changed")
    page.keyboard.press("r")
    game.until("x === -2 && run.player.deaths === 0")

    page.get_by_label("Bots").locator("visible=true").select_option("0")
    game.until("run.match?.bots === 0")
    page.get_by_label("Your spawn").select_option("1")
    game.until("x === 2")
    page.get_by_label("Seed").fill("7")
    page.keyboard.press("Enter")
    game.until("run.match?.seed === 7")
    game.hold("ArrowRight", until="x > 2.2")


def test_losing_the_focus_pauses_and_lets_go_of_the_keys(page, canvas):
    game = open_game(canvas, VAULT)
    game.start()
    page.keyboard.down("ArrowRight")
    game.until("x > -8")
    page.get_by_role("heading", level=1).click()
    page.keyboard.up("ArrowRight")
    expect(page.locator(".play-message")).to_contain_text("Paused")

    page.get_by_role("application", name="Game").click()
    game.wait(35)
    stopped_at = game.read("x")
    game.wait(10)
    assert game.read("x") == stopped_at < 9


def test_a_key_is_played_with_no_wait_for_the_next_frame_and_gains_no_time(page, canvas):
    game = open_game(canvas, VAULT).start()
    game.wait(4)
    tick, time = game.read("[state.tick, time.ticks]")

    page.keyboard.down("ArrowRight")
    page.keyboard.press("Space")
    game.until("true")
    assert game.read("[state.tick, x > -8]") == [tick + 1, True]
    game.let_time_pass(8)
    assert game.read("state.tick") - tick == game.read("time.ticks") - time


def test_closing_the_tab_ends_the_run(page, canvas):
    game = open_game(canvas, VAULT)
    game.start()
    runs = weakref.WeakSet(each for each in gc.get_objects() if type(each) is live_runs._Run)
    assert runs

    page.close()
    repeat(gc.collect, until=lambda: not runs)


def test_a_run_is_scrubbed_and_kept_as_a_scenario_that_passes(editor, page, canvas):
    game = open_game(canvas, VAULT)
    page.get_by_role("button", name="Play", exact=True).click()
    page.get_by_label("Bots").locator("visible=true").select_option("0")
    game.until("run.match?.bots === 0 && run.player")
    game.hold("ArrowRight", until="x > 1")
    game.wait(10)
    seen = game.read("state.history.changes.door[0]")
    page.keyboard.press("Escape")

    page.get_by_label("Match").select_option("Your last run")
    page.get_by_role("slider", name="Time").press("End")
    game.until("state.history.changes.door?.length")
    assert game.read("state.history.changes.door[0]") == seen

    page.get_by_role("button", name="Keep run").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("door.opened is true")
    page.keyboard.type("the plate opens the door")
    dialog.get_by_label("fighter.0.y").uncheck()
    dialog.get_by_role("button", name="Keep").click()
    game.until("state.gate.checks.some(({summary}) => summary === '1 of 1 scenarios passed.')")
    (scenario,) = editor.read()["tests"]
    assert scenario["name"] == "the plate opens the door"
    expected = {expectation["get"] for expectation in scenario["expect"]}
    assert expected >= {"plate.pressed", "door.opened", "fighter.0.x", "fighter.0.deaths"}
    assert "fighter.0.y" not in expected

    page.keyboard.press("Control+z")
    editor.settle(page)
    assert "tests" not in editor.read()


def test_the_gates_replays_and_a_failed_scenario_play_from_the_findings(page, canvas):
    wrong = {
        "name": "it stays shut",
        "commands": "0.1s:press:plate",
        "expect": [{"at": "1s", "get": "door.open", "equals": False}],
    }
    game = open_game(canvas, {**VAULT, "tests": [wrong]})
    game.until("state.gate.status === 'failed'")

    page.get_by_role("button", name="Spawn 1 to 0").click()
    game.until("state.history.changes['far.pressed']")
    assert game.read("state.view.bots") == 0

    page.get_by_role("button", name="Watch this scenario").click()
    game.until("state.tick === 90 && state.history.changes['plate.pressed']?.[0][0] === 7")
    expect(page.get_by_label("Match")).to_have_value("scenario-0")

    page.get_by_label("Match").select_option("Bots")
    assert game.read("[state.tick, state.view.bots, state.view.commands]") == [0, 4, ""]


def test_the_whole_match_is_scrubbed_both_ways(page, canvas):
    late = {
        "id": "cues",
        "type": "map.timeline",
        "p": {"cues": [{"name": "late", "at": "170s", "for": "20s"}]},
    }
    game = open_game(canvas, arena(FLOOR, BOTH_ENDS, late, *doorway(), wires=[("cues.late", "door.open")]))
    page.get_by_label("Bots").select_option("0")
    shut = canvas.colour_at(0.25, 0.5)
    slider = page.get_by_role("slider", name="Time")

    slider.press("End")
    canvas.settle()
    expect(page.locator("output.stopwatch")).to_have_text("3:00.00")
    assert canvas.colour_at(0.25, 0.5) != shut
    game.until("state.history.changes['cues.late']?.[0][0] === 170 * 60")

    slider.click()
    canvas.settle()
    middle = game.read("state.tick")
    assert middle == pytest.approx(90 * 60, abs=60)
    assert game.read("state.signals['door.open']") == 0
    canvas.press(",", ",", ">")
    assert game.read("state.tick") == middle + 58
    page.keyboard.press("k")
    game.wait(5)


def test_the_history_follows_an_edit(page, canvas):
    beat = node("beat", "tick", every="1s")
    game = open_game(
        canvas, arena(FLOOR, BOTH_ENDS, *doorway(), nodes=[beat], wires=[("beat.out", "door.toggle")])
    )
    canvas.press(">", ">")
    game.until("state.history.until >= 120")
    assert game.read("[state.history.changes.door, state.nodeStates.door]") == [[[61, 1]], 1]

    page.get_by_role("tab", name="Blocks").click()
    page.locator("#outline-beat").click()
    page.locator('[data-field="every"]').fill("0.75s")
    page.keyboard.press("Enter")
    game.until("state.history.changes.door?.length === 2")
    assert game.read("[state.history.changes.door, state.nodeStates.door]") == [[[46, 1], [91, 0]], 0]
