"""Adding to a map: the palette, the clipboard and the tile tools."""

import io
import shutil
from collections import Counter

import pytest
from PIL import Image
from playwright.sync_api import expect

from packs.engine.loading import builtin_profile
from tests.support.arenas import arena, block, formula, node, plate
from tests.support.editor import Refused
from tests.support.examples import EXAMPLES

COLOURS = [(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)]


def save_sheet(editor, name="sheet.png"):
    """Two rows of two plain tiles, each 32 pixels a side."""
    image = Image.new("RGB", (2, 2))
    image.putdata(COLOURS)
    file = io.BytesIO()
    image.resize((64, 64), Image.Resampling.NEAREST).save(file, "PNG")
    (editor.folder / name).parent.mkdir(exist_ok=True)
    (editor.folder / name).write_bytes(file.getvalue())


def ids(editor, name="arena.json"):
    return [each["id"] for each in editor.read(name)["blocks"]]


def test_a_block_is_placed_by_a_click_drawn_by_a_drag_or_dragged_from_the_palette(canvas, editor, page):
    canvas.open(arena())
    canvas.place("lift", -4.05, 2.05)
    assert editor.block("mover")["p"] == {"at": ["-4m", "2m"], "path": [["0m", "4m"]]}
    assert canvas.selection == ["mover"]
    canvas.take("solid")
    canvas.drag((1.05, 5.05), (6.05, 5.95))
    assert editor.block("solid")["p"] == {"x0": "1m", "y0": "5m", "x1": "6m", "y1": "6m", "oneWay": True}

    page.get_by_label("Search blocks").fill("plate")
    page.get_by_role("button", name="map.plate").hover()
    page.mouse.down()
    page.mouse.move(*canvas.pixel(2.05, 0.1), steps=2)
    page.mouse.up()
    canvas.settle()
    canvas.take("plate")
    canvas.click(4, 0.06, holding="Shift")
    canvas.press("Escape")
    canvas.click(0, 7)
    assert ids(editor)[3:] == ["mover", "solid", "plate", "plate-2"]
    assert [editor.block(each)["p"]["at"] for each in ("plate", "plate-2")] == [["2m", "0m"], ["4m", "0m"]]


def test_a_new_block_stands_on_a_floor_that_is_off_the_grid(canvas, editor, page):
    ledge = block("ledge", "map.solid", x0="-4m", y0="1m", x1="2m", y1="2.13m")
    neighbour = block("step", "map.solid", x0="3m", y0="1m", x1="5m", y1="2.3m")
    canvas.open(arena(ledge, neighbour))
    canvas.place("door", 0, 2.3)
    assert editor.block("door")["p"]["y0"] == "2.13m"
    canvas.press("Control+z", "Control+Shift+z")
    assert editor.block("door")["p"]["y0"] == "2.13m"


def test_a_new_block_snaps_by_its_base_and_not_by_its_top(canvas, editor):
    canvas.open(arena())
    canvas.place("door", -4, 0)
    height = float(editor.block("door")["p"]["y1"].removesuffix("m"))
    canvas.open(
        arena(block("roof", "map.solid", x0="2m", y0=f"{height + 1.2:g}m", x1="4m", y1="9m")), "roofed.json"
    )
    canvas.place("door", 0, 1.2)
    assert editor.block("door", "roofed.json")["p"]["y0"] == "1m"


def test_every_entry_of_the_palette_is_valid_as_placed(canvas, editor, page):
    save_sheet(editor)
    shutil.copy(EXAMPLES / "fonts/arabic.ttf", editor.folder)
    canvas.open(arena())
    canvas.press("a")
    cards = page.locator(".palette-card:enabled")
    keys = cards.evaluate_all("cards => cards.map((card) => card.ariaLabel)")
    types = {spec.type for spec in builtin_profile().blocks.values() if "map" in spec.kinds}
    assert {key.split()[0] for key in keys} == types - {"map.frame"}
    for key in keys:
        page.get_by_label(key, exact=True).press("Enter")
        if page.locator("dialog[open]").count():
            page.locator(".asset-files button").first.click()
        expect(page.locator(".map-view")).to_be_focused()
        page.keyboard.press("Enter")
    canvas.settle()
    expect(page.locator("#toasts")).to_be_empty()
    added = editor.read()["blocks"][3:]
    assert editor.block("tiles-2")["p"]["sheet"] == {"width": 32, "height": 32}
    assert Counter(each["type"] for each in added) >= Counter(key.split()[0] for key in keys)


