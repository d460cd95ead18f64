"""Take back the last edit that `apply`, `fmt` or `pin` made to a document. Repeat it to go further back."""

from pathlib import Path
from typing import Annotated

from packs.documents.changes import changes_between
from studio_cli.context import Context
from studio_cli.edits import changes_json, changes_text
from studio_cli.folders import read_bounded
from studio_cli.history import History, source_hash
from studio_cli.result import Result
from studio_cli.workspace import workspace_of


def run(
    ctx: Context,
    doc: Annotated[Path, "The document."],
    *,
    hash: Annotated[
        str | None, "Undo only if the document is still at this hash, from your own `apply`."
    ] = None,
) -> Result:
    doc.stat()  # A wrong path is refused before a lock is made for it.
    workspace, history = workspace_of(ctx, doc), History(doc)
    with history.locked():
        current = read_bounded(doc, workspace.profile.limit("sourceBytes"))
        if hash not in (None, source_hash(current)):
            hint = "The last edit is someone else's. Take yours back with `studio apply`."
            raise history.refusal("conflict", "The document has changed since this hash", hint)
        earlier = history.undo(current)
        left = history.undoable(earlier)
    changes = changes_between(*(workspace.parse(doc, data).root.value for data in (current, earlier)))
    return Result(
        data={"hash": source_hash(earlier), "changes": changes_json(changes), "undoable": left},
        outputs=[str(doc)],
        text=f"Undid the last edit to {doc}:\n{changes_text(changes)}\nhash {source_hash(earlier)}",
    )
