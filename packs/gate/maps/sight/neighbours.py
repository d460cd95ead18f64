"""Joins the cells of a grid that touch into groups."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import TypeVar

_Value = TypeVar("_Value")


def join_neighbours(values_by_cell: Mapping[tuple[int, int], _Value]) -> Iterator[list[_Value]]:
    """Yield each group of values that are joined by cells that touch. A cell is a column and a row."""
    left = dict(values_by_cell)
    while left:
        first_cell, first_value = left.popitem()
        group = [first_value]
        pending = [first_cell]
        while pending:
            column, row = pending.pop()
            for cell in product(range(column - 1, column + 2), range(row - 1, row + 2)):
                if cell in left:
                    group.append(left.pop(cell))
                    pending.append(cell)
        yield group
