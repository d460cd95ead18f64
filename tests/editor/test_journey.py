"""A designer's whole way, with the mouse and the keyboard alone: from an empty folder to a test phone."""

from playwright.sync_api import expect

from registry.demo.demo_registry import running_registry
from tests.support.editor import Editor
from tests.support.logic_graph import LogicGraph
from tests.support.map_canvas import MapCanvas
from tests.support.playing import SteppedGame

FILE = "maps/the-vault.json"


def test_a_map_is_built_played_mended_and_reaches_a_test_phone(page, tmp_path):
    for name in "content", "stage":
        (tmp_path / name).mkdir()
    with (
        running_registry(tmp_path / "stage") as stage,
        Editor(tmp_path / "content", env=stage.environment) as editor,
    ):
        editor.open(page)
        start_from_a_template(editor, page)
        add_a_lift_a_door_and_two_plates(editor, page)
        wire_both_plates_to_the_door(editor, page)
        play_through_the_door(editor, page)
        move_the_lift_off_the_spawn(editor, page)

        page.get_by_role("button", name="Publish to test").click()
        page.get_by_role("dialog").get_by_role("button", name="Publish").press("Enter")
        expect(page.get_by_role("dialog", name="It is on test")).to_contain_text("map/the-vault r1")

        stage.studio("phone", "config", "--channel", "test", "--out", "phone.json")
        synced = stage.studio(
            "phone", "sync", "--config", "phone.json", "--store", "phone", "--device", "one"
        )
        assert editor.call("document", file=FILE)["pack"] in str(synced["items"])
        assert sorted(editor.read(FILE)["logic"]["wires"]) == [
            ["or.out", "door.open"],
            ["plate-2.pressed", "or.in"],
            ["plate.pressed", "or.in"],
        ]


def start_from_a_template(editor, page):
    page.get_by_role("button", name="Map A place to fight").click()
    page.keyboard.type("The Vault")
    page.keyboard.press("Enter")
    editor.until(page, "state.file === wanted", FILE)
    expect(page.get_by_role("dialog")).to_have_count(0)


def add_a_lift_a_door_and_two_plates(editor, page):
    canvas = MapCanvas(editor, page)
    canvas.settle()
    canvas.click(0, 2)
    canvas.press("Delete")
    assert editor.block("ladder", FILE) is None
    # A solid lift on a spawn could crush its fighter, which is for the gate to find.
    canvas.place("lift", 7, 0)
    page.locator('[data-field="oneWay"]').click()
    canvas.click(0, 8)
    canvas.place("door", 2.5, 0)
    for x in -4, 4.5:
        canvas.place("plate", x, 0)
        page.locator('[data-field="hold"]').fill("4")
        canvas.press("Enter")
        canvas.click(0, 8)


def wire_both_plates_to_the_door(editor, page):
    graph = LogicGraph(editor, page)
    graph.add("plate", "plate-2", "logic.or", "door")
    graph.wire("plate.pressed", "or.in")
    graph.wire("plate-2.pressed", "or.in")
    graph.wire("or.out", "door.open")


def play_through_the_door(editor, page):
    game = SteppedGame(editor, page).start()
    game.hold("ArrowRight", until="x > 3")
    assert game.read(
        "['plate.pressed', 'or.out', 'door'].map((name) => state.history.changes[name][0][1])"
    ) == [1, 1, 1]
    page.keyboard.press("Escape")


def move_the_lift_off_the_spawn(editor, page):
    expect(page.locator("#verdict")).to_contain_text("The gate fails")
    finding = page.get_by_role("list", name="Findings").get_by_role("button").first
    expect(finding).to_contain_text("mover")
    finding.click()

    canvas = MapCanvas(editor, page)
    canvas.settle()
    canvas.drag((8, 0.15), (0, 0.15))
    assert editor.block("mover", FILE)["p"]["at"] == ["-1m", "0m"]
    expect(page.locator("#verdict")).to_contain_text("The gate passes")
