"""Take back the last edit that a command or the editor made to a document. Repeat it to go further back.

For several documents, or a folder, it takes back the last edit of each, and `documents` lists them.
A transaction that changed many documents is taken back in all of them, whichever one you name.
"""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from packs.base.plain_text import one_line
from packs.documents.edit.changes import Change, changes_between
from studio_cli.batch.run import drop_rule_in_folders, run_on_files
from studio_cli.editing.edit_groups import EditGroups, Replacement
from studio_cli.editing.edits import changes_to_json, changes_to_text, data_for_paths
from studio_cli.editing.history import History, source_hash
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.workspace import Docs, InputFile, Workspace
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
    undone_by_path: dict[Path, _Undone] = {}
    undo_file = partial(_undo_file, hash, undone_by_path)
    results, errors = run_on_files(ctx, docs, "Undoing", undo_file, use_workers=False)
    if results:
        # Most documents of a folder were never edited. That is an error only if none was.
        errors = drop_rule_in_folders("nothing-to-undo", errors, docs)
    named_files = {undone.file for undone in results}
    results += [undone for undone in undone_by_path.values() if undone.file not in named_files]
    answers = [undone.to_json() for undone in results]
    data = data_for_paths(docs, answers)
    if len(answers) > 1:
        data = data | {"documents": answers}
    return Result(
        data=data,
        errors=errors,
        outputs=[undone.file for undone in results],
        text="\n".join(map(_Undone.to_text, results)),
    )


def _undo_file(
    expected_hash: str | None, undone_by_path: dict[Path, _Undone], file: InputFile
) -> _Undone | None:
    """Undo the last edit of one file, with the rest of its transaction. Return None if it is not a document.

    Each document that it changes is added to `undone_by_path`, so that none goes back twice in one command.
    """
    path = file.path
    real_path = path.resolve()
    if real_path not in undone_by_path:
        if file.from_folder and file.read() is None:
            return None
        for replacement in _take_back_last_edit(file, expected_hash, undone_by_path.keys()):
            undone_by_path[replacement.path.resolve()] = _describe(file.workspace, replacement)
    undone_by_path[real_path] = undone_by_path[real_path]._replace(file=str(path))
    return undone_by_path[real_path]


def _take_back_last_edit(
    file: InputFile, expected_hash: str | None, already_undone: Collection[Path]
) -> list[Replacement]:
    """Restore the file, and any others that its last edit changed. Return what was replaced."""
    path = file.path
    path.stat()  # A wrong path is refused before a lock is made for it.
    history = History(path)
    with history.locked():
        current = read_bounded(path, file.workspace.profile.limit("sourceBytes"))
        if expected_hash is not None and expected_hash != source_hash(current):
            hint = "The last edit is someone else's. Take yours back with `studio apply`."
            raise history.refusal("conflict", "The document has changed since this hash", hint)
        group = history.last_group(current)
        if not group:
            return [Replacement(path, current, history.undo(current))]

    groups = EditGroups(history.root)
    for member in groups.list_files(group):
        file.workspace.ctx.fenced(member)
        if member in already_undone:
            found = f"Its last edit also changed {member}, which had a later edit"
            raise history.refusal("conflict", found, "That one is undone now. Run `studio undo` again.")
    return groups.undo(group)


def _describe(workspace: Workspace, replacement: Replacement) -> _Undone:
    """Return what a file holds after an undo, and what that changed."""
    path, current, earlier = replacement
    current_value = workspace.parse(path, current).root.value
    earlier_value = workspace.parse(path, earlier).root.value
    changes = changes_between(current_value, earlier_value)
    return _Undone(str(path), source_hash(earlier), changes, History(path).count_undoable(earlier))
