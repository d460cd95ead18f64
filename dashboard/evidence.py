"""What an author's runner said of the real game. It may be any JSON; `ok` and `summary` are a convention."""

import json
from dataclasses import dataclass

# Indenting can make deeply nested JSON a thousand times longer, on the page that a pack is killed from.
_MAX_LAID_OUT = 1_000_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    text: str
    summary: str = ""
    failed: bool = False


def read_evidence(text: str) -> Evidence:
    try:
        value = json.loads(text)
        laid_out = _lay_out(value)
        # An escaped lone surrogate is JSON, but once unescaped it cannot go into a page.
        laid_out.encode()
    except (ValueError, RecursionError):
        return Evidence(text=text)
    said = value if isinstance(value, dict) else {}
    return Evidence(text=laid_out, summary=str(said.get("summary", "")), failed=said.get("ok") is False)


def _lay_out(value: object) -> str:
    pieces, length = [], 0
    for piece in json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(value):
        pieces.append(piece)
        length += len(piece)
        if length > _MAX_LAID_OUT:
            return json.dumps(value, ensure_ascii=False)
    return "".join(pieces)
