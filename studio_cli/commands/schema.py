"""The JSON Schema (draft 2020-12) of a kind of document, for editors and other tools."""

import json
from pathlib import Path
from typing import Annotated

from packs.documents.generate.json_schema import document_schema
from packs.engine.kinds import Kind
from studio_cli.folder.files import write_user_file
from studio_cli.folder.workspace import open_workspace
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(
    ctx: Context,
    kind: Annotated[Kind, "The kind of document."],
    *,
    out: Annotated[Path | None, "A file to write the schema to as well."] = None,
) -> Result:
    """Return a kind's schema under the current folder's profile, and write it to `out` if that is given."""
    schema = document_schema(kind, open_workspace(ctx, Path.cwd()).profile)
    text = json.dumps(schema, indent=1, ensure_ascii=False)
    if out is None:
        return Result(data={"schema": schema}, text=text)
    write_user_file(out, f"{text}\n".encode())
    return Result(data={"schema": schema}, outputs=[str(out)], text=f"Wrote {out}.")
