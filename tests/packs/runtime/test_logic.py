"""A signal over time is written as text, one character a tick: "..#." is on at tick 2."""

import hashlib
import os
import random
import subprocess
import sys

import pytest

from packs.analysis.signal_ranges import possible_signal_ranges
from packs.model.graph import cap_usage
from packs.runtime.logic.interpreter import Logic
from tests.support.arenas import arena_content, door, node, plate

PLATES = [plate(id) for id in "abc"]


def run(nodes, wires, watch, ticks=0, seed=0, **played):
    """Each of `played` is a plate: its level `pressed` and its pulse `down` both follow the text."""
    logic, seen = Logic(arena_content(*PLATES, door(), nodes=nodes, wires=wires), seed), ""
    for tick in range(max([ticks, *map(len, played.values())])):
        on = [id for id, text in played.items() if text[tick : tick + 1] == "#"]
        logic.step({f"{id}.{port}": 1 for id in on for port in ("pressed", "down")})
        value = logic.signals()[watch]
        seen += str(value) if watch.endswith((".value", ".state")) else ".#"[value]
    return seen


@pytest.mark.parametrize(
    ("kind", "expected"), [("and", "...#"), ("or", ".###"), ("xor", ".##."), ("not", "#...")]
)
def test_gates_answer_within_the_tick(kind, expected):
    wires = ["a.pressed>n.in", "b.pressed>n.in", "n.out>door.open"]
    assert run([node("n", kind)], wires, "door.open", a=".#.#", b="..##") == expected


def test_the_order_of_nodes_does_not_matter():
    nodes, wires = [node("last", "not"), node("first", "not")], ["first.out>last.in", "a.pressed>first.in"]
    assert run(nodes, wires, "last.out", a=".#.") == run(nodes[::-1], wires, "last.out", a=".#.") == ".#."


@pytest.mark.parametrize(
    ("kind", "p", "inputs", "port", "a", "b", "expected"),
    [
        ("start", {}, (), "out", "....", "", "#..."),
        ("tick", {"every": "3t"}, (), "out", "........", "", "...#..#."),
        ("tick", {"every": "2t", "after": "0s", "times": 2}, (), "out", "......", "", "#.#..."),
        ("edge", {}, ("pressed>n.in",), "rose", "##.##.", "", "#..#.."),
        ("edge", {}, ("pressed>n.in",), "fell", "##.##.", "", "..#..#"),
        ("gate", {}, ("down>n.in", "pressed>n.open"), "out", "#.##", "##.#", "#..#"),
        ("toggle", {}, ("down>n.flip", "down>n.reset"), "on", "#.#.##.", ".....#.", ".##..#."),
        ("toggle", {"startOn": True}, ("down>n.flip", "down>n.reset"), "off", "#...", "..#.", ".##."),
        ("latch", {}, ("down>n.set", "down>n.reset"), "on", "#.#.#..", "....#..", ".####.."),
        ("delay", {"by": "3t"}, ("down>n.in",), "out", "##.#....", "", "...#..#."),
        ("lag", {"by": "2t"}, ("pressed>n.in",), "out", "#.###....", "", "....###.."),
        ("timer", {"duration": "3t"}, ("down>n.start",), "running", "#.#....", "", ".#####."),
        ("timer", {"duration": "3t"}, ("down>n.start",), "done", "#......", "", "...#..."),
        (
            "timer",
            {"duration": "2t"},
            ("down>n.start", "down>n.stop"),
            "finished",
            "#......",
            "....#..",
            "...##..",
        ),
        (
            "timer",
            {"duration": "2t", "repeat": True, "autostart": True},
            (),
            "done",
            ".......",
            "",
            "..#.#.#",
        ),
        ("counter", {"min": 0}, ("down>n.up", "down>n.down"), "value", "##..#...", "..######", "01210000"),
        ("counter", {"start": 4}, ("down>n.up", "down>n.reset"), "value", "###.", "..#.", "4564"),
        ("counter", {"target": 2}, ("down>n.up", "down>n.up"), "reached", ".#.", ".#.", "..#"),
    ],
)
def test_each_node_over_time(kind, p, inputs, port, a, b, expected):
    wires = [f"{plate}.{wire}" for plate, wire in zip("ab", inputs, strict=False)]
    assert run([node("n", kind, **p)], wires, f"n.{port}", a=a, b=b) == expected


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        ("equal", ".#."),
        ("notEqual", "#.#"),
        ("above", "..#"),
        ("atLeast", ".##"),
        ("below", "#.."),
        ("atMost", "##."),
    ],
)
def test_a_number_is_compared_with_a_constant_or_a_wire(relation, expected):
    counters, wires = [node("n", "counter"), node("one", "counter", start=1)], ["a.down>n.up", "n.value>is.a"]
    assert (
        run([*counters, node("is", "compare", to=1, **{"is": relation})], wires, "is.out", a="###")
        == expected
    )
    wires.append("one.value>is.b")
    assert (
        run([*counters, node("is", "compare", to=9, **{"is": relation})], wires, "is.out", a="###")
        == expected
    )


