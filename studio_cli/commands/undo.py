"""Take back the last edit that `apply`, `fmt` or `pin` made to a document. Repeat it to go further back.

For several documents, or a folder, it takes back the last edit of each, and `documents` lists them.
"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from packs.base.findings import Finding
from packs.base.plain_text import one_line
from packs.documents.edit.changes import Change, changes_between
from studio_cli.batch.run import run_on_files
from studio_cli.editing.edits import changes_to_json, changes_to_text, data_for_paths
from studio_cli.editing.history import History, source_hash
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.workspace import Docs, InputFile
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


class _Undone(NamedTuple):
    """A document after its last edit was taken back."""

    file: str
    hash: str
    changes: list[Change]
    # How many more edits can be undone.
    undoable: int

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"changes": changes_to_json(self.changes)}

    def to_text(self) -> str:
        return f"Undid the last edit to {one_line(self.file)}:\n{changes_to_text(self.changes)}\nhash {self.hash}"


def run(
    ctx: Context,
    docs: Docs,
    *,
    hash: Annotated[
        str | None, "Undo only if the document is still at this hash, from your own `apply`."
    ] = None,
) -> Result:
    """Undo the last edit of each document, and report what that changed."""
    results, errors = run_on_files(ctx, docs, "Undoing", partial(_undo_file, hash), use_workers=False)
    if results:
        # Most documents of a folder were never edited. That is an error only if none was.
        errors = [error for error in errors if not _is_unedited_in_folder(error, docs)]
    return Result(
        data=data_for_paths(docs, [undone.to_json() for undone in results]),
        errors=errors,
        outputs=[undone.file for undone in results],
        text="\n".join(map(_Undone.to_text, results)),
    )


def _is_unedited_in_folder(error: Finding, named_paths: list[Path]) -> bool:
    """Return whether an error only says that a file which the user did not name has no edit to undo."""
    return error.rule == "nothing-to-undo" and Path(error.file or "") not in named_paths


def _undo_file(expected_hash: str | None, file: InputFile) -> _Undone | None:
    """Undo the last edit of one file. Return None if it is not a document."""
    if file.from_folder and file.read() is None:
        return None
    path = file.path
    workspace = file.workspace
    path.stat()  # A wrong path is refused before a lock is made for it.
    history = History(path)
    with history.locked():
        current = read_bounded(path, workspace.profile.limit("sourceBytes"))
        if expected_hash is not None and expected_hash != source_hash(current):
            hint = "The last edit is someone else's. Take yours back with `studio apply`."
            raise history.refusal("conflict", "The document has changed since this hash", hint)
        earlier = history.undo(current)
        undoable = history.count_undoable(earlier)
    current_value = workspace.parse(path, current).root.value
    earlier_value = workspace.parse(path, earlier).root.value
    return _Undone(str(path), source_hash(earlier), changes_between(current_value, earlier_value), undoable)
