"""Selecting, moving and reshaping on the map's canvas, with the mouse and the keyboard."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.arenas import arena, block, formula, light, node

LEDGE = block("ledge", "map.solid", x0="-4m", y0="2m", x1="-1m", y1="3m")
WALL = block("wall", "map.solid", x0="2m", y0="0m", x1="3m", y1="4.2m")
HILL = block("hill", "map.terrain", kind="polygon", points=[["-3m", "2m"], ["3m", "2m"], ["0m", "500cm"]])


def edges(editor, block_id):
    return [editor.block(block_id)["p"][edge] for edge in ("x0", "y0", "x1", "y1")]


def test_blocks_are_selected_by_click_shift_marquee_and_alt(canvas):
    plate = block("plate", "map.plate", at=["-2.5m", "2.4m"])
    view = block(
        "view", "map.camrule", kind="follow", within={"x0": "5m", "y0": "4m", "x1": "9m", "y1": "8m"}
    )
    canvas.open(arena(plate, LEDGE, WALL, view, block("rain", "map.weather", kind="fog", density="100%")))
    canvas.click(-3.7, 2.5)
    assert canvas.selection == ["ledge"]
    canvas.click(2.5, 2, holding="Shift")
    canvas.click(-3.7, 2.5, holding="Shift")
    assert canvas.selection == ["wall"]
    canvas.click(7, 6)
    assert canvas.selection == []
    canvas.click(5, 6)
    assert canvas.selection == ["view"]
    canvas.click(-2.5, 2.45)
    assert canvas.selection == ["plate"]
    canvas.click(-2.5, 2.45, holding="Alt")
    assert canvas.selection == ["ledge"]
    canvas.drag((-5, 6), (2.2, 1.5))
    assert canvas.selection == ["plate", "ledge", "wall"]
    canvas.press("Control+a")
    assert canvas.selection == ["floor", "spawns", "plate", "ledge", "wall", "view"]


def test_a_drag_is_drawn_at_once_and_is_one_edit_that_escape_cancels(canvas, editor, page):
    canvas.open(arena(LEDGE, WALL))
    before = editor.read()
    ground = canvas.colour_at(-2.3, 2.3)
    canvas.drag((-5, 6), (2.2, 1.5))
    canvas.start_drag((-2.5, 2.5), (-0.4, 5.55))
    canvas.settle()
    expect(page.locator(".map-readout")).to_have_text("-2, 5 m")
    assert canvas.colour_at(-2.3, 2.3) != ground
    assert canvas.colour_at(-0.3, 5.3, layer=1)[3] == 255
    page.keyboard.press("Escape")
    page.mouse.up()
    canvas.settle()
    assert (editor.read(), canvas.colour_at(-2.3, 2.3)) == (before, ground)
    assert canvas.selection == ["ledge", "wall"]

    canvas.drag((-2.5, 2.5), (-0.4, 5.55))
    assert edges(editor, "ledge") == ["-2m", "5m", "1m", "6m"]
    assert edges(editor, "wall") == ["4m", "3m", "5m", "7.2m"]
    canvas.press("Control+z")
    assert editor.read() == before


def test_edges_snap_to_a_neighbour_before_the_grid_and_not_at_all_with_ctrl(canvas, editor, page):
    canvas.open(arena(LEDGE, WALL))
    canvas.drag((-2.5, 2.5), (-2.5, 3.68))
    assert edges(editor, "ledge") == ["-4m", "3.2m", "-1m", "4.2m"]
    page.keyboard.down("Control")
    canvas.drag((-2.5, 3.5), (-2.13, 3.5))
    assert float(edges(editor, "ledge")[0][:-1]) == pytest.approx(-3.63, abs=0.04)


def test_handles_resize_within_the_profiles_bounds(canvas, editor, page):
    crate = block("crate", "map.prop", at=["4m", "3m"], width="2m", height="2m")
    saw = block("saw", "map.saw", at=["0m", "6m"])
    canvas.open(arena(LEDGE, crate, saw))
    canvas.click(-2.5, 2.5)
    canvas.start_drag((-0.9, 3.1), (0.6, 4.1))
    expect(page.locator(".map-readout")).to_have_text("4.5 × 2 m")
    page.mouse.up()
    canvas.drag((-4.1, 3), (8, 3))
    assert edges(editor, "ledge") == ["0.45m", "2m", "0.5m", "4m"]
    canvas.click(4, 4)
    canvas.drag((5.1, 4), (6.1, 4))
    assert editor.block("crate")["p"] == {"at": ["4.5m", "3m"], "width": "3m", "height": "2m"}
    canvas.click(-0.3, 6.2)
    canvas.drag((0.6, 6), (-0.02, 6))
    assert (
        editor.block("saw")["p"]["radius"]
        == editor.call("profile")["blocks"]["map.saw"]["params"][1]["written"]["min"]
    )


def test_quick_nudges_add_up_and_keep_units_and_comments(canvas, editor):
    ledge = block("ledge", "map.solid", x0="-400cm", y0="2.0 m", x1="-1000mm", y1="3m")
    canvas.open(json.dumps(arena(ledge), indent=1).replace('"-400cm",', '"-400cm", // by the wall'))
    canvas.click(-2.5, 2.5)
    canvas.press("ArrowRight", "ArrowRight", "ArrowRight", "Shift+ArrowLeft")
    assert edges(editor, "ledge") == ["-255cm", "2.0 m", "450mm", "3m"]
    assert "// by the wall" in (editor.folder / "arena.json").read_text(encoding="utf-8")


def test_formulas_and_shared_points_are_never_flattened(canvas, editor, page):
    radius = formula("1m + alive * 0.1m", "1m")
    shapes = block("shapes", "shape.lib", shapes=[{"name": "peak", "points": HILL["p"]["points"]}])
    peak = block("peak", "map.terrain", kind="polygon", points={"use": "shapes.peak"})
    canvas.open(arena(light(at=["-7m", "6m"], radius=radius), shapes, peak))
    canvas.drag((-7.3, 6.3), (-6.3, 6.3))
    canvas.drag((-5, 6), (-4, 6))
    expect(page.get_by_text("lamp.radius is a formula").first).to_be_visible()
    assert editor.block("lamp")["p"] == {"kind": "light", "at": ["-6m", "6m"], "radius": radius}
    canvas.drag((0, 3), (2, 3))
    canvas.press("r")
    expect(page.locator(".toast")).to_contain_text("peak.points comes from shapes.peak")
    assert editor.block("peak")["p"]["points"] == {"use": "shapes.peak", "at": ["2m", "0m"]}


def test_points_are_dragged_added_and_removed(canvas, editor):
    lift = block("lift", "map.mover", at=["6m", "3m"], height="1m", path=[["0m", "3m"]])
    text = json.dumps(arena(HILL, lift, light(at=["8m", "3m"], radius="0.5m", on="lift")))
    canvas.open(text.replace('"path": [', '"path": [\n// To the roof.\n'))
    canvas.click(0, 3)
    canvas.drag((0, 5), (-1, 6))
    canvas.drag((0, 2), (0, 1))
    canvas.click(3, 2, button="right")
    canvas.click(0, 1, button="right")
    assert editor.block("hill")["p"]["points"] == [["-3m", "2m"], ["0m", "1m"], ["-1m", "600cm"]]
    canvas.click(5, 3.5)
    canvas.drag((6, 6.5), (6, 7.5))
    canvas.click(7, 7.5)
    assert editor.block("lift")["p"]["path"] == [["0m", "4m"], ["1m", "4m"]]
    assert "// To the roof." in (editor.folder / "arena.json").read_text(encoding="utf-8")
    canvas.press("ArrowDown")
    assert editor.block("lamp")["p"]["at"] == ["8m", "2.5m"]
    canvas.drag((-6, 1), (-5, 1))
    assert editor.block("spawns")["p"]["points"] == [["-5m", "0m"], ["6m", "0m"]]


def test_blocks_turn_by_a_handle_or_by_quarters(canvas, editor):
    laser = block("laser", "map.laser", **{"from": ["3m", "2m"], "to": ["7m", "2m"]})
    wheel = block("wheel", "map.rotor", x0="-2m", y0="5m", x1="2m", y1="6m", speed="20deg/s")
    canvas.open(arena(LEDGE, laser, wheel))
    canvas.click(-2.5, 2.5)
    canvas.press("r")
    assert edges(editor, "ledge") == ["-3m", "1m", "-2m", "4m"]
    canvas.click(4, 2)
    canvas.drag((5, 2.67), (3, 2.05))
    assert editor.block("laser")["p"] == {"from": ["5m", "0m"], "to": ["5m", "4m"]}
    canvas.click(-1, 5.5)
    canvas.drag((0, 6.67), (2, 7.5))
    assert editor.block("wheel")["p"] == wheel["p"] | {"angle": "-45deg"}


def test_order_changes_which_block_is_seen(canvas, editor):
    def panel(block_id, colour):
        return block(block_id, "map.art", kind="shape", colour=colour, points=HILL["p"]["points"])

    canvas.open(arena(panel("red", "#ff0000"), panel("green", "#00ff00"), WALL))
    canvas.click(0, 3)
    canvas.press("[")
    assert [each["id"] for each in editor.read()["blocks"]].index("green") < 4
    assert canvas.colour_at(0, 3)[:3] == [255, 0, 0]
    canvas.press("]")
    assert canvas.colour_at(0, 3)[:3] == [0, 255, 0]


def test_the_view_pans_zooms_and_fits_and_changes_no_byte(canvas, editor, page):
    canvas.open(arena(LEDGE))
    before = (editor.folder / "arena.json").read_bytes()
    x, y = fitted = canvas.pixel(-2.5, 2.5)
    width = canvas.pixel(0, 0)[0] - x
    page.mouse.move(x, y)
    canvas.turn_wheel(0, -400)
    assert canvas.pixel(-2.5, 2.5) == pytest.approx(fitted, abs=1.5)
    assert canvas.pixel(0, 0)[0] - x == pytest.approx(2 * width, abs=1.5)
    page.keyboard.down("Space")
    page.mouse.down()
    page.mouse.move(x + 50, y + 20, steps=2)
    page.mouse.up()
    page.keyboard.up("Space")
    # After this long, a scroll may come from another device.
    page.wait_for_timeout(400)
    canvas.turn_wheel(10, 30)
    assert canvas.pixel(-2.5, 2.5) == pytest.approx([x + 40, y - 10], abs=1.5)
    canvas.press("0")
    assert canvas.pixel(-2.5, 2.5) == pytest.approx(fitted)
    assert (editor.folder / "arena.json").read_bytes() == before


def test_a_finding_is_marked_on_its_spawn_until_a_drag_mends_it(canvas, editor, page):
    document = arena()
    document["blocks"][2]["p"]["points"][1] = ["6m", "2m"]
    canvas.open(document)
    editor.until(page, "state.gate.status === 'failed'")
    canvas.hover(6, 3)
    expect(page.locator(".map-status")).to_contain_text("spawns[1]")

    def red_pixels(x):
        canvas.settle()
        return sum(canvas.colour_at(x, y / 10, layer=1) == [255, 77, 87, 255] for y in range(50))

    assert red_pixels(6) > 0
    assert red_pixels(-6) == 0
    canvas.drag((6, 3), (6, 1))
    editor.until(page, "state.gate.status === 'passed'")
    assert red_pixels(6) == 0


def test_a_late_door_says_why_it_is_shut_and_opens_at_its_time(canvas, page):
    late = block("late", "map.door", x0="-2m", y0="3m", x1="-1m", y1="5m")
    timer = node("wait", "timer", duration="90s", autostart=True)
    flip = block("flip", "map.door", x0="2m", y0="3m", x1="3m", y1="5m")
    wires = ["wait.finished>late.open", "beat.out>flip.toggle"]
    canvas.open(arena(late, flip, nodes=[timer, node("beat", "tick", every="5s")], wires=wires))
    canvas.click(-1.5, 4)
    expect(page.locator(".map-signals")).to_have_text("wait.finished → late.open is off at 0s")
    shut = canvas.colour_at(-1.5, 3.6)
    page.evaluate("import('/core/store.js').then((store) => store.update({tick: 92 * 60}))")
    expect(page.locator(".map-signals")).to_have_text("wait.finished → late.open is on at 92s")
    canvas.settle()
    assert canvas.colour_at(-1.5, 3.6) != shut
    assert canvas.colour_at(-1.5, 5.6) == pytest.approx(shut, abs=12)
    canvas.click(2.5, 4)
    expect(page.locator(".map-signals")).to_contain_text("beat.out → flip.toggle last pulsed at 90")
