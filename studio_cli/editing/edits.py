"""Reads a document for editing, and reports what an edit changed."""

import json
import math
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.source import Source
from packs.base.plain_text import join_lines
from packs.documents.edit.changes import Change
from studio_cli.folder.document_paths import is_document
from studio_cli.folder.workspace import Workspace, blame_file

# A list that is longer than this as JSON, such as a tile layer's rows, is too long to compare by eye.
_MAX_WHOLE_LIST_CHARACTERS = 100
# What importers keep in a document for themselves. The values mean nothing to a reader.
_IMPORT_RECORDS = ("studio.tiled", "studio.translated")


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
        subject, before, after = change["subject"], change["before"], change["after"]
        if change["action"] != "changed" or subject in _IMPORT_RECORDS:
            lines.append(f"  {subject}: {change['action']}")
        elif _is_long_list(before) and _is_long_list(after):
            lines.extend(_describe_changed_elements(subject, before, after))
        else:
            lines.append(f"  {subject}: {_to_json_text(before)} -> {_to_json_text(after)}")
    return join_lines(lines) or "  no value differs"


def _is_long_list(value: Any) -> bool:
    return isinstance(value, list) and len(_to_json_text(value)) > _MAX_WHOLE_LIST_CHARACTERS


def _describe_changed_elements(subject: str, before: list[Any], after: list[Any]) -> list[str]:
    """Return a line for each run of elements that differs, named by its first index in the old list."""
    old = [_to_json_text(element) for element in before]
    new = [_to_json_text(element) for element in after]
    runs: Sequence[tuple[str, int, int, int, int]]
    if len(old) == len(new):
        # Rows often repeat, so a search for matches could take a changed row for one that moved.
        runs = [("replace", index, index + 1, index, index + 1) for index in range(len(old))]
    else:
        runs = SequenceMatcher(a=old, b=new).get_opcodes()
    lines = []
    for _, old_start, old_end, new_start, new_end in runs:
        old_text = ", ".join(old[old_start:old_end]) or "nothing"
        new_text = ", ".join(new[new_start:new_end]) or "nothing"
        if old_text != new_text:
            lines.append(f"  {subject}[{old_start}]: {old_text} -> {new_text}")
    return lines


def _to_json_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
