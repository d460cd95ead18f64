"""Write a table of a data document as CSV, for a spreadsheet. No cell becomes a formula there."""

from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.base.hints import counted
from packs.engine.tables import ROWS, columns_of
from packs.importers.spreadsheet.rows import write_csv
from studio_cli.editing.tables import choose_table, tables_in
from studio_cli.folder.files import choose_out_file, write_user_file
from studio_cli.folder.workspace import open_workspace
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(
    ctx: Context,
    doc: Annotated[Path, "The data document."],
    *,
    out: Annotated[Path | None, "The file to write, or a folder. By default TABLE.csv."] = None,
    table: Annotated[str | None, "The table's id, if the document has several."] = None,
    force: Annotated[bool, "Replace a file that holds something else."] = False,
) -> Result:
    """Write one table's rows, under a row of headings."""
    workspace = open_workspace(ctx, doc)
    data, source = workspace.read(doc)
    content = workspace.build(doc, data, source).content
    chosen = choose_table(tables_in(source.root.value, workspace.profile), table)
    rows = source.root.value["blocks"][chosen.position]["p"][ROWS]
    exported = write_csv(columns_of(chosen.spec), rows)

    path = ctx.fenced(choose_out_file(out, f"{chosen.id}.csv"))
    if path.exists() and not force and path.read_bytes() != exported:
        found = f"{path} exists, and may hold edits that were never imported"
        hint = "Choose another --out, or replace it with --force."
        raise Refusal(Finding(rule="file-exists", file=str(path), found=found, hint=hint))
    write_user_file(path, exported)
    return Result(
        data={"item": content.item, "table": chosen.id, "rows": len(rows), "file": str(path)},
        outputs=[str(path)],
        text=f"Wrote {counted(len(rows), 'row')} of {chosen.id} to {path}.",
    )
