import pytest

from tests.support.arenas import arena, block, door, node, plate
from tests.support.documents import findings_of

NODES = [
    node("both", "and"),
    node("not", "not"),
    node("hits", "counter"),
    node("few", "compare", **{"is": "below"}),
]


def mistakes(*wires, nodes=NODES, blocks=()):
    return findings_of(arena(plate("a"), plate("b"), door(), *blocks, nodes=nodes, wires=wires))


def test_a_sound_graph_has_no_findings():
    assert mistakes("a.pressed>both.in", "b.pressed>both.in", "both.out>door.open", "a.down>hits.up") == []


@pytest.mark.parametrize(
    ("wire", "rule", "path", "hint"),
    [
        ("boht.out>door.open", "wire-end", "/0/0", '"both.out"'),
        ("a.presed>door.open", "wire-end", "/0/0", '"a.pressed"'),
        ("a.pressed>floor.open", "wire-end", "/0/1", "another block"),
        ("door.open>a.pressed", "wire-direction", "/0", '["a.pressed", "door.open"]'),
        ("a.pressed>both.out", "wire-direction", "/0/1", '"both.in"'),
        ("a.pressed>hits.up", "wire-signal", "/0", "Use a.down"),
        ("both.out>hits.up", "wire-signal", "/0", 'logic.edge node n between them: ["both.out", "n.in"]'),
        ("a.down>both.in", "wire-signal", "/0", "logic.latch"),
        ("hits.value>door.open", "wire-signal", "/0", "hits.reached"),
        ("not.out>not.in", "logic-cycle", "/0", "lag"),
    ],
)
def test_a_wrong_wire_is_named_with_its_fix(wire, rule, path, hint):
    (finding,) = mistakes(wire)
    assert (finding.rule, finding.path) == (rule, f"/logic/wires{path}")
    assert hint in finding.hint


def test_a_wire_may_not_repeat_and_a_number_takes_one():
    assert [each.rule for each in mistakes("a.pressed>both.in", "a.pressed>both.in")] == ["wire-repeated"]
    numbers = [*NODES, node("match", "match")]
    assert [each.rule for each in mistakes("hits.value>few.a", "match.alive>few.a", nodes=numbers)] == [
        "wire-repeated"
    ]


def test_a_loop_needs_a_state_node():
    (finding,) = mistakes("both.out>not.in", "not.out>both.in")
    assert "both -> not" in finding.found
    assert (
        mistakes(
            "both.out>lag.in",
            "lag.out>not.in",
            "not.out>both.in",
            nodes=[*NODES, node("lag", "lag", by="1t")],
        )
        == []
    )


def test_an_edge_does_not_break_a_loop_and_a_block_does():
    nodes = [node("edge", "edge"), node("gate", "gate"), node("pick", "pick")]
    assert [each.rule for each in mistakes("gate.out>pick.in", "pick.a>gate.in", nodes=nodes)] == [
        "logic-cycle"
    ]
    assert mistakes("door.closed>edge.in", "edge.rose>door.toggle", nodes=nodes) == []


def test_each_loop_is_reported_once():
    assert [each.path for each in mistakes("not.out>not.in", "both.out>both.in")] == [
        "/logic/wires/0",
        "/logic/wires/1",
    ]


def test_a_node_with_a_mistake_causes_no_second_finding():
    assert (
        len(mistakes("a.down>wait.in", "wait.out>door.toggle", nodes=[node("wait", "delay", by="soon")])) == 1
    )


@pytest.mark.parametrize(
    ("states", "transition", "path"),
    [
        (["calm", "alarm"], {"to": "alram", "on": "trip"}, "transitions/0/to"),
        (["calm", "alarm"], {"from": "idle", "to": "alarm", "on": "trip"}, "transitions/0/from"),
        (["calm", "alarm"], {"to": "alarm"}, "transitions/0"),
        (["calm", "alarm"], {"to": "alarm", "on": "calm"}, "transitions/0/on"),
        (["calm", "calm"], {"to": "calm", "on": "trip"}, "states/1"),
        (["calm", "reset"], {"to": "calm", "on": "trip"}, "states/1"),
        (["calm", "red.alert"], {"to": "calm", "on": "trip"}, "states/1"),
    ],
)
def test_a_state_machine_is_checked(states, transition, path):
    (finding,) = mistakes(
        "a.down>m.trip", nodes=[node("m", "machine", states=states, transitions=[transition])]
    )
    assert (finding.rule, finding.path) == ("state-machine", f"/logic/nodes/0/p/{path}")


def timeline(*cues):
    return [block("script", "map.timeline", cues=[{"at": "1s", **cue} for cue in cues])]


def test_a_cue_is_a_port_of_its_name():
    cues = timeline({"name": "ping"}, {"name": "hold", "for": "1s"})
    assert mistakes("script.ping>door.toggle", "script.hold>door.open", blocks=cues) == []
    assert [each.rule for each in mistakes("script.ping>door.open", blocks=cues)] == ["wire-signal"]


@pytest.mark.parametrize("second", [{"name": "restart"}, {"name": "a.b"}, {"name": "ping", "for": "1s"}])
def test_a_cues_name_is_checked(second):
    (finding,) = mistakes("script.ping>door.toggle", blocks=timeline({"name": "ping"}, second))
    assert (finding.rule, finding.path) == ("cue-name", "/blocks/6/p/cues/1/name")


def many(kind, count, **p):
    return [node(f"{kind}-{n}", kind, **p) for n in range(count)]


@pytest.mark.parametrize(
    ("graph", "found"),
    [
        (lambda extra: {"nodes": many("or", 256 + extra)}, "257 nodes"),
        (lambda extra: {"nodes": many("latch", 32 + extra)}, "33 state nodes"),
        (lambda extra: {"nodes": many("counter", 32) + many("edge", extra)}, "65 bytes of state"),
        (
            lambda extra: {
                "nodes": many("or", 33) + many("and", 32),
                "wires": [f"or-{n // 32}.out>and-{n % 32}.in" for n in range(1024 + extra)],
            },
            "1,025 wires",
        ),
        (
            lambda extra: {
                "nodes": many("or", 1),
                "wires": [f"or-0.out>door-{n}.open" for n in range(64 + extra)],
            },
            "65 wired block inputs",
        ),
    ],
)
def test_a_graph_may_reach_each_cap_and_not_pass_it(graph, found):
    doors = [door(f"door-{n}") for n in range(65)]
    assert findings_of(arena(*doors, **graph(0))) == []
    (finding,) = findings_of(arena(*doors, **graph(1)))
    assert finding.rule == "logic-cap"
    assert finding.found.startswith(found)
