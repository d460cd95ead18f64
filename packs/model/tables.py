"""Reads the rows of a compiled table."""

from collections.abc import Mapping
from typing import Any

from packs.engine.tables import ROWS, is_table, key_column
from packs.model.content import BoundBlock, Content


def tables_of(content: Content) -> list[BoundBlock]:
    """Return the tables of a data document, without the blocks that hold its translations and fonts."""
    return [block for block in content.blocks if is_table(block.spec)]


def rows_by_key(table: BoundBlock) -> dict[str, Mapping[str, Any]]:
    """Return a table's rows in their order, with defaults filled in. A key that is a number is written as text."""
    column = key_column(table.spec)
    return {str(row[column]): row for row in table.p[ROWS]}
