"""The evidence that an author's runner reported from the real game, prepared for a page.

Evidence may be any JSON. Its keys `ok` and `summary` are only a convention.
"""

import json
from dataclasses import dataclass

# Indenting can make deeply nested JSON a thousand times longer. The page that a pack is killed from must load.
_MAX_INDENTED_LENGTH = 1_000_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    """The evidence as text to show, and the runner's own verdict if it gave one."""

    text: str
    summary: str = ""
    failed: bool = False


def read_evidence(text: str) -> Evidence:
    """Indent the evidence and pick out its verdict. Text that cannot be indented is kept as it is."""
    try:
        value = json.loads(text)
        indented = _indent_json(value)
        # An escaped lone surrogate is valid JSON, but a page cannot hold it unescaped. This raises for one.
        indented.encode()
    except (ValueError, RecursionError):
        return Evidence(text=text)
    if not isinstance(value, dict):
        return Evidence(text=indented)
    return Evidence(text=indented, summary=str(value.get("summary", "")), failed=value.get("ok") is False)


def _indent_json(value: object) -> str:
    """Return the value as indented JSON, or as one line if the indented text would be too long."""
    pieces = []
    length = 0
    for piece in json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(value):
        pieces.append(piece)
        length += len(piece)
        if length > _MAX_INDENTED_LENGTH:
            return json.dumps(value, ensure_ascii=False)
    return "".join(pieces)
