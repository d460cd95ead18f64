"""Posing, placing and recolouring on the stage, with the mouse and the keyboard."""

from math import dist

from playwright.sync_api import expect

from tests.support.stage import template
from tests.support.studio import ok

# In mm. Angles are written in whole degrees.
NEAR = 20


def test_a_joint_is_taken_from_nearby_and_a_miss_is_explained(stage):
    taunt = template("taunt")
    taunt["blocks"] = [{"id": "kind", "type": "perf.kind", "p": {"length": "2s"}}]
    stage.open(taunt)
    untouched = stage.text()
    x, y = stage.on_stage(stage.bone("shinR")[1])
    stage.drag((x + 40, y), (x + 40, y - 10))
    expect(stage.page.locator("#toasts")).to_contain_text("missed the joints")
    assert stage.text() == untouched
    x, y = stage.on_stage(stage.bone("shinR")[1])
    stage.drag((x + 18, y), (x + 60, y - 50))
    assert "shinR" in stage.p("pose")["keys"][0]["value"]["joints"]


def test_a_taunt_is_made_by_posing(stage):
    taunt = template("taunt")
    taunt["blocks"] = [{"id": "kind", "type": "perf.kind", "p": {"length": "2s"}}]
    stage.open(taunt)

    # The wrist takes the whole arm with it. The scene follows before anything is saved, and Escape takes it back.
    stage.seek(30)
    untouched = stage.text()
    wrist = stage.bone("forearmR")[1]
    stage.drag_point(wrist, (300, 1700), release=False)
    stage.editor.until(stage.page, "state.draft?.length")
    stage.settle()
    assert dist(stage.bone("forearmR")[1], (300, 1700)) < NEAR
    stage.press("Escape")
    stage.page.mouse.up()
    assert (stage.text(), stage.bone("forearmR")[1]) == (untouched, wrist)

    stage.drag_point(wrist, (300, 1700))
    (key,) = stage.p("pose")["keys"]
    assert (key["at"], list(key["value"]["joints"])) == ("0.5s", ["upperArmR", "forearmR"])
    assert dist(stage.bone("forearmR")[1], (300, 1700)) < NEAR

    # In a mirror, forward is to the left of the screen. The same key is updated.
    stage.press("x")
    foot = stage.bone("shinR")[1]
    x, y = stage.on_stage(foot)
    stage.drag((x, y), (x - 50, y - 50))
    (key,) = stage.p("pose")["keys"]
    assert int(key["value"]["joints"]["thighR"].removesuffix("deg")) > 45
    assert dist(stage.on_stage(stage.bone("shinR")[1]), (x - 50, y - 50)) < 4

    stage.seek(60)
    stage.choose("p", "cheer")
    stage.seek(108)
    stage.choose("p", "rest")

    # A key between two others keeps the rest of the pose. One gesture is one step of undo.
    stage.seek(84)
    before = stage.text()
    far_wrist = stage.bone("forearmL")[1]
    hips = stage.bone("hips")[0]
    stage.drag_point(hips, (hips[0], hips[1] + 200))
    assert stage.p("pose")["keys"][2]["value"]["lift"] == "0.2m"
    assert dist(stage.bone("forearmL")[1], (far_wrist[0], far_wrist[1] + 200)) < NEAR
    stage.press("Control+z")
    assert stage.text() == before

    stage.choose("a", "perf.words")
    assert stage.p("words")["at"] == "1.4s"
    assert [key["at"] for key in stage.p("pose")["keys"]] == ["0.5s", "1s", "1.8s"]
    stage.press("Delete")
    stage.validate()
    ok("gate", stage.editor.folder / stage.file)


def test_a_film_s_actors_and_props_go_where_they_are_dragged(stage):
    film = template("film")
    film["blocks"][2]["p"]["x"] = "120cm"
    film["blocks"] += [
        {"id": "box", "type": "film.prop", "p": {"model": "builtin:crate", "on": "victim", "offset": ["60cm", "0m"]}},
        {"id": "brace", "type": "film.take", "p": {"actor": "victim", "mirror": True, "speed": 2, "keys": [
            {"at": "1s", "value": {"pose": "builtin:point"}},
        ]}},
    ]  # fmt: skip
    stage.open(film)
    stage.seek(18)

    # The victim faces left, and its motion swaps left and right and runs twice as fast.
    start, end = stage.bone("thighR", "victim")
    thigh = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    stage.click(stage.on_stage(thigh))
    assert stage.read("state.selection") == ["victim"]
    stage.drag_point(stage.bone("forearmR", "victim")[1], (900, 1750))
    assert dist(stage.bone("forearmR", "victim")[1], (900, 1750)) < NEAR
    assert [key["at"] for key in stage.p("brace")["keys"]] == ["0.6s", "1s"]

    stage.drag_point(thigh, (thigh[0] + 300, thigh[1]))
    assert stage.p("victim")["x"] == "150cm"

    # The crate's offset is measured along the victim's chest, which leans.
    anchor = "shown.anchors.find(({block}) => block === 'box').point"
    x, y = stage.read(anchor)
    stage.drag_point((x - 100, y + 100), (x - 300, y + 200))
    assert dist(stage.read(anchor), (x - 200, y + 100)) < NEAR
    assert stage.p("box")["offset"][0].endswith("cm")
    stage.validate()


def test_a_skin_is_recoloured_and_shows_it_at_once(stage, page):
    stage.open(template("skin"))
    page.get_by_role("combobox", name="Show").select_option("running")
    stage.settle()
    assert stage.pixels_like("#2ec4b6") > 500

    x, y = stage.read("[shown.originX, 950]")
    stage.click(stage.on_stage((x, y)))
    assert stage.read("state.selection") == ["base"]

    untouched = stage.text()
    stage.try_a_colour(page.get_by_label("Colour #2ec4b6"))
    tried = page.get_by_label("Colour #2ec4b6").input_value()
    assert (stage.pixels_like("#2ec4b6"), stage.text()) == (0, untouched)
    assert stage.pixels_like(tried) > 500
    page.keyboard.press("Enter")
    stage.editor.until(page, f"state.doc.source.blocks[1].p.layers[0].colour === '{tried}'")
    assert stage.p("base")["layers"][0]["colour"] == tried

    stage.click(stage.on_track("socks", 60))
    stage.try_a_colour(page.get_by_label("Pick Colour"))
    assert stage.read("state.draft[0].block") == "socks"
    page.keyboard.press("Escape")
    stage.editor.until(page, "!state.draft?.length")
    assert stage.p("socks")["colour"] == "#ff9f1c"
    page.keyboard.press("Escape")
    stage.click(stage.on_track("socks", 30))
    page.locator('[data-field="colour"]').click(click_count=3)
    page.keyboard.type("#8000ff")
    stage.press("Enter")
    assert stage.p("socks")["colour"] == "#8000ff"
    assert stage.pixels_like("#8000ff") > 50
    stage.validate()
