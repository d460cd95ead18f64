"""Take a table's rows from a spreadsheet's CSV file. It replaces the rows in a data document, or makes a new one."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

from packs.base.findings import Finding, Refusal
from packs.base.hints import counted, listed, quoted
from packs.base.jsonc.edit_tree import Tree
from packs.base.jsonc.reader import read_json
from packs.base.jsonc.source import steps_of
from packs.base.plain_text import join_lines
from packs.documents.compiler.blocks import slug
from packs.documents.edit.fmt import format_document
from packs.documents.edit.pretty_print import count_comments
from packs.documents.edit.text_edits import Editor
from packs.engine.profile import Profile
from packs.engine.tables import ROWS, TABLE_KIND, columns_of, key_column
from packs.importers.spreadsheet.comments import copy_comments
from packs.importers.spreadsheet.rows import ReadRows, read_rows
from packs.importers.spreadsheet.sheet import Sheet, at_cell, read_sheet
from packs.model.content import Content
from studio_cli.editing.edits import read_editable
from studio_cli.editing.history import rewrite_document
from studio_cli.editing.tables import FoundTable, choose_table, declared_tables, tables_in
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.files import choose_out_file, write_new
from studio_cli.folder.workspace import Workspace, blame_file, open_workspace
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

_DECIMAL_MARKS = {"point": ".", "comma": ",", None: None}


def run(
    ctx: Context,
    file: Annotated[Path, "The CSV file. Its cells may be separated by commas, semicolons or tabs."],
    *,
    out: Annotated[Path, "The data document to change or to make, or a folder."],
    table: Annotated[str | None, "The table's id or type, if there are several."] = None,
    decimal: Annotated[
        Literal["point", "comma"] | None, "The mark before decimals, if it is unclear."
    ] = None,
    encoding: Annotated[str, "The file's encoding, such as cp1252 or utf-16."] = "utf-8",
) -> Result:
    """Put the file's rows into the table. Nothing is written if a cell has a mistake."""
    path = ctx.fenced(choose_out_file(out, f"{slug(file.stem)}.json"))
    workspace = open_workspace(ctx, path)
    is_new = not path.exists()
    if is_new:
        chosen = choose_table(declared_tables(workspace.profile), table)
        before = _new_document(path, chosen)
    else:
        before, source = read_editable(workspace, path)
        chosen = choose_table(tables_in(source.root.value, workspace.profile), table)

    columns = columns_of(chosen.spec)
    try:
        sheet = read_sheet(_read_text(ctx.fenced(file), encoding, workspace.profile), columns)
        rows = read_rows(sheet, columns, _DECIMAL_MARKS[decimal])
        after = _with_rows(before, chosen, list(rows.by_number.values()), workspace.profile)
        content = _build(workspace, path, after, chosen, sheet, rows)
    except Refusal as refusal:
        raise blame_file(file, refusal) from None

    is_changed = is_new or not _builds_to(content, workspace, path, before)
    lines = [f"{chosen.id} in {path} now has {counted(len(rows.by_number), 'row')}, from {file}."]
    if is_new:
        write_new(path, after)
    elif is_changed:
        rewrite_document(path, before, after)
    else:
        lines = [f"{chosen.id} in {path} already has these rows."]
    absent = [name for name in columns if name not in sheet.headings]
    if absent:
        lines.append(f"Not in the file, so left at the default in every row: {listed(absent)}.")
    lost_comments = _count_comments(before) - _count_comments(after)
    if is_changed and lost_comments:
        lines.append(f"Removed with their rows or cells: {counted(lost_comments, 'comment')}.")
    if sheet.heading_row > 1:
        lines.append(f"The headings are in row {sheet.heading_row}. What is above them was not read.")
    data = {"item": content.item, "file": str(path), "table": chosen.id, "rows": len(rows.by_number)}
    return Result(
        data={**data, "hash": content.hash, "changed": is_changed, "absentColumns": absent},
        outputs=[str(path)] if is_changed else [],
        text=join_lines(lines),
    )


