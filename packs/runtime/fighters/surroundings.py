"""Finds the blocks near a fighter, so that the work of a tick does not grow with the size of the map."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from packs.runtime.maps.geometry import Box, Slab
from packs.runtime.maps.reach import reach_of
from packs.runtime.maps.running_block import RunningBlock
from packs.runtime.maps.shapes import Shape
from packs.runtime.maps.world import World

# Cells are about 2 m wide.
_CELL_BITS = 11
# Anything that covers more cells is kept in one list that every look-up reads.
_MAX_CELLS = 4096
# The behaviours that act on a fighter who overlaps their block, or on which it acts.
_FELT = ("hazard", "force", "climb", "teleport", "sensor", "supply", "break")


class Piece(NamedTuple):
    """One slab of a body, with the box around it."""

    x0: int
    y0: int
    x1: int
    y1: int
    slab: Slab
    block: RunningBlock
    one_way: bool

    def top_under(self, x0: int, x1: int) -> int:
        """Return the highest point of its top edge between two x."""
        slab = self.slab
        if slab.top0 == slab.top1:
            return slab.top0
        if slab.top0 > slab.top1:
            return slab.top(x0)
        return slab.top(x1)

    def bottom_over(self, x0: int, x1: int) -> int:
        """Return the lowest point of its bottom edge between two x."""
        slab = self.slab
        if slab.bottom0 == slab.bottom1:
            return slab.bottom0
        if slab.bottom0 < slab.bottom1:
            return slab.bottom(x0)
        return slab.bottom(x1)


@dataclass(slots=True)
class Neighbourhood:
    """Everything that can ever be in some cells, in the document's order."""

    # The pieces of bodies that never move or go away.
    fixed: list[Piece] = field(default_factory=list)
    # The other bodies.
    changing: list[RunningBlock] = field(default_factory=list)
    # The blocks with a behaviour in `_FELT`.
    felt: list[RunningBlock] = field(default_factory=list)


class _Entry(NamedTuple):
    """A fixed piece, or a whole block, with the box that it never leaves."""

    box: Box
    block: RunningBlock
    piece: Piece | None


class Surroundings:
    """An index of a world's blocks by where each can ever be."""

    def __init__(self, world: World) -> None:
        self._entries: list[_Entry] = []
        self._cells: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._huge: list[int] = []
        self._neighbourhoods: dict[tuple[int, int, int, int], Neighbourhood] = {}
        # Each changing body's pieces, with the shape that they were last cut from.
        self._posed: dict[RunningBlock, tuple[Shape, list[Piece]]] = {}
        self._reaches: dict[RunningBlock, Box] = {}
        for block in world.blocks:
            if block.static.shape and not block.removed:
                self._add_block(block, reach_of(block.static, world.definition))

    def near(self, x0: int, y0: int, x1: int, y1: int) -> Neighbourhood:
        """Return all that may touch a box, and some that cannot."""
        key = (x0 >> _CELL_BITS, y0 >> _CELL_BITS, x1 >> _CELL_BITS, y1 >> _CELL_BITS)
        neighbourhood = self._neighbourhoods.get(key)
        if neighbourhood is None:
            neighbourhood = self._gather(*key)
            self._neighbourhoods[key] = neighbourhood
        return neighbourhood

    def pieces_within(self, x0: int, y0: int, x1: int, y1: int) -> list[Piece]:
        """Return the pieces of bodies that touch a box on this tick."""
        neighbourhood = self.near(x0, y0, x1, y1)
        candidates = neighbourhood.fixed
        for block in neighbourhood.changing:
            if self._may_touch(block, x0, y0, x1, y1) and block.may_overlap(x0 - 1, y0 - 1, x1 + 1, y1 + 1):
                candidates = candidates + self._pieces_now(block)
        pieces = []
        for piece in candidates:
            if piece.x0 <= x1 and x0 <= piece.x1 and piece.y0 <= y1 and y0 <= piece.y1:
                pieces.append(piece)
        return pieces

    def felt_by(self, box: Box) -> list[RunningBlock]:
        """Return the blocks with an effect that overlap a box on this tick."""
        blocks = []
        for block in self.near(*box).felt:
            if self._may_touch(block, *box) and block.overlaps(box):
                blocks.append(block)
        return blocks

    def look_at(self, block: RunningBlock) -> None:
        """Do what must be done before a fighter reads a block's state. In a match, that is nothing."""

    def _may_touch(self, block: RunningBlock, x0: int, y0: int, x1: int, y1: int) -> bool:
        """Return whether a block can ever touch a box, and is present."""
        reach = self._reaches[block]
        if reach.x0 > x1 or x0 > reach.x1 or reach.y0 > y1 or y0 > reach.y1:
            return False
        self.look_at(block)
        return block.status.present

    def _add_block(self, block: RunningBlock, reach: Box) -> None:
        self._reaches[block] = reach
        is_body = "body" in block.slots
        if is_body and not block.static.changes:
            for piece in _pieces_of(block, block.static.shape):
                self._add(_Entry(Box(piece.x0, piece.y0, piece.x1, piece.y1), block, piece))
        if (is_body and block.static.changes) or _is_felt(block):
            self._add(_Entry(reach, block, None))

    def _add(self, entry: _Entry) -> None:
        number = len(self._entries)
        self._entries.append(entry)
        columns = range(entry.box.x0 >> _CELL_BITS, (entry.box.x1 >> _CELL_BITS) + 1)
        rows = range(entry.box.y0 >> _CELL_BITS, (entry.box.y1 >> _CELL_BITS) + 1)
        if len(columns) * len(rows) > _MAX_CELLS:
            self._huge.append(number)
            return
        for cell in product(columns, rows):
            self._cells[cell].append(number)

    def _gather(self, column0: int, row0: int, column1: int, row1: int) -> Neighbourhood:
        numbers = set(self._huge)
        for cell in product(range(column0, column1 + 1), range(row0, row1 + 1)):
            numbers.update(self._cells.get(cell, ()))
        neighbourhood = Neighbourhood()
        for number in sorted(numbers):
            _, block, piece = self._entries[number]
            if piece:
                neighbourhood.fixed.append(piece)
                continue
            if "body" in block.slots and block.static.changes:
                neighbourhood.changing.append(block)
            if _is_felt(block):
                neighbourhood.felt.append(block)
        return neighbourhood

    def _pieces_now(self, block: RunningBlock) -> list[Piece]:
        """Return a changing body's pieces where it is on this tick."""
        shape = block.shape
        known = self._posed.get(block)
        if known is None or known[0] is not shape:
            known = (shape, list(_pieces_of(block, shape)))
            self._posed[block] = known
        return known[1]


def _is_felt(block: RunningBlock) -> bool:
    return any(name in block.slots for name in _FELT)


def _pieces_of(block: RunningBlock, shape: Shape) -> Iterator[Piece]:
    for slab in shape.slabs:
        yield _piece(slab, block, one_way=not block.static.is_solid)
    for slab in shape.ledge_slabs:
        yield _piece(slab, block, one_way=True)


def _piece(slab: Slab, block: RunningBlock, *, one_way: bool) -> Piece:
    bottom = min(slab.bottom0, slab.bottom1)
    top = max(slab.top0, slab.top1)
    return Piece(slab.x0, bottom, slab.x1, top, slab, block, one_way)
