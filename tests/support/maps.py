"""Small maps for tests. A bare number in a length or a point is in metres."""

from packs.gate.maps.checks import checks
from tests.support.documents import built_of, content_of, document

_LENGTHS = {"x", "x0", "y0", "x1", "y1", "width", "height", "radius", "thickness", "tile"}
_POINTS = {"at", "to", "from", "by", "pivot", "points", "path"}


def _metres(value):
    if isinstance(value, list | tuple):
        return [_metres(each) for each in value]
    return f"{round(value, 3):g}m" if isinstance(value, int | float) else value


def block(id, type, *edges, **p):
    """`edges` are x0, y0, x1 and y1. Write `from_` for `from`."""
    p = dict(zip(("x0", "y0", "x1", "y1"), edges, strict=False)) | {k.rstrip("_"): v for k, v in p.items()}
    p = {key: _metres(value) if key in _LENGTHS | _POINTS else value for key, value in p.items()}
    return {"id": id, "type": f"map.{type}", "p": p}


def solid(id, *edges, **p):
    return block(id, "solid", *edges, **p)


def ledge(id, x0, x1, top, **p):
    return solid(id, x0, top - 0.3, x1, top, **{"oneWay": True, **p})


def ladder(id, x, y0, y1):
    return block(id, "traverse", kind="ladder", x=x, y0=y0, y1=y1)


def doorway(id="door", x=0, **p):
    return [block(id, "door", x, 0, x + 0.5, 2.5, **p), solid(f"{id}-wall", x, 2.5, x + 0.5, 14)]


def spawns(*points):
    return block("spawns", "spawns", points=points)


def node(id, type, **p):
    return {"id": id, "type": f"logic.{type}", "p": p}


FLOOR = solid("floor", -10, -1, 10, 0)
BOTH_ENDS = spawns((-8, 0), (8, 0))


def arena(*blocks, frame=(-16, -8, 16, 14), nodes=(), wires=(), **keys):
    logic = (
        {"logic": {"nodes": list(nodes), "wires": [list(wire) for wire in wires]}} if nodes or wires else {}
    )
    return document("map", [block("frame", "frame", *frame), *blocks], **logic, **keys)


def content(*blocks, **keys):
    return content_of(arena(*blocks, **keys))


def faults(*blocks, **keys):
    """The findings of the map checks."""
    built = built_of(arena(*blocks, **keys))
    return [
        each for check in checks(built.content, built.scenarios, formulas=True) for each in check.findings
    ]


def broken(*blocks, **keys):
    """The rules that a map breaks."""
    return [finding.rule for finding in faults(*blocks, **keys)]