def test_a_games_own_block_is_in_the_palette_and_has_handles(canvas, editor):
    def length(name):
        return {
            "name": name,
            "type": "quantity",
            "unit": "length",
            "min": "-100m",
            "max": "100m",
            "help": "An edge.",
        }

    own = {
        "type": "game.shelf",
        "kinds": ["map"],
        "help": "A plank for trophies.",
        "effect": "sim",
        "status": "simulated",
        "cost": {"low": 1, "medium": 1, "high": 1},
        "example": {"west": "0m", "south": "0m", "east": "2m", "north": "1m"},
        "params": [length(name) for name in ("west", "south", "east", "north")],
        "relations": [["east", ">", "west"], ["north", ">", "south"]],
        "behaviours": [
            {"use": "shape", "slots": {"x0": "west", "y0": "south", "x1": "east", "y1": "north"}},
            {"use": "body", "slots": {}},
        ],
    }
    editor.use_profile({"extends": "builtin", "name": "trophies", "blocks": [own]})
    canvas.open(arena())
    canvas.place("trophies", 0, 4)
    canvas.drag((1.1, 4.5), (3.1, 4.5))
    assert editor.block("game-shelf")["p"] == {"west": "-1m", "south": "4m", "east": "3m", "north": "5m"}


def test_a_copy_keeps_its_wires_and_nodes_and_gets_fresh_ids(canvas, editor):
    time = formula("distance(a, b) / 2m/s", "1s")
    door = block("door", "map.door", x0="4m", y0="0m", x1="4.5m", y1="2m", time=time)
    wires = ["a.pressed>both.in", "b.pressed>both.in", "both.out>door.open", "far.down>door.toggle"]
    blocks = plate("a", 0), plate("b", 2), door, plate("far", -4)
    canvas.open(arena(*blocks, nodes=[node("both", "and")], wires=wires))
    canvas.drag((-1, 3), (5, 0.05))
    canvas.press("Control+c")
    canvas.hover(2, 5)
    canvas.press("Control+v")
    assert canvas.selection == ["a-2", "b-2", "door-2", "both-2"]
    assert editor.block("a-2")["p"]["at"] == ["0m", "4m"]
    assert editor.block("door-2")["p"]["time"]["expr"] == "distance(a-2, b-2) / 2m/s"
    new_wires = [">".join(wire) for wire in editor.read()["logic"]["wires"][len(wires) :]]
    assert new_wires == ["a-2.pressed>both-2.in", "b-2.pressed>both-2.in", "both-2.out>door-2.open"]
    canvas.press("Control+d", "Control+d")
    assert editor.block("a-4")["p"]["at"] == ["1m", "3m"]
    canvas.press("Delete")
    assert ids(editor)[-3:] == ["a-3", "b-3", "door-3"]


def test_what_is_cut_from_one_map_brings_its_colours_and_images_to_another(canvas, editor, page):
    save_sheet(editor)
    save_sheet(editor, "more/other.png")
    paints = block("paints", "palette.set", colours=[{"name": "red", "colour": "#f00"}])
    image = block("floor-art", "map.art", kind="image", image="art", at=["0m", "4m"], width="2m")
    image["p"]["tint"] = {"use": "paints.red"}
    editor.save(arena(id="other", title="Other", assets={"art": "other.png"}), "more/other.json")
    editor.save("", "studio.toml")
    canvas.open(arena(paints, block("image", "map.weather", kind="rain"), image, assets={"art": "sheet.png"}))
    canvas.click(0.5, 4.5)
    canvas.press("Control+x")
    assert "floor-art" not in ids(editor)
    page.get_by_text("Other", exact=True).click()
    editor.until(page, "state.file === 'more/other.json'")
    canvas.press("Control+v")
    other = editor.read("more/other.json")
    assert other["blocks"][3:] == [paints, {**image, "p": image["p"] | {"image": "art-2"}}]
    assert other["assets"] == {"art": "other.png", "art-2": "../sheet.png"}


