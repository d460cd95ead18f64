"""Small films, skins and taunts that pass the gate, for tests to change one thing in."""

from packs.animation.performance import Performance
from packs.animation.playback import Conditions
from packs.assets.takes import Take, write_take
from tests.support.documents import content_of, document

DEGREE = 65536 / 360
ARENAS = [
    {"arena": f"builtin:{name}", "plays": name == "open"} for name in ("open", "room", "corridor", "ledge")
]


def block(id, type, gore=None, **p):
    return {"id": id, "type": type, "p": p} | ({"gore": gore.split()} if gore else {})


def key(at, pose=None, ease="linear", *, x=None, lift=None, turned=None, **joints):
    value = {
        "pose": pose and f"builtin:{pose}",
        "x": x,
        "lift": lift,
        "turned": turned,
        "joints": joints or None,
    }
    return {"at": at, "value": {name: each for name, each in value.items() if each is not None}, "ease": ease}


def by_gore(low, medium, extreme):
    return {"gore": {"low": low, "medium": medium, "extreme": extreme}}


def _with(kind, usual, blocks, without, keys):
    """A block takes the place of the usual one with its id."""
    merged = {each["id"]: each for each in (*usual, *blocks)}
    return document(kind, [each for id, each in merged.items() if id not in without], **keys)


def film(*blocks, without=(), **keys):
    usual = [
        block("clock", "film.clock", length="2s"),
        block("killer", "film.cast", role="killer", x="-1m"),
        block("victim", "film.cast", role="victim", x="1m", facing="left"),
        block("blood", "film.blood", on="victim", at="1s", count=by_gore(0, 5, 10)),
        block("fit", "film.fit", arenas=ARENAS),
    ]
    return _with("film", usual, blocks, without, keys)


def skin(*blocks, weapon=None, **keys):
    item = {"kind": "weapon", "weapon": f"builtin:{weapon}"} if weapon else {}
    return _with("skin", [block("item", "cos.item", **item)], blocks, (), keys)


def taunt(*blocks, **keys):
    return _with("taunt", [block("kind", "perf.kind", length="2s")], blocks, (), keys)


def performance_of(source, assets=None, **conditions):
    return Performance(content_of(source, assets=assets), Conditions(**conditions))


def raising_take(joint="upperArmR", degrees_a_tick=1, ticks=91):
    """A take in which one joint turns steadily, while the figure moves 10 mm a tick."""
    rows = tuple((10 * tick, 0, round(tick * degrees_a_tick * DEGREE)) for tick in range(ticks))
    return write_take(Take((joint,), rows))
