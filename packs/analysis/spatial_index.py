"""A spatial index, so that work near one spot does not grow with the size of the map."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Generic, TypeVar

from packs.analysis.step_budget import Budget
from packs.runtime.maps.geometry import Box

_T = TypeVar("_T")
# Cells are about 4 m wide: near the size of a ledge, and of a jump.
_CELL_BITS = 12
# Anything larger is kept in one list that every query reads.
_MAX_CELLS = 1024


class Index(Generic[_T]):
    """Answers come in the order in which the items were given, and include boxes that only touch."""

    def __init__(self, entries: Iterable[tuple[Box, _T]], budget: Budget) -> None:
        self._boxes: list[Box] = []
        self._items: list[_T] = []
        self._budget = budget
        self._cells: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._huge: list[int] = []
        self._by_cell: dict[tuple[int, int], list[_T]] = {}
        for number, (box, item) in enumerate(entries):
            self._boxes.append(box)
            self._items.append(item)
            columns, rows = _cells_under(box)
            if len(columns) * len(rows) > _MAX_CELLS:
                self._huge.append(number)
                continue
            budget.spend(len(columns) * len(rows))
            for cell in product(columns, rows):
                self._cells[cell].append(number)

    def within(self, box: Box) -> list[_T]:
        columns, rows = _cells_under(box)
        numbers = set(self._huge)
        if len(columns) * len(rows) > len(self._items):
            numbers.update(range(len(self._items)))
        else:
            self._budget.spend(len(columns) * len(rows))
            for cell in product(columns, rows):
                numbers.update(self._cells.get(cell, ()))
        self._budget.spend(1 + len(numbers))
        x0, y0, x1, y1 = box
        boxes = self._boxes
        hits = [n for n in numbers if (b := boxes[n])[0] <= x1 and x0 <= b[2] and b[1] <= y1 and y0 <= b[3]]
        return [self._items[number] for number in sorted(hits)]

    def around(self, x: int, y: int) -> Sequence[_T]:
        """All that may cover a point, and some that do not. It is quick enough to ask on every tick."""
        cell = x >> _CELL_BITS, y >> _CELL_BITS
        if cell not in self._by_cell:
            numbers = sorted((*self._cells.get(cell, ()), *self._huge))
            self._by_cell[cell] = [self._items[number] for number in numbers]
        return self._by_cell[cell]


def _cells_under(box: Box) -> tuple[range, range]:
    return (
        range(box.x0 >> _CELL_BITS, (box.x1 >> _CELL_BITS) + 1),
        range(box.y0 >> _CELL_BITS, (box.y1 >> _CELL_BITS) + 1),
    )
