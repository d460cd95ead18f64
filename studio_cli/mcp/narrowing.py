"""Keeping an answer small enough for a model to read."""

import json
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from packs.base.findings import Finding, pointer
from studio_cli.framework.result import Result

# About 8,000 tokens.
MAX_CHARACTERS = 30_000
_MAX_IN_OUTLINE = 200


def narrowed(result: Result, *, select: str = "", offset: int = 0, limit: int | None = None) -> Result:
    """The command has already run, so a narrowing that fails is a warning: it must not read as the command's."""
    if select or offset or limit:
        result = _selected(result, select, offset, limit)
    if _size(result.data) <= MAX_CHARACTERS:
        return result
    part = result.data.get("selected", result.data)
    found = f"The answer has {_size(part):,} characters, so `data` holds its outline"
    hint = "Call again with `select` set to one of the outline's pointers, or with `offset` and `limit`."
    return _outlined(result, part, select, offset, Finding(rule="answer-too-large", found=found, hint=hint))


def _selected(result: Result, select: str, offset: int, limit: int | None) -> Result:
    part, reached = json.loads(json.dumps(dict(result.data))), ""
    for step in select.removeprefix("/").split("/") if select else ():
        key = step.replace("~1", "/").replace("~0", "~")
        if key not in _entries(part):
            hint = "Set `select` to one of the outline's pointers."
            return _outlined(
                result, part, reached, 0, Finding(rule="usage", found=f"`data` has no {select}", hint=hint)
            )
        part, reached = _entries(part)[key], reached + pointer(key)
    if not isinstance(part, list | dict | str):
        return replace(result, data={"selected": part})
    end = None if limit is None else int(offset + limit)
    window = (
        dict(islice(part.items(), int(offset), end)) if isinstance(part, dict) else part[int(offset) : end]
    )
    return replace(result, data={"selected": window, "total": len(part)})


def _outlined(result: Result, part: Any, at: str, offset: int, why: Finding) -> Result:
    entries = islice(_entries(part, first=offset).items(), _MAX_IN_OUTLINE)
    outline = {at + pointer(key): _in_brief(value) for key, value in entries}
    return replace(result, data={"outline": outline}, warnings=[*result.warnings, why])


def _entries(part: Any, first: int = 0) -> Mapping[str, Any]:
    if isinstance(part, list | tuple):
        return {str(index): value for index, value in enumerate(part, int(first))}
    return part if isinstance(part, Mapping) else {}


def _in_brief(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 60 else f"{text[:60]}… ({len(text):,} characters)"


def _size(part: Any) -> int:
    return len(json.dumps(part, ensure_ascii=False))
