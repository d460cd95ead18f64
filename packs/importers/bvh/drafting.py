"""The blocks of a taunt or a film that plays a take, ready for the gate as they are."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from packs.animation.performance import Performance
from packs.animation.playback import Conditions
from packs.animation.skeleton import wrapped
from packs.assets.takes import Take
from packs.base.units import TICKS_PER_SECOND, format_quantity
from packs.gate.figures.arenas import arenas_with_room
from packs.model.content import Content

Block = dict[str, Any]
ASSET = "motion"

_SHORTEST = TICKS_PER_SECOND
# The time that a victim needs to fall, and in mm how far ahead of the killer they stand.
_FALL_TICKS, _VICTIM_GAP = TICKS_PER_SECOND, 1000
# In mm: more travel than this is taken out of a taunt, and scaled down in a film.
_TAUNT_TRAVEL, _FILM_TRAVEL = 500, 4000
# In mm: a killer this close to the farthest point of the take is near the victim.
_NEAR = 500


@dataclass(frozen=True, slots=True)
class Draft:
    blocks: list[Block]
    guessed: list[str]
    left_out: list[str]


def draft_taunt(take: Take, most_ticks: int) -> Draft:
    first, last, left_out = _liveliest(take, most_ticks)
    clip = _playing(take, first, last) | {"blendIn": "0s"}
    if _travel(take.rows[first : last + 1]) > _TAUNT_TRAVEL:
        clip["travel"] = 0
        left_out.append('Its travel, since a taunt plays on the spot. The block\'s "travel" brings it back.')
    blocks = [
        _block("kind", "perf.kind", length=_time(max(last - first, _SHORTEST))),
        _block("capture", "perf.clip", **clip),
        _block("ease", "perf.blend", **{"in": "0.25s"}),
    ]
    return Draft(blocks, [], left_out)


def draft_film(take: Take, most_ticks: int, build: Callable[[list[Block]], Content]) -> Draft:
    first, last, left_out = _liveliest(take, most_ticks - _FALL_TICKS)
    rows, clip = take.rows[first : last + 1], _playing(take, first, last)
    percent = min(100, 100 * _FILM_TRAVEL // max(_travel(rows), 1))
    if percent < 100:
        clip["travel"] = f"{percent}%"
        left_out.append(f"{100 - percent}% of its travel, so that it fits an arena.")
    xs = [(row[0] - rows[0][0]) * percent // 100 for row in rows]
    # The blow is the sharpest move that the killer makes while near the victim.
    effort = [0, *_effort(rows)]
    blow = max((tick for tick, x in enumerate(xs) if x >= max(xs) - _NEAR), key=effort.__getitem__)
    victim = {"on": "victim", "after": "blow"}
    blocks = [
        _block("clock", "film.clock", length=_time(max(last - first, blow + _FALL_TICKS))),
        _block(
            "killer",
            "film.cast",
            role="killer",
            x=format_quantity(-round(max(xs) + _VICTIM_GAP, -1), "length"),
        ),
        _block("victim", "film.cast", role="victim", x="0m", facing="left", pose="builtin:guard"),
        _block("blow", "film.mark", at=_time(blow), event="kill"),
        _block("capture", "film.take", actor="killer", **clip),
        _block("fall", "film.take", kind="clip", actor="victim", after="blow", clip="builtin:collapse"),
        _block("stars", "fx.burst", **victim, shape="star", size="18cm") | {"gore": ["low"]},
        _block("blood", "film.blood", **victim) | {"gore": ["medium"]},
        _block("more-blood", "film.blood", **victim, count=80, spread="90deg") | {"gore": ["extreme"]},
        _block("resume", "film.handoff", actor="killer"),
    ]
    arenas = [
        {"arena": f"builtin:{name}", "plays": fits}
        for name, fits in arenas_with_room([Performance(build(blocks), Conditions())]).items()
    ]
    guessed = [
        f'The kill is at {_time(blow)}, the sharpest move near the victim. Move the mark "blow" to change it.'
    ]
    return Draft([*blocks, _block("arenas", "film.fit", arenas=arenas)], guessed, left_out)


def _liveliest(take: Take, most_ticks: int) -> tuple[int, int, list[str]]:
    """The first and last tick of the stretch with the most movement, and a note if that is not all."""
    last = len(take.rows) - 1
    if last <= most_ticks:
        return 0, last, []
    totals = [0, *accumulate(_effort(take.rows))]
    # Tenths of a second read better in the document than ticks do.
    first = max(range(0, last - most_ticks + 1, 6), key=lambda tick: totals[tick + most_ticks] - totals[tick])
    note = (
        f"All but the liveliest part, {_time(first)} to {_time(first + most_ticks)}, to keep within the cap. "
        'The take holds the rest: change "from" and "to".'
    )
    return first, first + most_ticks, [note]


def _effort(rows: Sequence[Sequence[int]]) -> list[int]:
    return [
        sum(abs(wrapped(b - a)) for a, b in zip(one[2:], two[2:], strict=True)) for one, two in pairwise(rows)
    ]


def _travel(rows: Sequence[Sequence[int]]) -> int:
    return max(row[0] for row in rows) - min(row[0] for row in rows)


def _playing(take: Take, first: int, last: int) -> dict[str, Any]:
    trim = {"from": _time(first), "to": _time(last)} if last - first < len(take.rows) - 1 else {}
    return {"kind": "file", "take": ASSET, **trim}


def _block(id: str, type: str, **p: Any) -> Block:
    return {"id": id, "type": type, "p": p}


def _time(ticks: int) -> str:
    return format_quantity(ticks, "time")
