"""The rules of a map's art that every painter shares. Art follows from the state, and is no part of it."""

from collections.abc import Mapping, Sequence
from typing import Any

from packs.model.content import BoundBehaviour
from packs.model.tile_rows import read_rows
from packs.runtime.values import Env, resolve


def frame_at(frames: Sequence[int], frame_ticks: int, tick: int) -> int:
    """Return the frame that an animation shows on a tick. It loops from the start of the match."""
    return frames[tick // frame_ticks % len(frames)]


def cell_size(tiling_slots: Mapping[str, Any]) -> tuple[int, int]:
    """Return the width and the height of a tile layer's cells."""
    return tiling_slots["tile"], tiling_slots["tileHeight"] or tiling_slots["tile"]


def tiles_in_one_view(tiling: BoundBehaviour, view: tuple[int, int], env: Env) -> int:
    """Return how many of a layer's tiles a view of this size may show: no more than it has, and no more than fit."""
    slots = resolve(tiling.slots, env)
    width, height = cell_size(slots)
    # A view that is not lined up with the grid shows a part of a cell at each side.
    most_columns = view[0] // width + 2
    most_rows = view[1] // height + 2
    tiles_by_row = []
    for row in read_rows(slots["rows"]):
        tiles_by_row.append(min(len(row) - row.count(None), most_columns))
    return sum(sorted(tiles_by_row)[-most_rows:])
