"""Says what a table is: a block of a `data` document, whose `rows` are records. The first column is the rows' key."""

from collections.abc import Mapping

from packs.engine.kinds import Kind
from packs.engine.parse import Json
from packs.engine.specs import BlockSpec, Param

TABLE_KIND: Kind = "data"
# The release of Packhouse that brought the kind. An earlier one refuses a profile that names it.
TABLES_RELEASE = "1.1"
ROWS = "rows"
# A block that binds only these may stand beside the tables.
LANGUAGE_BEHAVIOURS = ("phrases", "typefaces")


def is_table(spec: BlockSpec) -> bool:
    """Return whether a block is a table. A data document's other blocks hold its translations and fonts."""
    return TABLE_KIND in spec.kinds and not spec.behaviours


def columns_of(table: BlockSpec) -> Mapping[str, Param]:
    """Return a table's columns by name, in their declared order."""
    row = table.params[ROWS].of
    assert row is not None
    return row.fields


def key_column(table: BlockSpec) -> str:
    """Return the name of the column whose value no two rows share."""
    return next(iter(columns_of(table)))


def has_only_tables(source: Json) -> bool:
    """Return whether a profile's JSON declares tables, and no other block or node."""
    blocks = source.get("blocks")
    if not blocks or source.get("nodes"):
        return False
    return all(TABLE_KIND in block["kinds"] for block in blocks)


def is_language_block(declaration: Json) -> bool:
    """Return whether a block's JSON declares one that only holds translations or fonts."""
    bindings = declaration.get("behaviours")
    if not bindings or declaration.get("modes"):
        return False
    return all(binding["use"] in LANGUAGE_BEHAVIOURS for binding in bindings)
