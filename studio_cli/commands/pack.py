"""Build documents into packs."""

from pathlib import Path
from typing import Annotated

from studio_cli.context import Context
from studio_cli.result import Result
from studio_cli.workspace import load_documents


def run(
    ctx: Context,
    docs: Annotated[list[Path], "Documents, or folders of them."],
    *,
    out: Annotated[Path | None, "A folder to write the packs and their assets to."] = None,
) -> Result:
    loaded, errors = load_documents(ctx, docs)
    packs = [
        {"item": each.content.item, "hash": each.content.hash, "bytes": len(each.content.pack)}
        for each in loaded
    ]
    return Result(data={"packs": packs}, errors=errors)
