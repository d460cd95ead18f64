"""A map that is at every cap and budget of the built-in profile at once."""

from itertools import cycle, islice
from random import Random
from typing import Any

from packs.gate.cost import cost_on
from packs.model.content import Content
from packs.model.formula import formulas_in
from packs.model.graph import cap_usage
from tests.support.documents import content_of
from tests.support.maps import arena, block, ladder, ledge, node, solid, spawns

# The most that `alive` can be.
FIGHTERS = 8
_COLUMNS = 8
_ROWS = 4
_ROOMS = _COLUMNS * _ROWS
_ROOM_WIDTH = 20
_ROOM_HEIGHT = 9
_COUNTERS = 16
_XORS = 224
_XOR_WIRES = 944
_PLAIN_LIGHTS = 568

Json = dict[str, Any]


def fullest_map() -> Content:
    """Return the map. Raises AssertionError if the profile has changed, so that it is no longer full."""
    blocks = []
    for number in range(_ROOMS):
        blocks += _room(number)
    for number in range(FIGHTERS):
        x, y = _corner(4 * number + 1)
        ball = {"pivot": (x + 3, y + 8), "at": (x + 3, y + 4)}
        blocks.append(block(f"pendulum{number}", "hazard", kind="pendulum", **ball))
    for number in range(_PLAIN_LIGHTS):
        blocks.append(
            block(
                f"light{number}", "art", kind="light", at=_corner(number % _ROOMS), radius=2, droppable=True
            )
        )
    points = [(x + 2, y) for x, y in map(_corner, range(1, _ROOMS, 4))]
    frame = (-3, -4, _COLUMNS * _ROOM_WIDTH + 3, _ROWS * _ROOM_HEIGHT + 4)
    content = content_of(arena(*blocks, spawns(*points), frame=frame, nodes=_nodes(), wires=_wires()))
    _check_is_full(content)
    return content


def _corner(room: int) -> tuple[int, int]:
    return room % _COLUMNS * _ROOM_WIDTH, room // _COLUMNS * _ROOM_HEIGHT


def _room(number: int) -> list[Json]:
    """Return blocks that cost 18, and a light. The lift and the light each have a formula."""
    x, y = _corner(number)
    lift = block(f"lift{number}", "mover", at=(x + 19, y + 1), width=2, path=[(0, 4)])
    lift["p"]["speed"] = _longest_formula(number, "m/s")
    glow = block(f"glow{number}", "art", kind="light", at=(x, y + 3), droppable=True)
    glow["p"]["radius"] = _longest_formula(number, "m")
    return [
        solid(f"floor{number}", x, y - 0.5, x + 17, y),
        solid(f"ramp{number}", x + 5, y, x + 8, y + 1.5, slope="rising"),
        ledge(f"ledge{number}", x + 1, x + 5, y + 2.5),
        ladder(f"ladder{number}", x + 17.3, y, y + _ROOM_HEIGHT),
        block(f"rotor{number}", "rotor", x + 8, y + 3.8, x + 12, y + 4.2, beams=2),
        block(f"spikes{number}", "spikes", x + 11, y, x + 12, y + 0.4, onFor="1s", offFor="2s"),
        block(f"crate{number}", "prop", at=(x + 14, y), health=30, respawn="3s"),
        block(f"plate{number}", "plate", at=(x + 3, y)),
        lift,
        glow,
    ]


def _longest_formula(number: int, unit: str) -> Json:
    """Return a formula of 32 nodes. It reads the time, so that it must be worked out on every tick."""
    terms = [f"time * 0.01{unit}/s"] * 4
    terms += [
        f"alive * 0.1{unit}",
        f"score * 0.01{unit}",
        f"counter(counter{number % _COUNTERS}) * 0.01{unit}",
    ]
    return {"expr": f"abs(1{unit} + {' + '.join(terms)} + 0.1{unit})", "else": f"2{unit}"}


def _nodes() -> list[Json]:
    nodes = []
    for number in range(_COUNTERS):
        nodes.append(
            node(f"timer{number}", "timer", duration=f"{30 + 7 * number}t", repeat=True, autostart=True)
        )
        nodes.append(node(f"counter{number}", "counter", target=2 + number))
    return nodes + [node(f"xor{number}", "xor") for number in range(_XORS)]


def _wires() -> list[tuple[str, str]]:
    """Return the wires: timers count up, plates and counters feed the xors, and those turn the lifts and rotors."""
    wires = [(f"timer{number}.done", f"counter{number}.up") for number in range(_COUNTERS)]
    levels = [f"plate{number}.pressed" for number in range(_ROOMS)]
    levels += [f"counter{number}.reached" for number in range(_COUNTERS)]
    targets = list(islice(cycle(range(_XORS)), _XOR_WIRES))
    random = Random(1)
    for number in range(_XORS):
        wires += [(source, f"xor{number}.in") for source in random.sample(levels, targets.count(number))]
        levels.append(f"xor{number}.out")
    for number in range(_ROOMS):
        wires += [(levels.pop(), f"lift{number}.reverse"), (levels.pop(), f"rotor{number}.reverse")]
    return wires


def _check_is_full(content: Content) -> None:
    limit = content.profile.limit
    for cap, used in cap_usage(content.nodes, content.document.wires).items():
        assert used == limit(cap), (cap, used)
    sizes = [len(formula.nodes) for each in content.blocks for formula in formulas_in(each.p)]
    assert sizes == [limit("nodesPerFormula")] * limit("formulasPerDocument"), sizes
    # The low tier has room only for the blocks that affect play, and the high tier just holds all the lights too.
    low = cost_on(content, "low")
    high = cost_on(content, "high")
    assert low.total == low.budget, low.total
    assert high.before_dropping == high.budget, high.before_dropping
