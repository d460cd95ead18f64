"""Finds the changes between two versions of a table. Rows are matched by their keys, wherever they stand."""

import re
from collections.abc import Iterator

from packs.engine.tables import ROWS, columns_of
from packs.model.content import BoundBlock
from packs.model.tables import rows_by_key
from packs.review.changes import Change, compare_fields
from packs.review.exact_text import quote
from packs.review.format_values import ALL_ITEMS, fields_in_words


def row_name(table: BoundBlock, key: str) -> str:
    """Return a row's name, such as `weapons[rifle]`. A key that is not one plain word is quoted."""
    if not re.fullmatch(r"[A-Za-z0-9_:/.-]+", key):
        key = quote(key)
    return f"{table.id}[{key}]"


def compare_rows(old: BoundBlock, new: BoundBlock) -> Iterator[Change]:
    """Yield the rows that were removed, then the rows added and the cells changed, and then any change of order."""
    old_rows = rows_by_key(old)
    new_rows = rows_by_key(new)
    columns = columns_of(new.spec)
    effect = new.spec.params[ROWS].effect or new.spec.effect
    affects_play = effect == "sim" or any(column.effect == "sim" for column in columns.values())
    for key, row in old_rows.items():
        if key not in new_rows:
            name = row_name(new, key)
            words = fields_in_words(columns, row, max_items=ALL_ITEMS)
            yield Change("block", "removed", name, f"{name} is removed: {words}.", affects_play, before=words)
    for key, row in new_rows.items():
        name = row_name(new, key)
        if key in old_rows:
            yield from compare_fields("block", name, columns, old_rows[key], row, effect)
        else:
            words = fields_in_words(columns, row, max_items=ALL_ITEMS)
            yield Change("block", "added", name, f"{name} is added: {words}.", affects_play, after=words)

    old_order = [key for key in old_rows if key in new_rows]
    new_order = [key for key in new_rows if key in old_rows]
    for old_key, new_key in zip(old_order, new_order, strict=True):
        if old_key != new_key:
            sentence = f"The rows of {new.id} are in another order, from {row_name(new, new_key)} on."
            yield Change("block", "changed", f"{new.id}.{ROWS}", sentence, affects_play)
            return
