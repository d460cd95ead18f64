"""The logic graph is edited with the mouse and the keyboard, and its layout shows the true circuit."""

import random

import pytest
from playwright.sync_api import expect

from tests.support.arenas import arena, door, node, plate
from tests.support.editor import files_in
from tests.support.examples import EXAMPLES

# Each wire's key with the cards that it runs over, and each pair of cards that overlap.
OVERLAPS = """() => {
    const boxes = [...document.querySelectorAll("[data-card]")].map((card) => ({
        id: card.dataset.card, x: card.offsetLeft, y: card.offsetTop, w: card.offsetWidth, h: card.offsetHeight}));
    const found = new Set();
    for (const wire of document.querySelectorAll("[data-wire]")) {
        const line = wire.querySelector(".line");
        const length = line.getTotalLength();
        for (let along = 2; along < length; along += 60) {
            const {x, y} = line.getPointAtLength(along);
            const box = boxes.find((b) => x > b.x + 1 && x < b.x + b.w - 1 && y > b.y && y < b.y + b.h);
            if (box) found.add(`${wire.dataset.wire} over ${box.id}`);
        }
    }
    for (const a of boxes) for (const b of boxes) {
        if (a !== b && a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h) {
            found.add(`${a.id} on ${b.id}`);
        }
    }
    return [...found];
}"""


def wires(editor):
    return [">".join(wire) for wire in editor.read()["logic"]["wires"]]


def places(page):
    script = "(cards) => cards.map((card) => [card.dataset.card, [card.offsetLeft, card.offsetTop]])"
    return dict(page.locator("[data-card]").evaluate_all(script))


def lit_ports(page):
    return set(page.locator("[data-fits]").evaluate_all("(ports) => ports.map((port) => port.dataset.port)"))


def test_a_door_on_two_plates_is_wired_by_dragging(editor, page, graph):
    graph.open(arena(plate("left", -2), plate("right"), door()))
    untouched = files_in(editor.folder)
    graph.add("left", "right", "door")
    assert files_in(editor.folder) == untouched

    graph.add("logic.and")
    expect(page.locator('#panel-inspector [data-field="#id"]')).to_have_value("and")
    graph.start_wire("left.pressed", "door.toggle")
    assert lit_ports(page) == {"and.in", "door.open"}
    expect(graph.why).to_contain_text(
        "left.pressed gives a level, which stays on or off. door.toggle takes a pulse"
    )
    page.keyboard.press("Escape")
    page.mouse.up()
    assert lit_ports(page) == set()

    graph.wire("left.pressed", "and.in")
    graph.wire("and.in", "right.pressed")
    graph.wire("and.out", "door.open")
    assert wires(editor) == ["left.pressed>and.in", "right.pressed>and.in", "and.out>door.open"]
    at = places(page)
    assert at["left"][0] == at["right"][0] < at["and"][0] < at["door"][0]

    graph.wire("right.down", "door.open")
    expect(page.get_by_role("dialog")).to_contain_text("door.open takes a level")
    graph.choose("latch")
    assert wires(editor)[3:] == ["right.down>latch.set", "latch.on>door.open"]
    graph.press("Control+z")
    assert editor.block("latch") is None

    graph.arrow("and.out", "door.open").locator(".arrows").click(position={"x": 1, "y": 3}, force=True)
    graph.press("Delete")
    assert wires(editor) == ["left.pressed>and.in", "right.pressed>and.in"]
    expect(graph.card("door")).to_be_visible()


def test_a_wire_that_cannot_be_made_says_why(editor, page, graph):
    nodes = node("a", "not"), node("b", "or"), node("m", "match"), node("c", "compare", **{"is": "above"})
    graph.open(arena(nodes=nodes, wires=["a.out>b.in", "m.alive>c.a"]))
    before = files_in(editor.folder)
    for source, target, reason in [
        ("b.out", "a.in", "a loop in which no time passes"),
        ("a.out", "b.in", "a.out is already wired to b.in"),
        ("a.out", "b.out", "Both are outputs"),
        ("m.score", "c.a", "c.a takes one number, and already has m.alive"),
    ]:
        graph.wire(source, target)
        expect(page.locator("#toasts")).to_contain_text(reason)
    assert files_in(editor.folder) == before


def test_the_keyboard_alone_adds_wires_and_removes(editor, page, graph):
    graph.open(
        arena(plate("plate"), door(), nodes=[node("hold", "lag", by="1s")], wires=["plate.pressed>hold.in"])
    )
    page.get_by_role("button", name="Give the graph more room").focus()
    graph.press("Tab", "ArrowRight", "ArrowRight", "ArrowDown", "ArrowDown")
    expect(graph.port("hold.out")).to_be_focused()
    graph.press("Enter")
    graph.choose("door.open")
    assert wires(editor) == ["plate.pressed>hold.in", "hold.out>door.open"]

    graph.press("Enter")
    graph.choose("new logic.not")
    assert wires(editor)[2:] == ["hold.out>not.in"]
    expect(graph.card("not")).to_be_focused()
    graph.press("Delete")
    assert editor.block("not") is None

    graph.press("ArrowRight", "ArrowDown", "Delete")
    assert wires(editor) == ["hold.out>door.open"]
    graph.press("a")
    graph.choose("logic.timer")
    assert editor.block("timer")["type"] == "logic.timer"

    # A block leaves the graph, and stays on the map.
    graph.select("door")
    graph.press("Delete")
    assert wires(editor) == []
    assert editor.block("door")
    expect(graph.card("door")).to_have_count(0)


