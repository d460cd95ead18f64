"""Keeps an answer small enough for a model to read, by selecting a part of it or giving only its outline."""

import json
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from packs.base.findings import Finding, pointer
from packs.base.jsonc.source import steps_of
from studio_cli.framework.result import Result

# About 8,000 tokens.
MAX_CHARACTERS = 30_000
_MAX_OUTLINE_ENTRIES = 200
_MAX_EXCERPT_CHARACTERS = 60


def narrow(result: Result, *, select: str = "", offset: int = 0, limit: int | None = None) -> Result:
    """Return the result with only the requested part of its data, or with an outline if that is too large.

    `select` is a JSON Pointer, and `offset` and `limit` page through the value there. The command has already
    run, so a mistake in these is a warning: it must not look as if the command failed.
    """
    if select or offset or limit:
        result = _select(result, select, offset, limit)
    if _json_length(result.data) <= MAX_CHARACTERS:
        return result
    value = result.data.get("selected", result.data)
    warning = Finding(
        rule="answer-too-large",
        found=f"The answer has {_json_length(value):,} characters, so `data` holds its outline",
        hint="Call again with `select` set to one of the outline's pointers, or with `offset` and `limit`.",
    )
    return _with_outline(result, value, select, offset, warning)


def _select(result: Result, select: str, offset: int, limit: int | None) -> Result:
    """Return the result with one page of the value at `select`.

    If there is no such value, return an outline of the deepest value that the pointer does reach.
    """
    value = json.loads(json.dumps(dict(result.data)))
    reached = ""
    for key in _split_pointer(select):
        entries = _entries(value)
        if key not in entries:
            hint = "Set `select` to one of the outline's pointers."
            warning = Finding(rule="usage", found=f"`data` has no {select}", hint=hint)
            return _with_outline(result, value, reached, 0, warning)
        value = entries[key]
        reached += pointer(key)
    if not isinstance(value, list | dict | str):
        return replace(result, data={"selected": value})

    # JSON Schema accepts 2.0 as an integer, but a slice does not.
    start = int(offset)
    end = None if limit is None else int(offset + limit)
    page: Any
    if isinstance(value, dict):
        page = dict(islice(value.items(), start, end))
    else:
        page = value[start:end]
    return replace(result, data={"selected": page, "total": len(value)})


def _split_pointer(select: str) -> list[str]:
    """Return the keys of a JSON Pointer. Its first slash may be left out."""
    if not select:
        return []
    return steps_of("/" + select.removeprefix("/"))


def _with_outline(result: Result, value: Any, value_pointer: str, offset: int, warning: Finding) -> Result:
    """Return the result with the warning, and as its data the pointer and an excerpt of each entry of `value`."""
    outline = {}
    for key, entry in islice(_entries(value, first_index=offset).items(), _MAX_OUTLINE_ENTRIES):
        outline[value_pointer + pointer(key)] = _excerpt(entry)
    return replace(result, data={"outline": outline}, warnings=[*result.warnings, warning])


def _entries(value: Any, first_index: int = 0) -> Mapping[str, Any]:
    """Return an object's members by key, or a list's elements by index. Any other value has no entries."""
    if isinstance(value, list | tuple):
        return {str(index): element for index, element in enumerate(value, int(first_index))}
    if isinstance(value, Mapping):
        return value
    return {}


def _excerpt(value: Any) -> str:
    """Return a value's JSON, or if that is long, its beginning and its length."""
    text = json.dumps(value, ensure_ascii=False)
    if len(text) <= _MAX_EXCERPT_CHARACTERS:
        return text
    return f"{text[:_MAX_EXCERPT_CHARACTERS]}… ({len(text):,} characters)"


def _json_length(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False))