def test_the_match_is_a_source():
    nodes = [node("match", "match"), node("two", "compare", to=2, **{"is": "atMost"})]
    logic = Logic(arena_content(door(), nodes=nodes, wires=["match.alive>two.a", "two.out>door.open"]))
    assert [logic.step({}, {"alive": alive})["door.open"] for alive in (4, 3, 2, 1)] == [0, 0, 1, 1]


def test_a_state_machine_follows_pulses_and_time():
    transitions = [
        {"from": "calm", "to": "warn", "on": "trip"},
        {"from": "warn", "to": "alarm", "after": "2t"},
        {"to": "calm", "on": "clear", "after": "2t"},
    ]
    nodes = [node("m", "machine", states=["calm", "warn", "alarm"], transitions=transitions)]
    wires = ["a.down>m.trip", "b.down>m.clear", "c.down>m.reset"]
    played = {"a": ".#.....#..", "b": "#...#.#...", "c": "........#."}
    assert run(nodes, wires, "m.state", **played) == "0011222010"
    assert run(nodes, wires, "m.alarm", **played) == "....###..."


def test_a_loop_through_a_delay_of_1_advances_exactly_once_a_tick():
    nodes = [node("go", "start"), node("loop", "delay", by="1t"), node("n", "counter")]
    wires = ["go.out>loop.in", "loop.out>loop.in", "go.out>n.up", "loop.out>n.up"]
    assert run(nodes, wires, "n.value", ticks=10) == "0123456789"
    assert (
        run([node("n", "not"), node("l", "lag", by="1t")], ["n.out>l.in", "l.out>n.in"], "n.out", ticks=6)
        == "#.#.#."
    )


@pytest.mark.parametrize(("start", "port", "end"), [(32_765, "up", 32_767), (-32_766, "down", -32_768)])
def test_a_counter_saturates(start, port, end):
    logic = Logic(
        arena_content(*PLATES, nodes=[node("n", "counter", start=start)], wires=[f"a.down>n.{port}"])
    )
    for _ in range(5):
        logic.step({"a.down": 1})
    assert logic.formula_inputs() == {"counter(n)": end}


def test_formulas_read_how_long_a_timer_has_run():
    logic, seen = Logic(arena_content(nodes=[node("t", "timer", duration="3t", autostart=True)])), []
    for _ in range(6):
        seen.append(logic.formula_inputs()["timer(t)"])
        logic.step({})
    assert seen == [0, 1, 2, 3, 3, 3]


def test_chance_follows_its_odds_and_its_seed_and_no_other_node():
    def tosses(port="yes", seed=0, others=()):
        return run(
            [*others, node("coin", "chance", odds="30%")],
            ["a.down>coin.in"],
            f"coin.{port}",
            seed=seed,
            a="#" * 2000,
        )

    assert 530 < tosses().count("#") < 670
    assert all(yes != no for yes, no in zip(tosses(), tosses("no"), strict=True))
    assert tosses() == tosses(others=[node("other", "pick")]) != tosses(seed=1)


def test_a_pick_goes_to_one_of_its_outputs():
    counts = [
        run([node("n", "pick", among=3)], ["a.down>n.in"], f"n.{port}", a="#." * 600).count("#")
        for port in "abcd"
    ]
    assert sum(counts) == 600
    assert counts[3] == 0
    assert min(counts[:3]) > 160


def at_every_cap():
    draw = random.Random(1)
    nodes = [node("beat", "tick", every="2t"), *(node(f"coin-{n}", "chance", odds="50%") for n in range(32))]
    nodes += [node(f"count-{n}", "counter", min=-2, max=2) for n in range(32)]
    wires = [f"beat.out>coin-{n}.in" for n in range(32)]
    wires += [
        f"coin-{n}.{side}>count-{n}.{way}" for n in range(32) for side, way in (("yes", "up"), ("no", "down"))
    ]
    levels = [f"count-{n}.reached" for n in range(32)]
    for n in range(191):
        nodes.append(node(f"gate-{n}", draw.choice(["xor", "xor", "and", "or", "not"])))
        wires += [f"{level}>gate-{n}.in" for level in draw.sample(levels, 5 if n < 100 else 4)]
        levels.append(f"gate-{n}.out")
    wires += [f"{levels[-1 - n]}>door-{n}.open" for n in range(64)]
    return arena_content(*(door(f"door-{n}") for n in range(64)), nodes=nodes, wires=wires)


