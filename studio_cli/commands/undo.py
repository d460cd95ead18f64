"""Take back the last edit that `apply`, `fmt` or `pin` made to a document. Repeat it to go further back.

For several documents, or a folder, it takes back the last edit of each, and `documents` lists them.
"""

from functools import partial
from typing import Annotated, Any, NamedTuple

from packs.base.findings import Finding
from packs.documents.edit.changes import Change, changes_between
from studio_cli.batch.run import each_document
from studio_cli.editing.edits import changes_json, changes_text, one_or_all
from studio_cli.editing.history import History, source_hash
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.workspace import Docs, Named
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


class _Undone(NamedTuple):
    file: str
    hash: str
    changes: list[Change]
    undoable: int

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"changes": changes_json(self.changes)}


def run(
    ctx: Context,
    docs: Docs,
    *,
    hash: Annotated[
        str | None, "Undo only if the document is still at this hash, from your own `apply`."
    ] = None,
) -> Result:
    undone, errors = each_document(ctx, docs, "Undoing", partial(_undo, hash), here=True)
    # Most documents of a folder were never edited, which is a mistake only if none was.
    errors = [each for each in errors if not (undone and _only_unedited(each, docs))]
    return Result(
        data=one_or_all(docs, [each.to_json() for each in undone]),
        errors=errors,
        outputs=[each.file for each in undone],
        text="\n".join(
            f"Undid the last edit to {each.file}:\n{changes_text(each.changes)}\nhash {each.hash}"
            for each in undone
        ),
    )


def _only_unedited(finding: Finding, named: Docs) -> bool:
    return finding.rule == "nothing-to-undo" and finding.file not in [str(path) for path in named]


def _undo(hash: str | None, file: Named) -> _Undone | None:
    doc, workspace = file.path, file.workspace
    if file.from_folder and file.read() is None:
        return None
    doc.stat()  # A wrong path is refused before a lock is made for it.
    history = History(doc)
    with history.locked():
        current = read_bounded(doc, workspace.profile.limit("sourceBytes"))
        if hash not in (None, source_hash(current)):
            hint = "The last edit is someone else's. Take yours back with `studio apply`."
            raise history.refusal("conflict", "The document has changed since this hash", hint)
        earlier = history.undo(current)
        left = history.undoable(earlier)
    changes = changes_between(*(workspace.parse(doc, data).root.value for data in (current, earlier)))
    return _Undone(str(doc), source_hash(earlier), changes, left)
