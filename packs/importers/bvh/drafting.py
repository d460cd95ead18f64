"""Writes the blocks of a taunt or a film that plays a take. The draft is ready for the gate as it is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Any

from packs.animation.performance import Performance
from packs.animation.playback import Conditions
from packs.animation.skeleton import wrap_angle
from packs.assets.takes import Take
from packs.base.units import TICKS_PER_SECOND, format_quantity
from packs.gate.figures.arenas import arenas_with_room
from packs.importers.bvh.flattening import FIRST_ANGLE_COLUMN
from packs.model.content import Content

Block = dict[str, Any]
Rows = Sequence[Sequence[int]]
# The name of the take among the draft's assets.
TAKE_ASSET_NAME = "motion"

_MIN_TAUNT_TICKS = TICKS_PER_SECOND
# A trimmed take starts on a tenth of a second, which reads better in the document than a tick does.
_TRIM_STEP_TICKS = TICKS_PER_SECOND // 10
# The time that a victim needs to fall.
_FALL_TICKS = TICKS_PER_SECOND
# How far the victim stands beyond the farthest point that the killer reaches.
_VICTIM_GAP_MM = 1000
# A killer who is this close to that farthest point is near the victim.
_NEAR_VICTIM_MM = 500
# A taunt that travels farther than this has its travel taken out.
_MAX_TAUNT_TRAVEL_MM = 500
# A film that travels farther than this has its travel scaled down.
_MAX_FILM_TRAVEL_MM = 4000


@dataclass(frozen=True, slots=True)
class Draft:
    """A document's blocks, with sentences for the author about what was guessed and left out."""

    blocks: list[Block]
    guessed: list[str]
    left_out: list[str]


@dataclass(frozen=True, slots=True)
class _Excerpt:
    """The ticks of a take that the draft plays, from `first` to `last`, both included."""

    take: Take
    first: int
    last: int

    @property
    def ticks(self) -> int:
        return self.last - self.first

    @property
    def rows(self) -> Rows:
        return self.take.rows[self.first : self.last + 1]

    @property
    def is_trimmed(self) -> bool:
        return self.ticks < len(self.take.rows) - 1


def draft_taunt(take: Take, max_ticks: int) -> Draft:
    """Return a taunt that plays the take on the spot, trimmed to `max_ticks`."""
    excerpt = _find_liveliest_excerpt(take, max_ticks)
    left_out = _describe_trimming(excerpt)
    clip_params = _clip_params(excerpt)
    clip_params["blendIn"] = "0s"
    if _measure_travel(excerpt.rows) > _MAX_TAUNT_TRAVEL_MM:
        clip_params["travel"] = 0
        left_out.append('Its travel, since a taunt plays on the spot. The block\'s "travel" brings it back.')
    length = max(excerpt.ticks, _MIN_TAUNT_TICKS)
    blocks = [
        _block("kind", "perf.kind", {"length": _format_time(length)}),
        _block("capture", "perf.clip", clip_params),
        _block("ease", "perf.blend", {"in": "0.25s"}),
    ]
    return Draft(blocks, guessed=[], left_out=left_out)


