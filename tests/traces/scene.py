"""Writes a scene: a small map and a script.

The floor's top is at y = 0 and a fighter starts at (0, 0), unless the scene has its own `floor` or `spawns`.
"""

from tests.support.maps import block, solid, spawns

_USUAL_BLOCKS = (block("frame", "frame", -9, -4, 9, 9), solid("floor", -6, -1, 8, 0), spawns((0, 0)))


def scene(script, ticks, *blocks, nodes=(), wires=""):
    """`script` is like "0 right;20 right+jump;30 hit:crate", in ticks. `wires` is like "a.out>b.in c.out>d.in"."""
    commands = []
    for step in filter(None, script.split(";")):
        tick, action = step.split()
        commands.append(f"{tick}t:{action}" if ":" in action else f"{tick}t:input:0:{action}")
    by_id = {each["id"]: each for each in (*_USUAL_BLOCKS, *blocks)}
    logic = {"nodes": list(nodes), "wires": [wire.split(">") for wire in wires.split()]}
    return list(by_id.values()), logic, ";".join(commands), ticks


def key(at, value, ease="linear"):
    return {"at": at, "value": value, "ease": ease}
