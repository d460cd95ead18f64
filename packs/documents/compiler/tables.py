"""Checks what a table needs beyond the types of its cells: no two rows have the same key."""

from collections.abc import Mapping
from typing import Any

from packs.base.hints import quoted
from packs.documents.compiler.scalars import stored_text
from packs.documents.compiler.scope import Scope
from packs.engine.specs import BlockSpec
from packs.engine.tables import ROWS, key_column


def check_row_keys(scope: Scope, table: BlockSpec, raw_params: Mapping[str, Any], path: str) -> None:
    """Report each row whose key an earlier row has. It reads the source, so that other mistakes hide none."""
    rows = raw_params.get(ROWS)
    if not isinstance(rows, list):
        return
    column = key_column(table)
    seen = set()
    for index, row in enumerate(rows):
        key = row.get(column) if isinstance(row, dict) else None
        if isinstance(key, str):
            key = stored_text(key)
        elif not isinstance(key, int | float):
            continue
        if key in seen:
            found = f"{quoted(key)} is already the key of an earlier row"
            hint = f"Give this row its own {column}, or delete it."
            scope.report(f"{path}/{ROWS}/{index}/{column}", "duplicate-row", found, hint)
        seen.add(key)
