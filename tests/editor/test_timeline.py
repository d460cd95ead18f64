"""Retiming on the timeline, with the mouse and the keyboard."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.stage import template


def slow_film():
    film = template("film")
    film["blocks"][0]["p"]["slow"] = [{"at": "1s", "duration": "0.5s", "speed": 0.5}]
    return film


def times(stage, block_id):
    return [key["at"] for key in stage.p(block_id)["keys"]]


def test_a_film_is_retimed(stage):
    film = slow_film()
    film["blocks"][3]["p"]["at"] = "900ms"
    stage.open(film)

    # What is tied to a mark goes with it, even if it is selected too. Units stay.
    stage.click(stage.on_track("bang", 70))
    stage.page.keyboard.down("Shift")
    stage.click(stage.on_track("shot", 54))
    stage.page.keyboard.up("Shift")
    assert stage.read("state.selection") == ["bang", "shot"]
    stage.drag_time("shot", 54, 66)
    assert stage.p("shot")["at"] == "1100ms"
    assert stage.p("bang") == {"after": "shot", "sound": "builtin:gunshot"}

    # A drag changes the offset from the mark, and stops at it.
    stage.press("Escape")
    stage.drag_time("bang", 80, 92)
    assert (stage.p("bang")["after"], stage.p("bang")["at"]) == ("shot", "0.2s")
    stage.drag_time("bang", 90, 20)
    assert stage.p("bang")["at"] == "0s"

    # An edge snaps to the playhead.
    stage.seek(120)
    stage.drag_time("bang", 96, 119)
    stage.drag_time("bang", 66, 72)
    assert (stage.p("bang")["at"], stage.p("bang")["duration"]) == ("0.1s", "0.8s")

    stage.drag_time("clock", 75, 81)
    stage.drag_time("clock", 150, 156)
    assert stage.p("clock") == {"length": "2.6s", "slow": [{"at": "1.1s", "duration": "0.5s", "speed": 0.5}]}

    # Trimming a clip's start keeps the rest of it where it was.
    stage.drag_time("fall", 66, 78)
    assert (stage.p("fall")["at"], stage.p("fall")["from"]) == ("0.2s", "0.2s")

    # Quick key presses add up.
    stage.press("Shift+ArrowRight", "ArrowLeft", "ArrowLeft", "ArrowLeft")
    assert stage.p("fall")["at"] == "0.25s"
    stage.seek(30)
    stage.press("m")
    assert stage.p("mark") == {"at": "0.5s"}
    stage.validate()


def test_keys_are_added_dragged_eased_and_deleted(stage, page):
    text = json.dumps(template("taunt"), indent=1).replace('"at": "1.2s",', '"at": "1.2s", // the strain')
    stage.open(text)

    page.mouse.dblclick(*stage.on_track("flex", 54))
    stage.settle()
    assert times(stage, "flex") == ["0.3s", "0.6s", "0.9s", "1.2s", "1.9s", "2.5s"]
    assert '"at": "1.2s", // the strain' in stage.text()
    stage.choose("e", "step")
    assert stage.p("flex")["keys"][2]["ease"] == "step"

    # A box picks two keys, which move together and stop short of the next.
    stage.drag(stage.on_track("kind", 45), stage.on_track("flex", 80))
    stage.drag_time("flex", 54, 130)
    assert times(stage, "flex")[2:5] == ["1.58s", "1.88s", "1.9s"]
    stage.press("Delete")
    assert times(stage, "flex") == ["0.3s", "0.6s", "1.9s", "2.5s"]

    stage.press("ArrowDown", "Home", ">", "Shift+ArrowRight", "End", "i")
    assert stage.p("face")["keys"][1:] == [{"at": "0.6s", "value": "smug"}, {"at": "2.5s", "value": "smug"}]
    stage.validate()


def test_a_film_plays_in_screen_time_and_the_timeline_is_in_story_time(stage, page):
    stage.open(slow_film())
    stage.seek(120)
    expect(page.get_by_role("timer")).to_have_text("2.00 sof 2.50 son screen 2.50 s")
    stage.press(",", ",", ".")
    assert stage.read("shown.tick") == 119

    stage.press("l", "Home")
    began = page.evaluate("performance.now()")
    page.locator(".stage-view").hover()
    page.keyboard.press("Space")
    stage.editor.until(page, "state.tick === 150")
    assert page.evaluate("performance.now()") - began >= 3000

    scale = stage.read("pixelsPerTick()")
    stage.press("+")
    assert stage.read("pixelsPerTick()") == pytest.approx(1.5 * scale)

    expect(page.locator("[data-off]")).to_have_attribute("data-track", "stars")
    page.get_by_role("combobox", name="Gore").select_option("low")
    expect(page.locator("[data-off]")).to_have_attribute("data-track", "blood")


def test_a_moved_value_keeps_its_form(stage):
    stage.open(template("taunt"))
    cases = [
        ("250ms", "350ms"),
        ("3t", "9t"),
        ({"gore": {"low": "1s", "medium": "2s"}}, {"gore": {"low": "1.1s", "medium": "2.1s"}}),
    ]
    formulas = {
        "time * 2": "time * 2 + 0.1s",
        "time + 200ms": "time + 300ms",
        "time - 0.1s": "time",
        "time - 0.3s": "time - 0.2s",
        "time * -1s": "time * -1s + 0.1s",
        "max(time, 1s + 1s)": "max(time, 1s + 1s) + 0.1s",
        "time > 1s ? 0s : 1s + 1s": "(time > 1s ? 0s : 1s + 1s) + 0.1s",
    }
    cases += [({"expr": old, "else": "1s"}, {"expr": new, "else": "1.1s"}) for old, new in formulas.items()]
    for before, after in cases:
        assert (
            stage.read(f"(await import('/timeline/values.js')).shifted({json.dumps(before)}, 6, 'time')")
            == after
        )
