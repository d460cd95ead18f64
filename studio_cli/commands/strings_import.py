"""Put the translations of gettext PO files into their documents: all of them or, after any mistake, none.

Fuzzy and empty translations are left out. `studio undo` on any of the documents takes the whole import back.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.hints import counted
from packs.base.jsonc.edit_tree import Tree
from packs.base.jsonc.source import Source
from packs.base.plain_text import join_lines
from packs.documents.edit.fmt import format_document
from packs.documents.edit.text_edits import Editor
from packs.translation.editing import TranslationWriter
from packs.translation.importing import Delivery, ImportPlan
from studio_cli.editing.edit_groups import EditGroups, Replacement, find_common_root
from studio_cli.editing.translations import (
    PO_FOLDER,
    find_po_files,
    load_for_translation,
    read_catalogues,
    texts_of,
)
from studio_cli.folder.document_paths import find_json_files
from studio_cli.folder.settings import SETTINGS_FILE, find_settings
from studio_cli.folder.workspace import LoadedDocument, Workspace
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


class _Edit(NamedTuple):
    """A document before and after the import."""

    before: LoadedDocument
    after: LoadedDocument
    translation_count: int


def run(
    ctx: Context,
    paths: Annotated[
        list[Path],
        "PO files, documents, or folders of either. With no documents, those of the content folder.",
    ],
    *,
    check: Annotated[bool, "Say what would change, and change nothing."] = False,
) -> Result:
    """Read the files, edit and build every document in memory, and then save them together."""
    po_files, docs = _sort_paths(ctx, paths)
    catalogues = read_catalogues(ctx, po_files)
    documents = load_for_translation(ctx, docs)
    plan = ImportPlan({document.content.item: texts_of(document) for document in documents})
    for catalogue in catalogues:
        plan.add(catalogue)
    edits = _edit_all(Workspace(ctx, documents[0].settings), documents, plan)

    replacements = [Replacement(edit.before.path, edit.before.source, edit.after.source) for edit in edits]
    outputs = []
    if replacements and not check:
        EditGroups(find_common_root([edit.before.path for edit in edits])).save(replacements)
        outputs = [str(replacement.path) for replacement in replacements]

    rows = []
    lines = []
    for before, after, count in edits:
        rows.append(
            {
                "file": str(before.path),
                "item": after.content.item,
                "hash": after.content.hash,
                "translations": count,
            }
        )
        lines.append(f"  {before.path}: {counted(count, 'translation')}")
    total = sum(edit.translation_count for edit in edits)
    verb = "Would import" if check else "Imported"
    summary = f"{verb} {counted(total, 'new translation')} from {counted(len(catalogues), 'file')}."
    if plan.fuzzy_count:
        summary += f" Left out as fuzzy: {plan.fuzzy_count}."
    return Result(
        data={"applied": not check, "translations": total, "fuzzy": plan.fuzzy_count, "documents": rows},
        warnings=plan.warnings,
        outputs=outputs,
        text=join_lines([summary, *lines]),
    )


def _sort_paths(ctx: Context, paths: Sequence[Path]) -> tuple[list[Path], list[Path]]:
    """Return the PO files that the paths name or hold, and the paths at which the documents are."""
    po_files = []
    docs = []
    for path in paths:
        if path.is_dir():
            po_files += find_po_files(path) + find_po_files(path / PO_FOLDER)
            if any(find_json_files(path, profile=find_settings(path).profile)):
                docs.append(path)
        elif path.suffix.lower() in (".json", ".jsonc"):
            docs.append(path)
        else:
            po_files.append(path)
    if not po_files:
        hint = "Name the .po files, or the folder that holds them. `studio strings export` starts them."
        raise Refusal(Finding(rule="usage", found="There is no PO file to import", hint=hint))
    if not docs:
        root = find_settings(po_files[0]).root
        if not (root / SETTINGS_FILE).is_file():
            root = find_settings(Path.cwd()).root
        docs.append(ctx.fenced(root))
    return list({file.resolve(): file for file in po_files}.values()), docs


def _edit_all(workspace: Workspace, documents: Sequence[LoadedDocument], plan: ImportPlan) -> list[_Edit]:
    """Return an edit for each document that changes. Raise a Refusal with every mistake, the plan's included."""
    edits = []
    errors = list(plan.errors)
    new_hash_by_old: dict[str, str] = {}
    for document in documents:
        try:
            edit = _edit_document(workspace, document, plan, new_hash_by_old)
        except Refusal as refusal:
            errors += [each if each.file else document.locate(each) for each in refusal.findings]
            continue
        if edit is not None:
            edits.append(edit)
            new_hash_by_old[document.content.hash] = edit.after.content.hash
            workspace.pinned_packs.keep(edit.after.content)
    if errors:
        raise Refusal(*errors)
    return edits


def _edit_document(
    workspace: Workspace, document: LoadedDocument, plan: ImportPlan, new_hash_by_old: Mapping[str, str]
) -> _Edit | None:
    """Give a document its translations, and move its pins along with the packs that the import has changed."""
    item = document.content.item
    source = workspace.parse(document.path, document.source)
    editor = Editor(source)
    writer = TranslationWriter(editor, document.content, plan.documents[item])
    if item in plan.deliveries:
        writer.write(plan.deliveries[item].values())
    for pinned_item, old_hash in document.content.document.deps.items():
        new_hash = new_hash_by_old.get(old_hash, old_hash)
        if new_hash != old_hash:
            editor.put(editor.root, ["deps", pinned_item], Tree.holding(new_hash))
    data = editor.to_bytes()
    if data == document.source:
        return None

    edited = workspace.parse(document.path, data)
    was_formatted = format_document(source, workspace.profile).encode() == document.source
    if was_formatted:
        data = format_document(edited, workspace.profile).encode()
        edited = workspace.parse(document.path, data)
    try:
        after = workspace.build(document.path, data, edited)
    except Refusal as refusal:
        findings = [_blame_translation(finding, edited, writer.changed) for finding in refusal.findings]
        raise Refusal(*findings) from None
    return _Edit(document, after, len(writer.changed))


def _blame_translation(finding: Finding, edited: Source, deliveries: Sequence[Delivery]) -> Finding:
    """Move a finding about an imported text to its line of the PO file. The edited document is never saved."""
    node = edited.find(finding.path or "")
    for delivery in deliveries:
        if node is not None and node.value in (delivery.text, delivery.message.text, delivery.language):
            return replace(finding, file=str(delivery.file), line=delivery.line, column=1, path=None)
    return replace(finding, found=f"After the import: {finding.found}", line=None, column=None)
