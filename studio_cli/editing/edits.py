"""What the commands that edit a document share: reading it, and reporting what changed."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.source import Source
from packs.documents.edit.changes import Change
from studio_cli.folder.document_paths import is_document
from studio_cli.folder.workspace import Workspace, in_file


def read_editable(workspace: Workspace, path: Path) -> tuple[bytes, Source]:
    data, source = workspace.read(path)
    require_editable(path, source)
    return data, source


def require_editable(path: Path, source: Source) -> None:
    """Its JSON must be sound. Any other mistake may be what the edit is meant to mend."""
    if source.findings:
        raise in_file(path, Refusal(*source.findings))
    if not is_document(source.root.value):
        hint = (
            "A document is an object with format, kind, id, title and blocks. `studio new KIND ID` makes one."
        )
        found = "The file is JSON, but not a document"
        raise Refusal(
            Finding(rule="not-a-document", file=str(path), path="", line=1, column=1, found=found, hint=hint)
        )


def one_or_all(paths: Sequence[Path], answers: list[dict[str, Any]]) -> dict[str, Any]:
    """The shape of `data` follows from what was asked, and not from how many documents a folder holds."""
    if len(paths) > 1 or paths[0].is_dir():
        return {"documents": answers}
    return answers[0] if answers else {}


def printable(value: Any) -> Any:
    """A number such as 1e999 would be printed as Infinity, which is not JSON."""
    if isinstance(value, dict):
        return {key: printable(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(printable, value))
    return repr(value) if isinstance(value, float) and not math.isfinite(value) else value


def changes_json(changes: Sequence[Change]) -> list[dict[str, Any]]:
    return [printable(change.to_json()) for change in changes]


def changes_text(changes: Sequence[Change]) -> str:
    def line(change: dict[str, Any]) -> str:
        if change["action"] == "changed":
            before, after = (json.dumps(change[key], ensure_ascii=False) for key in ("before", "after"))
            return f"  {change['subject']}: {before} -> {after}"
        return f"  {change['subject']}: {change['action']}"

    return "\n".join(map(line, changes_json(changes))) or "  no value differs"