def _read_text(file: Path, encoding: str, profile: Profile) -> str:
    """Return a file's text. Raises a Refusal if it is too large, or is not text in this encoding."""
    max_bytes = profile.limit("sourceBytes")
    data = read_bounded(file, max_bytes)
    if len(data) > max_bytes:
        found = f"The file is over {max_bytes:,} bytes"
        raise Refusal(Finding(rule="file-too-large", found=found, hint="Split it into several documents."))
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeError, LookupError):
        found = f"The file is not text in the encoding {quoted(encoding)}"
        hint = 'Save it as "CSV UTF-8", or name its encoding, such as --encoding cp1252 or --encoding utf-16.'
        raise Refusal(Finding(rule="broken-csv", found=found, hint=hint)) from None


def _new_document(path: Path, table: FoundTable) -> bytes:
    """Return a data document that is named after its file, and has one empty table."""
    document_id = slug(path.stem)
    title = document_id.replace("-", " ").title()
    block = {"id": table.id, "type": table.spec.type, "p": {ROWS: []}}
    document = {"format": 1, "kind": TABLE_KIND, "id": document_id, "title": title, "blocks": [block]}
    return json.dumps(document).encode()


def _with_rows(document: bytes, table: FoundTable, rows: Sequence[Any], profile: Profile) -> bytes:
    """Return the document with other rows in a table, laid out as `studio fmt` would."""
    editor = Editor(read_json(document))
    block = editor.root.items("blocks")[table.position].value
    params = Tree.holding({ROWS: rows})
    copy_comments(block.get("p") or params, params, key_column(table.spec))
    editor.put(block, ["p"], params)
    return format_document(read_json(editor.to_bytes()), profile).encode()


def _count_comments(document: bytes) -> int:
    return count_comments(Tree.of(read_json(document)))


def _build(
    workspace: Workspace, path: Path, data: bytes, table: FoundTable, sheet: Sheet, rows: ReadRows
) -> Content:
    """Build the changed document. Raises a Refusal with the mistakes of all the cells, in the file's order."""
    findings = list(rows.findings)
    try:
        content = workspace.build(path, data).content
    except Refusal as refusal:
        # A cell that could not be read was left out, which the compiler would report again.
        unread_cells = {(finding.line, finding.column) for finding in rows.findings}
        row_numbers = list(rows.by_number)
        for finding in refusal.findings:
            placed = _place_in_sheet(finding, table, sheet, row_numbers)
            if placed.file or (placed.line, placed.column) not in unread_cells:
                findings.append(placed)
    if findings:
        raise Refusal(*sorted(findings, key=lambda finding: (finding.line or 0, finding.column or 0)))
    return content


def _place_in_sheet(finding: Finding, table: FoundTable, sheet: Sheet, row_numbers: Sequence[int]) -> Finding:
    """Return a finding about the table's rows at its place in the CSV file. Any other stays as it is."""
    steps = steps_of(finding.path or "")
    if steps[:4] != ["blocks", str(table.position), "p", ROWS]:
        return finding
    if len(steps) == 4:
        return replace(finding, file=None, path=None, line=None, column=None)
    row = row_numbers[int(steps[4])]
    if len(steps) == 5 or steps[5] not in sheet.headings:
        return at_cell(finding, row)
    name = steps[5]
    if finding.rule == "missing-parameter" and len(steps) == 6:
        finding = replace(finding, found="The cell is empty", hint="Fill it in. This column has no default.")
    return at_cell(finding, row, sheet.headings[name].position, name)


def _builds_to(content: Content, workspace: Workspace, path: Path, data: bytes) -> bool:
    """Return whether a document's bytes give the same pack as `content`."""
    try:
        return workspace.build(path, data).content.hash == content.hash
    except Refusal:
        return False
