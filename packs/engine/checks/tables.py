"""Checks that each block of the kind `data` is declared as a table."""

from collections.abc import Iterator

from packs.base.findings import Finding
from packs.engine.checks.blocks import bad_profile
from packs.engine.parse import Json, declared_params, items_with_paths
from packs.engine.tables import ROWS, TABLE_KIND, is_language_block

_KEY_TYPES = ("text", "integer", "enum", "reference")
_KEYS_THAT_TABLES_LACK = ("modes", "ports", "behaviours")


def check_tables(merged: Json) -> Iterator[Finding]:
    """Check every table that a merged profile declares."""
    for node, path in items_with_paths(merged, "nodes", ""):
        if TABLE_KIND in node["kinds"]:
            yield bad_profile(
                f"{path}/kinds", "A data document has no logic", 'Take "data" out of this list.'
            )
    for block, path in items_with_paths(merged, "blocks", ""):
        if TABLE_KIND in block["kinds"] and not is_language_block(block):
            yield from _check_nothing_runs(block, path)
            yield from _check_rows(block, path)


def _check_nothing_runs(table: Json, path: str) -> Iterator[Finding]:
    """Report whatever would need a match or a figure to mean anything."""
    if set(table["kinds"]) != {TABLE_KIND}:
        yield bad_profile(f"{path}/kinds", "A table belongs only in a data document", 'Write ["data"].')
    for key in _KEYS_THAT_TABLES_LACK:
        if table.get(key):
            yield bad_profile(f"{path}/{key}", f"A table has no {key}", f'Delete "{key}".')
    for param, param_path in declared_params(table, path):
        if param.get("expr"):
            yield bad_profile(f"{param_path}/expr", "A table has no formulas", 'Delete "expr".')


def _check_rows(table: Json, path: str) -> Iterator[Finding]:
    """Check that a table's one parameter is a required list of records, whose first field can be a key."""
    params = table.get("params", ())
    if len(params) != 1 or not _is_rows(params[0]):
        found = (
            f'{table["type"]} is for data, so it needs one required parameter, "{ROWS}", a list of records'
        )
        hint = 'Write {"name": "rows", "type": "list", "help": "...", "of": {"type": "record", "fields": [...]}}.'
        yield bad_profile(f"{path}/params", found, hint)
        return
    key = params[0]["of"]["fields"][0]
    if key["type"] not in _KEY_TYPES or not _is_required(key):
        found = f"The first column, {key['name']}, cannot be the rows' key"
        hint = "Put first a column that names each row. It has no default, and is not optional."
        yield bad_profile(f"{path}/params/0/of/fields/0", found, hint, ", ".join(_KEY_TYPES))


def _is_rows(param: Json) -> bool:
    row = param.get("of", {})
    is_list_of_records = param["type"] == "list" and row.get("type") == "record" and bool(row.get("fields"))
    return param["name"] == ROWS and is_list_of_records and _is_required(param)


def _is_required(param: Json) -> bool:
    return "default" not in param and not param.get("optional")
