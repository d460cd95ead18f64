"""A small map that passes the gate, to which a test adds blocks, nodes and wires; and profiles with a change."""

import copy

from packs.engine.loading import builtin_profile, profile_from_json
from tests.support.documents import FRAME, content_of, document


def block(id, type, **p):
    return {"id": id, "type": type, "p": p}


def node(id, kind, **p):
    return block(id, f"logic.{kind}", **p)


def plate(id, x=2):
    return block(id, "map.plate", at=[f"{x}m", "0m"])


def switch(id, x=3, **p):
    return block(id, "map.switch", at=[f"{x}m", "0m"], **p)


def door(id="door"):
    """High up, where it is in nobody's way."""
    return block(id, "map.door", x0="-9m", y0="6m", x1="-8.5m", y1="8m")


def light(id="lamp", **p):
    return block(id, "map.art", **{"kind": "light", "at": ["0m", "2m"], "radius": "3m", **p})


def belt(speed, id="belt"):
    return block(id, "map.belt", x0="-3m", y0="0m", x1="-1m", y1="0.25m", speed=speed)


def formula(expr, otherwise):
    return {"expr": expr, "else": otherwise}


def arena(*blocks, nodes=(), wires=(), **keys):
    """The added blocks start at /blocks/3. A wire is written "a.out>b.in"."""
    ground = block("floor", "map.solid", x0="-8m", y0="-1m", x1="8m", y1="0m")
    spawns = block("spawns", "map.spawns", points=[["-6m", "0m"], ["6m", "0m"]])
    if nodes or wires:
        keys["logic"] = {"nodes": list(nodes), "wires": [wire.split(">") for wire in wires]}
    return document("map", [FRAME, ground, spawns, *blocks], **keys)


def arena_content(*blocks, profile=None, assets=None, deps=(), **keys):
    return content_of(arena(*blocks, **keys), profile, assets, deps)


def profile_with(change):
    source = copy.deepcopy(dict(builtin_profile().source))
    change(source)
    return profile_from_json(source)
