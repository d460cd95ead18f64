"""Turns a map's blocks and script left for right, and moves them to where every coordinate is negative."""

import re

# In millimetres. They are odd, so that halving a coordinate must round.
_SHIFT_X = -40_001
_SHIFT_Y = -30_003
_PLACES = ("at", "from", "to", "pivot", "points", "centre")
_OFFSETS = ("by", "path")
_REVERSED = ("pushX", "current", "turn", "angle", "sweep")
_SPEED_HAS_A_DIRECTION = ("map.belt", "map.rotor")
_OPPOSITES = {"left": "right", "right": "left", "rising": "falling", "falling": "rising"}


def mirrored_script(commands):
    return re.sub("left|right", lambda word: _OPPOSITES[word[0]], commands)


def mirrored_block(block):
    p = dict(block["p"])
    for name, value in block["p"].items():
        if name in _PLACES and isinstance(value, list):
            p[name] = _mirrored_points(value, _SHIFT_X, _SHIFT_Y)
        elif name in _OFFSETS:
            p[name] = _mirrored_points(value, 0, 0)
        elif name in ("x", "x0", "x1"):
            opposite = {"x0": "x1", "x1": "x0"}.get(name, name)
            p[opposite] = f"{_SHIFT_X - _millimetres(value)}mm"
        elif name in ("y0", "y1", "to"):
            p[name] = f"{_SHIFT_Y + _millimetres(value)}mm"
        elif name in _REVERSED or (name == "speed" and block["type"] in _SPEED_HAS_A_DIRECTION):
            p[name] = _negated(value)
        elif name == "slope":
            p[name] = _OPPOSITES[value]
    if "rows" in p:
        width = len(p["rows"][0]) * _millimetres(p["tile"])
        p["at"] = [f"{_millimetres(p['at'][0]) - width}mm", p["at"][1]]
        p["rows"] = [row[::-1].translate(str.maketrans("/\\", "\\/")) for row in p["rows"]]
    return block | {"p": p}


def _mirrored_points(value, shift_x, shift_y):
    if isinstance(value[0], list):
        return [_mirrored_points(point, shift_x, shift_y) for point in value]
    return [f"{shift_x - _millimetres(value[0])}mm", f"{shift_y + _millimetres(value[1])}mm"]


def _millimetres(text):
    if text.endswith("mm"):
        return int(text.removesuffix("mm"))
    return round(float(text.removesuffix("m")) * 1000)


def _negated(value):
    if isinstance(value, dict):
        return {"expr": f"-({value['expr']})", "else": _negated(value["else"])}
    if value.startswith("-"):
        return value.removeprefix("-")
    return f"-{value}"
