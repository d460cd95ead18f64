"""What an author's runner said of the real game. It may be any JSON; `ok` and `summary` are a convention."""

import json
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    text: str
    summary: str = ""
    failed: bool = False


def read_evidence(text: str) -> Evidence:
    try:
        value = json.loads(text)
        laid_out = json.dumps(value, indent=2, ensure_ascii=False)
        # An escaped lone surrogate is JSON, but once unescaped it cannot go into a page.
        laid_out.encode()
    except (ValueError, RecursionError):
        return Evidence(text=text)
    said = value if isinstance(value, dict) else {}
    return Evidence(text=laid_out, summary=str(said.get("summary", "")), failed=said.get("ok") is False)
