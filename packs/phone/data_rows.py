"""Reads the rows of a table in a data pack. A pack leaves out defaults, so they come from the exported profile."""

from collections.abc import Mapping, Sequence
from typing import Any

Json = Mapping[str, Any]


def read_rows(document: Json, table_id: str, profile: Json) -> dict[str, dict[str, Any]]:
    """Return a table's rows by key. Raises KeyError if the document has no such table, or the profile lacks it."""
    for block in document["blocks"]:
        if block["id"] != table_id:
            continue
        declared = profile["blocks"][block["type"]]
        if "data" not in declared["kinds"]:
            break
        (rows_param,) = declared["params"]
        key_column = rows_param["of"]["fields"][0]["name"]
        return {str(row[key_column]): row for row in _filled(rows_param, block["p"]["rows"])}
    raise KeyError(f"the pack has no table called {table_id}")


def _filled(param: Json, value: Any) -> Any:
    """Return a value with the defaults filled in at every depth."""
    if value is None:
        return None
    match param["type"]:
        case "record":
            return _filled_fields(param["fields"], value)
        case "union":
            return _filled_fields(param["variants"][value[param["tag"]]], value)
        case "keyframes":
            return [_filled_fields(param["fields"], keyframe) for keyframe in value]
        case "list":
            return [_filled(param["of"], item) for item in value]
        case _:
            return value


def _filled_fields(fields: Sequence[Json], values: Json) -> dict[str, Any]:
    filled = {}
    for field in fields:
        value = values.get(field["name"], field.get("default"))
        filled[field["name"]] = _filled(field, value)
    return filled
