"""The logic graph answers "why is this door open?", at the scrubber's time and in a live run."""

from playwright.sync_api import expect

from tests.support.arenas import arena, block, door, node
from tests.support.playing import Game


def reading(graph, block_id):
    return graph.card(block_id).locator("header span")


def glow(wire):
    return wire.evaluate("(wire) => wire.style.getPropertyValue('--glow')")


def test_the_door_that_opens_late_and_the_door_that_a_pulse_opened(editor, page, graph):
    nodes = node("wait", "timer", duration="90s", autostart=True), node("beat", "tick", every="7s")
    wires = "wait.finished>vault.open", "beat.out>hatch.toggle"
    graph.open(arena(door("vault"), door("hatch"), nodes=nodes, wires=wires))
    page.get_by_label("Bots", exact=True).select_option("0")
    pulses = graph.arrow("beat.out", "hatch.toggle")
    graph.select("vault")
    expect(graph.why).to_have_text(
        "vault has been shut from the start, because wait started with the round and is still running its 90s."
    )
    expect(reading(graph, "hatch")).to_have_text("shut")
    expect(pulses).not_to_have_attribute("data-fired", "")

    page.get_by_role("button", name="Next change").click()
    editor.until(page, "state.tick > 0")
    expect(graph.why).to_contain_text("vault has been open since 90.03s, because wait ran out at 90s")
    expect(reading(graph, "wait")).to_have_text("finished")
    assert graph.causes() == {"wait.finished vault.open"}

    graph.select("hatch")
    graph.press("l")
    expect(graph.why).to_have_text(
        "hatch has been open since 91.02s (pulse 13 on its toggle), because beat.out fired at 91s (it fires every 7s)."
    )
    assert glow(pulses) == "1.0"

    # The pulse is long over. Its trace and the open door are still to be seen.
    graph.press(">", ">", ">")
    editor.until(page, "state.history.until >= state.tick && state.signals['beat.out'] === 0")
    graph.settle()
    assert glow(pulses) == ""
    expect(pulses).to_have_attribute("data-fired", "")
    expect(graph.port("beat.out")).to_contain_text("13×")
    expect(reading(graph, "hatch")).to_have_text("open")

    graph.press("j", "j")
    expect(page.locator("output.stopwatch")).to_have_text("1:24.02")
    expect(reading(graph, "hatch")).to_have_text("shut")
    expect(reading(graph, "wait")).to_have_text("84s")


def test_each_kind_of_node_is_followed_back_to_its_true_cause(page, graph):
    moves = [{"from": "calm", "to": "storm", "on": "go"}, {"from": "storm", "to": "over", "after": "1s"}]
    nodes = [
        node("early", "tick", every="1s", times=1),
        node("late", "tick", every="2s", times=1),
        node("never", "tick", every="100s"),
        node("echo", "delay", by="1.5s"),
        node("seen", "latch"),
        node("unseen", "latch"),
        node("armed", "latch", startOn=True),
        node("both", "and"),
        node("either", "or"),
        node("slow", "lag", by="1s"),
        node("pass", "gate"),
        node("sky", "machine", states=["calm", "storm", "over"], transitions=moves),
        node("clock", "timer", duration="9s", autostart=True),
    ]
    wires = """early.out>echo.in echo.out>seen.set late.out>seen.set never.out>unseen.set early.out>armed.set
        never.out>armed.reset seen.on>both.in unseen.on>both.in seen.on>either.in unseen.on>either.in
        either.out>slow.in early.out>pass.in seen.on>pass.open early.out>sky.go late.out>clock.stop
        pass.out>door.toggle slow.out>door.open"""
    graph.open(arena(door(), nodes=nodes, wires=wires.split()))
    page.get_by_label("Bots", exact=True).select_option("0")
    graph.select("door")
    graph.press("Shift+L", "0", ">", ">", ">", ">")
    seen = "seen.on turned on at 2.02s"
    for name, words in {
        "door": "door has been open since 3.03s, because slow.out turned on at 3.02s (a lag of 1s). Further back: "
        f"late.out fired at 2s (it fires every 2s, 1× in all), so {seen}, so either.out turned on at 2.02s.",
        "both": "both.out has been off from the start, because unseen.on has been off from the start. Further back: "
        "never.out has not fired (it fires every 100s).",
        "echo": "echo.out fired at 2.5s (a delay of 1.5s), because early.out fired at 1s",
        "armed": "armed.on has been on from the start, because never.out has not fired (it fires every 100s).",
        "pass": "pass.out has not fired, because early.out fired at 1s (it fires every 1s, 1× in all) "
        "and seen.on was still off at 1s.",
        "sky": "at 2.02s (its wait was over).",
        "clock": "clock was stopped at 2s, because late.out fired at 2s",
    }.items():
        graph.select(name)
        expect(graph.why).to_contain_text(words)
    expect(reading(graph, "sky")).to_have_text("over")


def test_the_graph_follows_a_live_run(editor, page, graph):
    plate = block("plate", "map.plate", at=["-4m", "0m"], width="2m")
    graph.open(arena(plate, door(), wires=["plate.down>door.toggle"]))
    graph.select("door")
    game = Game(editor, page)
    game.start()
    page.keyboard.down("d")
    expect(graph.why).to_contain_text("on its toggle), because plate.down fired at")
    expect(graph.arrow("plate.down", "door.toggle")).to_have_attribute("data-fired", "")
    expect(page.get_by_role("button", name="Last change")).to_be_disabled()