def test_tide_temple_reads_as_its_true_circuit(editor, page, graph):
    graph.open((EXAMPLES / "maps/tide-temple.json").read_text("utf-8"))
    before = files_in(editor.folder)
    at = places(page)
    chain = [at[name][0] for name in ("west-gong", "strikes", "third", "open-for", "west-gate")]
    assert chain == sorted(set(chain))
    expect(page.locator("[data-back]")).to_have_attribute("data-wire", "open-for.done strikes.reset")
    assert page.evaluate(OVERLAPS) == []
    expect(graph.card("strikes")).to_contain_text("counter: max 3, target 3")

    page.get_by_label("Match").select_option(label="three strikes open the shrine for ten seconds")
    graph.select("west-gate")
    graph.press("Home")
    expect(graph.why).to_contain_text(
        "west-gate has been shut from the start, because open-for has not been started"
    )
    expect(graph.why).to_contain_text("west-gong.pressed and east-gong.pressed have not fired")
    graph.press("l")
    expect(graph.why).to_contain_text(
        "west-gate has been open since 3.07s, because open-for started at 3.03s"
    )
    expect(graph.why).to_contain_text("west-gong.pressed fired at 3.02s, so strikes came to 3 of 3")
    assert graph.causes() == {
        "west-gong.pressed strikes.up",
        "strikes.reached third.in",
        "third.rose open-for.start",
        "open-for.running west-gate.open",
    }
    assert files_in(editor.folder) == before


def test_a_graph_of_200_nodes_can_be_read_and_edited(editor, page, graph):
    chance = random.Random(1)
    nodes = [node(f"n{index}", "or") for index in range(190)]
    nodes += [node(f"lag{index}", "lag", by="1s") for index in range(10)]
    links = {f"n{index}.out>n{chance.randrange(index + 1, min(index + 30, 190))}.in" for index in range(189)}
    links |= {f"n{chance.randrange(index - 30, index)}.out>n{index}.in" for index in range(30, 190, 2)}
    for index in range(10):
        links |= {f"n{index * 15 + 30}.out>lag{index}.in", f"lag{index}.out>n{index * 15}.in"}
    graph.open(arena(nodes=nodes, wires=[*sorted(links), "lag0.out>lag0.in"]))
    expect(page.locator("[data-card]")).to_have_count(200)
    backwards = page.locator("[data-back]").evaluate_all("(wires) => wires.map((wire) => wire.dataset.wire)")
    assert {key[:3] for key in backwards} == {"lag"}
    assert page.evaluate(OVERLAPS) == []

    # Choosing a node elsewhere brings it into view, at a size that can be read.
    page.get_by_role("tab", name="Blocks").click()
    page.locator("#outline-n120").click()
    expect(graph.card("n120")).to_be_in_viewport(ratio=0.99)
    seen = graph.card("n120").bounding_box()
    assert seen["width"] > 100

    graph.port("n120.out").click()
    graph.choose("n189.in")
    assert "n120.out>n189.in" in wires(editor)
    assert graph.card("n120").bounding_box() == pytest.approx(seen, abs=1)

    graph.card("n120").hover()
    page.mouse.wheel(0, 200)
    editor.until(page, "document.querySelector('[data-card=n120]').getBoundingClientRect().width < 100")
    graph.press("0")
    expect(graph.card("n0")).to_be_in_viewport()
    expect(graph.card("n189")).to_be_in_viewport()


def test_crossed_wires_are_untangled_and_an_edit_keeps_the_order(editor, page, graph):
    nodes = [node(name, "or") for name in "abcxyz"] + [node("all", "and")]
    links = ["x.out>all.in", "y.out>all.in", "z.out>all.in", "a.out>z.in", "b.out>y.in", "c.out>x.in"]
    graph.open(arena(nodes=nodes, wires=links))
    at = places(page)
    assert [at[name][1] for name in "abc"] == [at[name][1] for name in "zyx"]

    # Another program saves the same circuit in another order, with one more node.
    editor.save(arena(nodes=[node("new", "not"), *nodes[::-1]], wires=["all.out>new.in", *links[::-1]]))
    expect(graph.card("new")).to_be_visible()
    assert places(page).items() >= at.items()


def test_a_games_own_node_gives_another_kind_a_graph(editor, page, graph):
    ports = [
        {"name": "hear", "direction": "in", "signal": "pulse", "help": "Starts it."},
        {"name": "roar", "direction": "out", "signal": "pulse", "help": "Fires as it peaks."},
    ]
    crowd = {"type": "logic.crowd", "kinds": ["taunt"], "help": "The crowd joins in.", "effect": "look"}
    crowd |= {"status": "checked-only", "example": {}, "params": [], "ports": ports, "behaviours": []}
    editor.use_profile({"extends": "builtin", "name": "game", "nodes": [crowd]})
    name = editor.call("new", kind="taunt", template="basic", id="wave", title="Wave")
    editor.open(page, name)
    page.get_by_role("tab", name="Logic").click()
    graph.add("crowd", "crowd")
    graph.wire("crowd.roar", "crowd-2.hear")
    assert editor.read(name)["logic"]["wires"] == [["crowd.roar", "crowd-2.hear"]]
    expect(graph.why).to_contain_text("The crowd joins in.")
    expect(page.get_by_role("button", name="Last change")).to_be_disabled()
