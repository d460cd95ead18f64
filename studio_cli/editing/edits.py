"""Reads a document for editing, and reports what an edit changed."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.source import Source
from packs.base.plain_text import join_lines
from packs.documents.edit.changes import Change
from studio_cli.folder.document_paths import is_document
from studio_cli.folder.workspace import Workspace, blame_file


def read_editable(workspace: Workspace, path: Path) -> tuple[bytes, Source]:
    """Return a document's bytes and parsed JSON. Raise a Refusal if it cannot be edited."""
    data, source = workspace.read(path)
    require_editable(path, source)
    return data, source


def require_editable(path: Path, source: Source) -> None:
    """Raise a Refusal unless the file is correct JSON and looks like a document.

    Any other mistake is allowed, because it may be what the edit is meant to mend.
    """
    if source.findings:
        raise blame_file(path, Refusal(*source.findings))
    if not is_document(source.root.value):
        found = "The file is JSON, but not a document"
        hint = (
            "A document is an object with format, kind, id, title and blocks. `studio new KIND ID` makes one."
        )
        raise Refusal(
            Finding(rule="not-a-document", file=str(path), path="", line=1, column=1, found=found, hint=hint)
        )


def data_for_paths(paths: Sequence[Path], answers: list[dict[str, Any]]) -> dict[str, Any]:
    """Return a result's `data`: the answer itself if one file was named, or else a list under `documents`.

    So its shape follows from what was asked, and not from how many documents a folder holds.
    """
    if len(paths) > 1 or paths[0].is_dir():
        return {"documents": answers}
    if not answers:
        return {}
    return answers[0]


def make_json_safe(value: Any) -> Any:
    """Return the value with each infinite number as text. Python would print 1e999 as Infinity, which is not JSON."""
    if isinstance(value, dict):
        return {key: make_json_safe(member) for key, member in value.items()}
    if isinstance(value, list):
        return [make_json_safe(element) for element in value]
    if isinstance(value, float) and not math.isfinite(value):
        return repr(value)
    return value


def changes_to_json(changes: Sequence[Change]) -> list[dict[str, Any]]:
    return [make_json_safe(change.to_json()) for change in changes]


def changes_to_text(changes: Sequence[Change]) -> str:
    """Return an indented line for each change."""
    lines = []
    for change in changes_to_json(changes):
        if change["action"] == "changed":
            before = json.dumps(change["before"], ensure_ascii=False)
            after = json.dumps(change["after"], ensure_ascii=False)
            lines.append(f"  {change['subject']}: {before} -> {after}")
        else:
            lines.append(f"  {change['subject']}: {change['action']}")
    return join_lines(lines) or "  no value differs"
