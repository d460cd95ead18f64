"""The inspector and the grid, which are made from the profile."""

import json

from playwright.sync_api import expect

from tests.support import media
from tests.support.arenas import arena, belt, block, door, light, node
from tests.support.documents import document
from tests.support.profiles import own_block
from tests.support.tables import card_game

SPEED = {
    "name": "speed",
    "type": "quantity",
    "unit": "length/s",
    "min": "0m/s",
    "max": "5m/s",
    "default": "1m/s",
}
CARGO = {
    "type": "union",
    "variants": {
        "crate": {
            "help": "A box.",
            "params": [{"name": "count", "type": "integer", "min": 1, "help": "How many."}],
        },
        "guard": {
            "help": "A fighter.",
            "params": [{"name": "weapon", "type": "reference", "to": ["builtin:weapon"], "help": "Held."}],
        },
    },
}
RAFT = own_block(
    "map.raft",
    help="Logs that drift.",
    params=[
        SPEED | {"help": "How fast it drifts."},
        {"name": "oneWay", "type": "bool", "default": False, "help": "Whether it turns back."},
        {"name": "cargo", "type": "list", "of": CARGO, "optional": True, "help": "What it carries."},
        {"name": "dock", "type": "reference", "to": ["block:map.door"], "optional": True, "help": "Its end."},
    ],
)


def open_blocks(editor, page, *ids):
    editor.open(page)
    page.get_by_role("tab", name="Blocks").click()
    for block_id in ids:
        page.locator(f"#outline-{block_id}").click(modifiers=["Control"])


def field(page, place):
    return page.locator(f'#panel-inspector [data-field="{place}"]')


def enter(page, place, text):
    field(page, place).fill(text)
    page.keyboard.press("Enter")


def choose_option(page, place, name):
    field(page, f"{place}#menu").click()
    page.get_by_role("menuitem", name=name).click()


def written(editor, page, block_id):
    editor.settle(page)
    return editor.block(block_id)["p"]


def test_a_games_own_block_is_added_and_edited(editor, page):
    editor.use_profile({"extends": "builtin", "name": "river", "blocks": [RAFT]})
    editor.save(arena(door()))
    open_blocks(editor, page)
    page.keyboard.press("Shift+A")
    page.keyboard.type("logs drift\n")
    page.get_by_text("Speed", exact=True).hover()
    expect(page.get_by_role("tooltip")).to_contain_text("How fast it drifts")

    enter(page, "speed", "9")
    expect(page.locator("#panel-inspector")).to_contain_text("5m/s")
    assert written(editor, page, "raft") == {}
    enter(page, "speed", "4.5")
    page.keyboard.press("ArrowDown")
    expect(field(page, "speed")).to_have_value("4.4m/s")
    editor.settle(page)
    page.keyboard.press("Control+z")
    expect(field(page, "speed")).to_have_value("4.5m/s")
    page.keyboard.press("Shift+ArrowUp")
    page.get_by_label("One way", exact=True).check()
    field(page, "dock").select_option("door")
    page.get_by_role("button", name="Add Cargo").click()
    field(page, "cargo#add").click()
    field(page, "cargo.1.kind").select_option("guard")
    field(page, "cargo.1.weapon").select_option("builtin:katana")
    cargo = [{"kind": "crate", "count": 1}, {"kind": "guard", "weapon": "builtin:katana"}]
    assert written(editor, page, "raft") == {"speed": "5m/s", "oneWay": True, "dock": "door", "cargo": cargo}

    choose_option(page, "cargo.0", "Remove")
    choose_option(page, "speed", "Reset to the default")
    expect(field(page, "speed")).to_have_value("1m/s")
    page.locator("#outline-door").click()
    page.keyboard.press("F2")
    page.keyboard.type("harbour\n")
    assert written(editor, page, "raft") == {"oneWay": True, "dock": "harbour", "cargo": cargo[1:]}
    expect(field(page, "#id")).to_have_value("harbour")


def test_several_blocks_at_once_and_typing_faster_than_the_server(editor, page):
    text = json.dumps(arena(light("a", radius="1m"), light("b", radius="2m")), indent=1)
    editor.save(text.replace('"at": [', '"at": [ // On the wall.', 1))
    open_blocks(editor, page, "a", "b")
    expect(field(page, "radius")).to_have_attribute("placeholder", "Mixed")
    enter(page, "radius", "4")
    enter(page, "colour", "ff8800")
    editor.settle(page)
    field(page, "at.0").fill("3")
    page.keyboard.press("Tab")
    page.keyboard.type("-50cm\n")
    expected = {"kind": "light", "at": ["3m", "-50cm"], "radius": "4m", "colour": "#ff8800"}
    assert written(editor, page, "a") == written(editor, page, "b") == expected
    assert "// On the wall." in (editor.folder / "arena.json").read_text()

    choose_option(page, "colour", "Vary by gore level")
    enter(page, "colour.gore.extreme", "#f00")
    page.locator("#panel-inspector").get_by_role("checkbox", name="low").uncheck()
    assert written(editor, page, "b")["colour"] == {
        "gore": {"low": "#ff8800", "medium": "#ff8800", "extreme": "#f00"}
    }
    assert editor.block("a")["gore"] == ["medium", "extreme"]


