"""The JSON reader agrees with `json` on plain JSON, and `fmt` keeps every value and is idempotent."""

import json
from typing import Any

from packs.base.findings import Refusal
from packs.base.jsonc.reader import MAX_DEPTH, read_json, read_json_strict
from packs.documents.edit.fmt import format_document
from packs.engine.loading import builtin_profile
from tests.fuzz.target import Target, shipped_documents

TRACED = (
    "packs.base.jsonc.reader",
    "packs.base.jsonc.error_recovery",
    "packs.base.encoding",
    "packs.documents.edit.pretty_print",
)
_SEEDS = (
    b'// a\n{"a": [1, /* b */ -2.50e+3, true, null,], // c\n "\\u00e9\\ud83d\\ude00\\n": {},}\n/* d */',
    "{'a': 1,5, b: “c” \"d\": [NaN, True, 1.5m, .5]}".encode(),
    '{"title": "é"}\r\n'.encode("utf-16"),
)


def run(data: bytes) -> None:
    try:
        source = read_json_strict(data)
    except Refusal as refusal:
        assert all(finding.hint for finding in refusal.findings)
        assert not _plain(data), "Plain JSON was refused"
        return
    for value in _plain(data):
        assert source.root.value == value
    try:
        once = format_document(source, builtin_profile())
        again = read_json(once.encode())
        assert again.root.value == source.root.value
        assert format_document(again, builtin_profile()) == once
    except Refusal as refusal:
        raise AssertionError("What fmt wrote was refused") from refusal


def _plain(data: bytes) -> list[Any]:
    """The value, if it is one that every JSON reader takes alike: no repeated key, NaN or half a character."""

    def once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(dict(pairs)) < len(pairs):
            raise ValueError
        return dict(pairs)

    def integer(text: str) -> int | float:
        return int(text) if len(text) <= 100 else float(text)

    try:
        value = json.loads(data.decode(), object_pairs_hook=once_each, parse_int=integer)
        json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except (ValueError, RecursionError):
        return []
    return [value] if _depth(value) <= MAX_DEPTH else []


def _depth(value: Any) -> int:
    if not isinstance(value, dict | list):
        return 0
    return 1 + max(map(_depth, value.values() if isinstance(value, dict) else value), default=0)


TARGET = Target(run=run, seeds=lambda: [*_SEEDS, *(each for each in shipped_documents() if len(each) < 1200)])
