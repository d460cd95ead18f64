"""Describes the library and its documents to the page."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.hints import listed
from packs.documents.compiler.shared_blocks import PARAM_TYPE_BY_BEHAVIOUR
from packs.engine.profile import Profile
from packs.engine.tables import is_table
from packs.model.content import Content
from packs.model.libraries import library_entries
from packs.packing.document_json import value_to_json
from packs.packing.hashes import profile_hash
from studio_cli.editing.edits import make_json_safe
from studio_cli.editor.calls import Call, Download, Session
from studio_cli.editor.entries import Entry
from studio_cli.editor.folder import Snapshot
from studio_cli.editor.undo_stacks import UndoStacks


def describe_library(session: Session, snapshot: Snapshot) -> dict[str, Any]:
    """Return a row for each document, and the errors of the folder as a whole."""
    names_by_item: dict[str | None, list[str]] = {}
    for entry in snapshot.entries.values():
        names_by_item.setdefault(entry.item, []).append(entry.name)
    rows = [_describe_row(entry) for entry in session.opened_packs.values()]
    for entry in snapshot.entries.values():
        row = _describe_row(entry)
        others = [name for name in names_by_item[entry.item] if name != entry.name]
        if entry.item and others:
            row["duplicate"] = _duplicate_id(entry, others).to_json()
        rows.append(row)
    return {
        "name": session.folder.path.resolve().name,
        "version": snapshot.version,
        "errors": [finding.to_json() for finding in snapshot.errors],
        "documents": rows,
    }


def _describe_row(entry: Entry) -> dict[str, Any]:
    """Return what the library shows of a document. Its item, kind and title are null until it has been valid."""
    row: dict[str, Any] = {
        "file": entry.name,
        "version": entry.version,
        "item": entry.item,
        "kind": None,
        "title": None,
        "errors": [finding.to_json() for finding in entry.errors],
    }
    if entry.last_good:
        document = entry.last_good.loaded.built.document
        row.update(kind=document.kind, title=document.title)
    return row


def get_document(call: Call) -> dict[str, Any]:
    """Return the document that `file` names."""
    return describe_document(call.session, call.entry())


def describe_document(session: Session, entry: Entry) -> dict[str, Any]:
    """Return a document's row, with the source and the values of its last good save."""
    stack = session.keep(UndoStacks).of(entry)
    is_a_file_here = entry.name not in session.opened_packs and session.folder.holds(entry.path)
    described: dict[str, Any] = _describe_row(entry) | {
        "hash": entry.hash,
        "pack": None,
        "source": None,
        "values": {},
        "readOnly": session.read_only or not is_a_file_here,
        "assetTypes": {},
        "shared": {},
        "canUndo": bool(stack.done),
        "canRedo": bool(stack.undone),
    }
    stack.remember_version(entry.data)
    if entry.last_good:
        content = entry.last_good.loaded.content
        described.update(
            pack=content.hash,
            source=_as_strict_json(entry.last_good.written),
            values=_values_by_block(content),
        )
        described["profile"] = hash_of_profile(content.profile)
        described["assetTypes"] = {name: content.asset(name).type for name in content.assets}
        described["shared"] = _shared_names(content)
    return described


def get_asset(call: Call) -> Download:
    """Return the file of the asset `name`, which a document or one of its pins has."""
    name = call.get("name", str)
    for content in reversed(call.document().content.closure()):
        if name in content.assets:
            asset = content.asset(name)
            return Download(asset.data, asset.type)
    raise Refusal(
        Finding(rule="asset-not-found", found=f"No asset is called {name}", hint="Reload the page.")
    )


@lru_cache(maxsize=8)
def hash_of_profile(profile: Profile) -> str:
    """Return a profile's hash, which is slow to work out."""
    return profile_hash(profile)


def _as_strict_json(written: dict[str, Any]) -> dict[str, Any]:
    """Return a valid document as a browser can parse it. Only the notes under `studio` may hold an infinite number."""
    if "studio" not in written:
        return written
    return written | {"studio": make_json_safe(written["studio"])}


def _values_by_block(content: Content) -> dict[str, Any]:
    """Return each block's and node's parameters in stored units, with the defaults filled in."""
    # Tables are long, and the grid shows them as they are written.
    blocks = [block for block in (*content.blocks, *content.nodes) if not is_table(block.spec)]
    return {block.id: value_to_json(block.p) for block in blocks}


def _shared_names(content: Content) -> dict[str, list[str]]:
    """Return what `{"use": NAME}` may name, by the type of the parameter that uses it."""
    names: dict[str, list[str]] = {"list": [block.id for block, _ in content.having("route")]}
    for behaviour_name, param_type in PARAM_TYPE_BY_BEHAVIOUR.items():
        for block, behaviour in content.having(behaviour_name):
            entries = [f"{block.id}.{entry.name}" for entry in library_entries(behaviour)]
            names.setdefault(param_type, []).extend(entries)
    return names


def _duplicate_id(entry: Entry, others: Sequence[str]) -> Finding:
    return Finding(
        rule="duplicate-item",
        file=entry.name,
        path="/id",
        found=f"{entry.item} is also the id in {listed(others)}",
        hint="Give one of them another id. The registry would take both for the same item.",
    )