def test_a_formula_is_completed_and_shows_its_value(editor, page):
    editor.save(arena(belt("2m/s"), nodes=[node("hit-count", "counter")]))
    open_blocks(editor, page, "belt")
    choose_option(page, "speed", "Use a formula")
    field(page, "speed.expr").fill("")
    for typed in "al", " * 0.5m/s + cou", "h":
        page.keyboard.type(typed)
        page.keyboard.press("Tab")
    page.keyboard.type(") * 1m/s + 1m/s")
    expect(page.locator("output[data-formula]")).to_have_text("now 3m/s")
    assert "alive" not in str(written(editor, page, "belt"))
    page.keyboard.press("Enter")
    expr = "alive * 0.5m/s + counter(hit-count) * 1m/s + 1m/s"
    assert written(editor, page, "belt")["speed"] == {"expr": expr, "else": "2m/s"}


def test_a_draft_of_a_formula_has_the_value_that_it_would_have_once_saved(editor):
    editor.save(arena(light(radius={"expr": "1m", "else": "1m"}), door()))
    command = {"op": "set", "block": "lamp", "param": "radius.expr", "value": "distance(door, floor)"}
    drafted = editor.call("formula-values", file="arena.json", block="lamp", tick=5, draft=[command])
    editor.edit(command)
    assert (
        drafted == editor.call("formula-values", file="arena.json", block="lamp", tick=5) != {"radius": 1000}
    )


def test_a_mode_that_needs_an_image_asks_for_one(editor, page):
    editor.save(arena(light()))
    open_blocks(editor, page, "lamp")
    expect(page.locator("#outline-lamp small")).to_have_text("art: light")
    field(page, "kind").select_option("image")
    for content, name in (b"not a picture", "notes.png"), (media.image(), "Old wall.PNG"):
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Choose a file").click()
        chooser.value.set_files({"name": name, "mimeType": "image/png", "buffer": content})
        if name == "notes.png":
            expect(page.get_by_role("dialog").get_by_role("alert").first).not_to_be_empty()
    expect(field(page, "image")).to_have_value("Old-wall")
    expect(page.locator("#outline-lamp small")).to_have_text("art: image")
    expect(page.locator(".asset-picture")).to_have_js_property("naturalWidth", 48)
    assert editor.read()["assets"] == {"Old-wall": "assets/Old-wall.png"}
    assert [file.name for file in (editor.folder / "assets").iterdir()] == ["Old-wall.png"]


def test_a_table_of_ten_thousand_rows_is_edited_as_a_grid(editor, page):
    editor.use_profile(card_game())
    rows = [{"id": f"card-{number}", "cost": number % 10} for number in range(10_000)]
    editor.save(document("data", [block("cards", "data.cards", rows=rows)]), "cards.json")
    editor.open(page)
    page.get_by_role("gridcell", name="card-0", exact=True).click()
    page.keyboard.press("Control+ArrowDown")
    expect(page.locator("#grid-cursor")).to_have_text("card-9999")
    assert page.get_by_role("row").count() < 60
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowUp")
    page.keyboard.type("4\nmany\n5\n")
    expect(page.locator("#grid-cursor")).to_have_text("5")
    expect(page.locator("#toasts")).to_contain_text("many")
    editor.settle(page)
    last_rows = [{"id": "card-9997", "cost": 4}, rows[-2], {"id": "card-9999", "cost": 5}]
    assert editor.block("cards", "cards.json")["p"]["rows"] == rows[:-3] + last_rows


def test_a_cell_is_redone_and_its_refusal_names_it_until_another_document_opens(editor, page):
    editor.use_profile(card_game())
    editor.save(arena())
    editor.save(
        document("data", [block("cards", "data.cards", rows=[{"id": "imp", "cost": 1}])]), "cards.json"
    )
    editor.open(page, "cards.json")
    page.get_by_role("gridcell", name="1", exact=True).click()
    for key, cost in ("4", 1), ("Enter", 4), ("Control+z", 1), ("Control+Shift+z", 4):
        page.keyboard.press(key)
        editor.settle(page)
        assert editor.block("cards", "cards.json")["p"]["rows"][0]["cost"] == cost
    expect(page.locator("#grid-cursor")).to_have_text("4")
    page.keyboard.type("many\n")
    expect(page.locator(".toast strong")).to_have_text("Not saved: cost of imp in cards")
    page.locator("[data-file='arena.json']").click()
    editor.until(page, "state.file === 'arena.json'")
    assert page.locator(".toast").count() == 0


def test_rows_are_sorted_filtered_added_pasted_and_deleted(editor, page):
    editor.use_profile(card_game())
    rows = [{"id": "imp", "cost": 1}, {"id": "dragon", "cost": 9}, {"id": "drake", "cost": 5}]
    text = json.dumps(document("data", [block("cards", "data.cards", rows=rows)]))
    editor.save(text.replace('{"id": "drake"', '\n// Too strong?\n{"id": "drake"'), "cards.json")
    editor.open(page)
    page.get_by_role("columnheader", name="Cost").click()
    page.get_by_label("Filter rows").fill("dra")
    expect(page.locator('[data-column="0"]')).to_have_text(["drake", "dragon"])
    page.get_by_role("gridcell", name="dragon").click()
    page.get_by_role("button", name="Delete the row").click()
    page.get_by_role("gridcell", name="drake").click()
    page.keyboard.press("Control+d")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.evaluate("text => navigator.clipboard.writeText(text)", 'wyrm\t6\r\n"a ""big"" one"\t7\r\n')
    page.keyboard.press("Control+v")
    expect(page.get_by_role("gridcell", name='a "big" one')).to_be_visible()
    added = [{"id": "wyrm", "cost": 6}, {"id": 'a "big" one', "cost": 7}]
    editor.settle(page)
    assert editor.block("cards", "cards.json")["p"]["rows"] == [rows[0], rows[2], *added]
    assert "// Too strong?" in (editor.folder / "cards.json").read_text()