def test_a_blocks_json_can_be_pasted_and_other_text_is_explained(canvas, editor, page):
    canvas.open(arena())

    def paste(text):
        canvas.press("a")
        page.keyboard.insert_text(text)
        canvas.press("Control+a", "Control+x", "Escape", "Control+v")

    paste("a shopping list")
    expect(page.locator("#toasts")).to_contain_text("holds no blocks")
    paste('{"id": "x", "type": "map.tiles", "p": {"at": 3, "rows": [1]}}')
    expect(page.locator("#toasts")).to_contain_text("Write a point")
    paste('{"id": "crate", "type": "map.prop", "p": {"at": ["1m", "0m"]}},')
    assert ids(editor)[3:] == ["crate"]


@pytest.mark.parametrize("clipping", [{}, {"blocks": [3]}, {"blocks": [{"id": "a"}], "wires": [["a.b"]]}])
def test_a_broken_clipping_is_refused(editor, clipping):
    with pytest.raises(Refused) as refusal:
        editor.call("paste", file=editor.save(arena()), clipping=clipping)
    assert refusal.value.rules == ["usage"]


def test_ground_is_painted_with_brush_rectangle_fill_and_eraser(canvas, editor, page):
    canvas.open(arena(block("cave", "map.tiles", at=["0m", "2m"], rows=["....", "####"])))

    def grid():
        return editor.block("cave")["p"]

    canvas.press("b")
    canvas.drag((-1.5, 4.5), (3.5, 4.5))
    assert grid() == {"at": ["-2m", "2m"], "rows": ["######", "......", "..####"]}
    page.get_by_label("One-way ledge").click()
    canvas.press("f")
    canvas.click(1.5, 3.5)
    assert grid()["rows"] == ["######", "======", "==####"]
    canvas.press("e")
    canvas.drag((-4.5, 3.5), (0.5, 3.5))
    page.get_by_label("Rising ramp").click()
    canvas.press("u", "x")
    canvas.drag((2.5, 2.5), (3.5, 1.5))
    assert grid() == {"at": ["-2m", "1m"], "rows": ["######", "...===", "==##\\\\", "....\\\\"]}
    canvas.press("Control+z")
    assert grid()["rows"] == ["######", "...===", "==####"]


def test_art_is_painted_with_tiles_picked_from_the_sheet_or_from_the_map(canvas, editor, page):
    save_sheet(editor)
    layer = block(
        "deco", "map.art", kind="tiles", image="sheet", at=["0m", "3m"], rows=["0 . . .", ". . . ."]
    )
    layer["p"]["sheet"] = {"width": 32, "height": 32}
    canvas.open(arena(layer, assets={"sheet": "sheet.png"}))
    canvas.click(0.5, 4.5)
    sheet = page.get_by_alt_text("The tile sheet")
    expect(sheet).to_have_css("width", "56px")
    expect(sheet).to_have_js_property("naturalWidth", 64)
    sheet.drag_to(sheet, source_position={"x": 10, "y": 40}, target_position={"x": 40, "y": 40})
    canvas.click(1.5, 4.5)
    assert editor.block("deco")["p"]["rows"] == ["0 2 3 .", ". . . ."]
    assert tuple(canvas.colour_at(2.5, 4.5)[:3]) == COLOURS[3]
    canvas.drag((0.5, 4.5), (1.5, 4.5), button="right")
    canvas.press("x")
    canvas.click(2.5, 3.5)
    assert editor.block("deco")["p"]["rows"] == [" 0  2  3  .", " .  . 2h 0h"]
