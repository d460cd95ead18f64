"""A spatial index, so that work near one spot does not grow with the size of the map."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Generic, TypeVar

from packs.analysis.step_budget import Budget
from packs.runtime.maps.geometry import Box

_Item = TypeVar("_Item")
# A column and a row of the grid.
_Cell = tuple[int, int]
# Cells are about 4 m wide: near the size of a ledge, and of a jump.
_CELL_BITS = 12
# An item that covers more cells is kept in one list that every query reads.
_MAX_CELLS = 1024


class SpatialIndex(Generic[_Item]):
    """Finds items by where their boxes are. Answers come in the order in which the items were given."""

    def __init__(self, entries: Iterable[tuple[Box, _Item]], budget: Budget) -> None:
        self._budget = budget
        # An item's number is its place in these two lists.
        self._boxes: list[Box] = []
        self._items: list[_Item] = []
        self._numbers_by_cell: dict[_Cell, list[int]] = defaultdict(list)
        self._huge_numbers: list[int] = []
        # The answers that `around` has given.
        self._items_by_cell: dict[_Cell, list[_Item]] = {}
        for box, item in entries:
            self._add(box, item)

    def within(self, box: Box) -> list[_Item]:
        """Return the items whose boxes overlap a box, or only touch it."""
        columns, rows = _cells_under(box)
        cell_count = len(columns) * len(rows)
        numbers = set(self._huge_numbers)
        if cell_count > len(self._items):
            numbers.update(range(len(self._items)))
        else:
            self._budget.spend(cell_count)
            for cell in product(columns, rows):
                numbers.update(self._numbers_by_cell.get(cell, ()))
        self._budget.spend(1 + len(numbers))

        x0, y0, x1, y1 = box
        boxes = self._boxes
        hits = []
        for number in numbers:
            other = boxes[number]
            if other.x0 <= x1 and x0 <= other.x1 and other.y0 <= y1 and y0 <= other.y1:
                hits.append(number)
        hits.sort()
        return [self._items[number] for number in hits]

    def around(self, x: int, y: int) -> Sequence[_Item]:
        """Return every item that covers a point, and some that do not. It is quick enough to call on every tick."""
        cell = (x >> _CELL_BITS, y >> _CELL_BITS)
        if cell not in self._items_by_cell:
            numbers = self._numbers_by_cell.get(cell, []) + self._huge_numbers
            self._items_by_cell[cell] = [self._items[number] for number in sorted(numbers)]
        return self._items_by_cell[cell]

    def _add(self, box: Box, item: _Item) -> None:
        """Store an item, and list it in each cell that its box touches."""
        number = len(self._items)
        self._boxes.append(box)
        self._items.append(item)
        columns, rows = _cells_under(box)
        cell_count = len(columns) * len(rows)
        if cell_count > _MAX_CELLS:
            self._huge_numbers.append(number)
            return
        self._budget.spend(cell_count)
        for cell in product(columns, rows):
            self._numbers_by_cell[cell].append(number)


def _cells_under(box: Box) -> tuple[range, range]:
    """Return the columns and the rows of the cells that a box touches."""
    columns = range(box.x0 >> _CELL_BITS, (box.x1 >> _CELL_BITS) + 1)
    rows = range(box.y0 >> _CELL_BITS, (box.y1 >> _CELL_BITS) + 1)
    return columns, rows
