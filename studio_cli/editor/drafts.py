"""Builds a document as it would be after an edit that is being tried out. Nothing is saved."""

from packs.documents.edit.apply import apply_commands
from packs.model.content import Content
from studio_cli.editor.calls import Call
from studio_cli.editor.editing import read_commands


def content_with_draft(call: Call) -> Content:
    """Return the document's content, after the commands in `draft` if there are any."""
    document = call.document()
    commands = call.get("draft", list, [])
    if not commands:
        return document.content
    entry = call.entry()
    workspace = call.folder.workspace(entry.name)
    transaction = read_commands(entry.hash, commands, workspace.profile)
    source = workspace.parse(entry.path, document.source)
    data = apply_commands(source, transaction.commands, workspace.profile)
    return workspace.build(entry.path, data, workspace.parse(entry.path, data)).content