def draft_film(take: Take, max_ticks: int, build: Callable[[list[Block]], Content]) -> Draft:
    """Return a film of at most `max_ticks` in which the killer plays the take, and the victim falls.

    `build` compiles blocks as a film, so that the draft can say which arenas it fits.
    """
    excerpt = _find_liveliest_excerpt(take, max_ticks - _FALL_TICKS)
    rows = excerpt.rows
    left_out = _describe_trimming(excerpt)
    clip_params = _clip_params(excerpt)
    travel = max(_measure_travel(rows), 1)
    travel_percent = min(100, 100 * _MAX_FILM_TRAVEL_MM // travel)
    if travel_percent < 100:
        clip_params["travel"] = f"{travel_percent}%"
        left_out.append(f"{100 - travel_percent}% of its travel, so that it fits an arena.")
    start_x = rows[0][0]
    killer_xs = [(row[0] - start_x) * travel_percent // 100 for row in rows]
    blow_tick = _find_blow_tick(rows, killer_xs)
    # The victim stands at 0. The distance is rounded to a whole centimetre.
    killer_start_x = -round(max(killer_xs) + _VICTIM_GAP_MM, -1)
    length = max(excerpt.ticks, blow_tick + _FALL_TICKS)

    blocks = _film_blocks(clip_params, length, killer_start_x, blow_tick)
    blocks.append(_arenas_block(build(blocks)))
    guessed = [
        f"The kill is at {_format_time(blow_tick)}, the sharpest move near the victim. "
        'Move the mark "blow" to change it.'
    ]
    return Draft(blocks, guessed, left_out)


def _film_blocks(
    clip_params: dict[str, Any], length: int, killer_start_x: int, blow_tick: int
) -> list[Block]:
    """Return all of a film's blocks, except the one that lists its arenas."""
    at_the_blow = {"on": "victim", "after": "blow"}
    fall_params = {"kind": "clip", "actor": "victim", "after": "blow", "clip": "builtin:collapse"}
    return [
        _block("clock", "film.clock", {"length": _format_time(length)}),
        _block("killer", "film.cast", {"role": "killer", "x": format_quantity(killer_start_x, "length")}),
        _block(
            "victim", "film.cast", {"role": "victim", "x": "0m", "facing": "left", "pose": "builtin:guard"}
        ),
        _block("blow", "film.mark", {"at": _format_time(blow_tick), "event": "kill"}),
        _block("capture", "film.take", {"actor": "killer", **clip_params}),
        _block("fall", "film.take", fall_params),
        _block("stars", "fx.burst", {**at_the_blow, "shape": "star", "size": "18cm"}, gore="low"),
        _block("blood", "film.blood", at_the_blow, gore="medium"),
        _block("more-blood", "film.blood", {**at_the_blow, "count": 80, "spread": "90deg"}, gore="extreme"),
        _block("resume", "film.handoff", {"actor": "killer"}),
    ]


def _arenas_block(film: Content) -> Block:
    """Return the block that says, for each built-in arena, whether the film has room to play there."""
    arenas = []
    for name, has_room in arenas_with_room([Performance(film, Conditions())]).items():
        arenas.append({"arena": f"builtin:{name}", "plays": has_room})
    return _block("arenas", "film.fit", {"arenas": arenas})


def _find_blow_tick(rows: Rows, killer_xs: list[int]) -> int:
    """Return the tick of the sharpest move that the killer makes while near the victim."""
    near_from_x = max(killer_xs) - _NEAR_VICTIM_MM
    near_ticks = []
    for tick, x in enumerate(killer_xs):
        if x >= near_from_x:
            near_ticks.append(tick)
    movement = _movement_by_tick(rows)
    return max(near_ticks, key=lambda tick: movement[tick])


def _find_liveliest_excerpt(take: Take, max_ticks: int) -> _Excerpt:
    """Return the whole take if it fits in `max_ticks`, and otherwise the stretch with the most movement."""
    last_tick = len(take.rows) - 1
    if last_tick <= max_ticks:
        return _Excerpt(take, 0, last_tick)
    movement_so_far = list(accumulate(_movement_by_tick(take.rows)))
    starts = range(0, last_tick - max_ticks + 1, _TRIM_STEP_TICKS)
    first = max(starts, key=lambda start: movement_so_far[start + max_ticks] - movement_so_far[start])
    return _Excerpt(take, first, first + max_ticks)


def _describe_trimming(excerpt: _Excerpt) -> list[str]:
    """Return the sentence that tells the author what was trimmed, or an empty list if nothing was."""
    if not excerpt.is_trimmed:
        return []
    return [
        f"All but the liveliest part, {_format_time(excerpt.first)} to {_format_time(excerpt.last)}, "
        'to keep within the cap. The take holds the rest: change "from" and "to".'
    ]


def _movement_by_tick(rows: Rows) -> list[int]:
    """Return, for each tick, how far all the joints together have turned since the tick before."""
    movement = [0]
    for row_before, row in pairwise(rows):
        total = 0
        for column in range(FIRST_ANGLE_COLUMN, len(row)):
            total += abs(wrap_angle(row[column] - row_before[column]))
        movement.append(total)
    return movement


def _measure_travel(rows: Rows) -> int:
    """Return the distance between the leftmost and the rightmost position, in millimetres."""
    xs = [row[0] for row in rows]
    return max(xs) - min(xs)


def _clip_params(excerpt: _Excerpt) -> dict[str, Any]:
    """Return the parameters that make a block play the excerpt."""
    params = {"kind": "file", "take": TAKE_ASSET_NAME}
    if excerpt.is_trimmed:
        params["from"] = _format_time(excerpt.first)
        params["to"] = _format_time(excerpt.last)
    return params


def _block(block_id: str, block_type: str, params: dict[str, Any], *, gore: str | None = None) -> Block:
    """Return a block as a document holds it. With `gore`, the block plays only at that gore level."""
    block: Block = {"id": block_id, "type": block_type, "p": params}
    if gore is not None:
        block["gore"] = [gore]
    return block


def _format_time(ticks: int) -> str:
    return format_quantity(ticks, "time")