def digest(content, seed):
    logic = Logic(content, seed)
    return hashlib.sha256(repr([(logic.step({}), logic.state()) for _ in range(200)]).encode()).hexdigest()


def test_a_graph_at_every_cap_at_once_runs_the_same_in_any_process():
    content = at_every_cap()
    used = cap_usage(content.nodes, content.document.wires)
    assert used == {cap: content.profile.limit(cap) for cap in used}
    code = "from tests.packs.runtime.test_logic import *; print(digest(at_every_cap(), 5))"
    elsewhere = subprocess.check_output(
        [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": "7"}, text=True
    )
    assert digest(content, 5) == elsewhere.strip() != digest(content, 6)


def can_open(nodes, wires, free=("a.pressed", "a.down"), **more):
    return possible_signal_ranges(arena_content(*PLATES, door(), nodes=nodes, wires=wires), free, **more)[
        "door.open"
    ].can_be_on


def test_a_door_needs_every_plate_of_an_and():
    graph = [node("n", "and")], ["a.pressed>n.in", "b.pressed>n.in", "n.out>door.open"]
    assert not can_open(*graph)
    assert can_open(*graph, free=("a.pressed", "b.pressed"))
    assert can_open(*graph, held={"b.pressed": 1})


def test_levels_that_contradict_each_other_open_nothing():
    wires = ["a.pressed>no.in", "no.out>n.in", "a.pressed>n.in", "n.out>door.open"]
    assert not can_open([node("no", "not"), node("n", "and")], wires)
    assert can_open([node("no", "not"), node("n", "or")], wires)


@pytest.mark.parametrize(("target", "opens"), [(2, True), (3, False)])
def test_switches_that_work_once_count_only_so_far(target, opens):
    graph = [node("n", "counter", target=target)], ["a.down>n.up", "b.down>n.up", "n.reached>door.open"]
    assert can_open(*graph, free=(), once=("a.down", "b.down")) == opens


def test_a_loop_counts_without_end_but_only_once_something_starts_it():
    nodes = [node("loop", "delay", by="1t"), node("n", "counter", target=30_000)]
    wires = ["a.down>loop.in", "loop.out>loop.in", "loop.out>n.up", "n.reached>door.open"]
    assert can_open(nodes, wires, free=(), once=("a.down",))
    assert not can_open(nodes, wires, free=())


def random_graph(draw):
    profile = arena_content().profile
    chosen = [profile.nodes[type] for type in draw.choices(sorted(profile.nodes), k=8)]
    small = {
        "by": "2t",
        "every": "3t",
        "duration": "2t",
        "times": 2,
        "target": 2,
        "startOn": draw.random() < 0.5,
    }
    nodes, wires = [], []
    outputs = {"level": ["a.pressed", "b.pressed"], "pulse": ["a.down", "b.down", "c.down"], "number": []}
    for n, spec in enumerate(chosen):
        p = {**spec.example, **{name: value for name, value in small.items() if name in spec.params}}
        nodes.append({"id": f"n{n}", "type": spec.type, "p": p})
        for port in spec.ports.values():
            if port.direction == "in" and (offered := outputs[port.signal]):
                count = 1 if port.signal == "number" else draw.choice([0, 1, 1, 2])
                wires += [f"{source}>n{n}.{port.name}" for source in draw.sample(offered, count)]
        for port in spec.ports.values():
            if port.direction == "out":
                outputs[port.signal].append(f"n{n}.{port.name}")
    return arena_content(*PLATES, nodes=nodes, wires=wires)


def test_what_is_ruled_out_never_happens():
    draw = random.Random(2)
    for _ in range(150):
        content = random_graph(draw)
        spans, logic = (
            possible_signal_ranges(content, free=("a.pressed", "a.down"), once=("c.down",)),
            Logic(content),
        )
        for tick in range(30):
            logic.step({"a.pressed": draw.random() < 0.6, "a.down": draw.random() < 0.3, "c.down": tick == 4})
            for name, value in logic.signals().items():
                assert spans[name].low <= value <= spans[name].high, (name, content.document)
