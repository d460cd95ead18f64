"""Makes, copies and renames the folder's documents, and moves their pins."""

import re
from pathlib import Path

from packs.base.findings import Finding, Refusal
from packs.base.hints import listed, quoted
from packs.base.jsonc.edit_tree import Tree
from packs.documents.compiler.assets_and_deps import DOCUMENT_ID_IN_WORDS
from packs.documents.compiler.blocks import slug
from packs.documents.edit.fmt import format_document
from packs.documents.edit.text_edits import Editor
from packs.engine.kinds import KINDS
from packs.names import DOCUMENT_ID_PATTERN
from studio_cli.commands import pin
from studio_cli.commands.new import draft_from_template
from studio_cli.editor.calls import Call
from studio_cli.editor.editing import open_for_editing, require_inside
from studio_cli.editor.undo_stacks import UndoStacks
from studio_cli.folder.files import write_new
from studio_cli.folder.settings import SETTINGS_FILE
from studio_cli.folder.workspace import Workspace


def new_document(call: Call) -> str:
    """Write a document of a `kind` from a `template`, with an `id` and a `title`. Return its file's name."""
    kind = call.choice("kind", list(KINDS))
    document_id = _read_free_id(call, kind)
    workspace = call.folder.workspace()
    draft = draft_from_template(workspace, kind, document_id, call.get("template", str, "") or None)
    path = call.folder.path / KINDS[kind].folder / f"{document_id}.json"
    name = _write_copy(call, workspace, draft.data, path)
    settings_file = workspace.settings.root / SETTINGS_FILE
    if not settings_file.exists():
        # Without it, a command that is given one document would not find those of other kinds that it pins.
        write_new(settings_file, b"# This file marks the content folder.\n")
    return name


def duplicate(call: Call) -> str:
    """Copy the document `file` under a new `id` and `title`. It goes beside the first, so it finds the same assets."""
    document = call.document()
    document_id = _read_free_id(call, document.content.document.kind)
    entry = call.folder.entry(call.get("file", str))
    path = entry.path.with_name(f"{document_id}.json")
    return _write_copy(call, call.folder.workspace(entry.name), document.source, path)


def rename(call: Call) -> str:
    """Give the document `file` another `title`, and another `id` and file name. Return its file's name."""
    current = call.document().content.document
    commands = []
    if call.get("title", str) != current.title:
        commands.append({"op": "set", "key": "title", "value": call.get("title", str)})
    with open_for_editing(call) as document:
        path = document.entry.path
        if call.get("id", str) != current.id:
            document_id = _read_free_id(call, current.kind)
            _require_not_pinned(call, current.item)
            commands.append({"op": "set", "key": "id", "value": document_id})
            path = path.with_stem(document_id)
        if path != document.entry.path:
            require_inside(call.folder, path)
            _require_absent(path)
        step = commands and document.apply(document.entry.hash, commands)
        if step:
            # Asking again tells the stack of the new id, by which it follows the file.
            call.session.keep(UndoStacks).of(document.entry).record(step)
        document.entry.path.rename(path)
    return _publish(call, path)


def update_pins(call: Call) -> None:
    """Move the pins of the document `file` to their items' current packs, as `studio pin --update` does."""
    entry = call.folder.entry(call.get("file", str))
    require_inside(call.folder, entry.path)
    result = pin.run(call.folder.ctx, [entry.path], update=True)
    call.folder.refresh()
    if result.errors:
        raise Refusal(*result.errors)


def _read_free_id(call: Call, kind: str) -> str:
    """Return the argument `id`. Raise a Refusal if it is not an id, or if another document has it."""
    document_id = call.get("id", str)
    if not re.fullmatch(DOCUMENT_ID_PATTERN, document_id):
        found = f"{quoted(document_id)} is not an id"
        hint = f'Use one such as "{slug(document_id)}".'
        raise Refusal(Finding(rule="bad-id", found=found, allowed=DOCUMENT_ID_IN_WORDS, hint=hint))
    for entry in call.folder.snapshot.entries.values():
        if entry.item == f"{kind}/{document_id}":
            found = f"{entry.name} is {entry.item} already"
            raise Refusal(Finding(rule="duplicate-item", found=found, hint="Choose another id."))
    return document_id


def _require_not_pinned(call: Call, item: str) -> None:
    pinning = [entry.name for entry in call.folder.snapshot.entries.values() if item in entry.pins]
    if pinning:
        found = f"{item} is pinned by {listed(pinning)}, which a new id would break"
        raise Refusal(Finding(rule="usage", found=found, hint="Change only its title, or duplicate it."))


def _require_absent(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise Refusal(Finding(rule="file-exists", found=f"{path.name} exists", hint="Choose another id."))


def _write_copy(call: Call, workspace: Workspace, original: bytes, path: Path) -> str:
    """Write a document's text to a new file, with the `id` and `title` of the call. Return the file's name."""
    require_inside(call.folder, path)
    _require_absent(path)
    editor = Editor(workspace.parse(path, original))
    for key in ("id", "title"):
        editor.put(editor.root, [key], Tree.holding(call.get(key, str)))
    data = format_document(workspace.parse(path, editor.to_bytes()), workspace.profile).encode()
    workspace.build(path, data, workspace.parse(path, data))
    write_new(path, data)
    return _publish(call, path)


def _publish(call: Call, path: Path) -> str:
    """Put a file that was just written in the library, and return its name there."""
    call.folder.refresh()
    if not call.folder.path.is_dir():
        return path.name
    return path.relative_to(call.folder.path).as_posix()
