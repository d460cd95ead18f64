"""Make a draft map from a Tiled map (.tmx, .tmj or .json). No tile images are needed."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.base.units import format_quantity, parse_quantity
from packs.documents.blocks import slug
from packs.documents.formatting import format_document
from packs.importers.tiled.drafting import Block, Choices, draft
from packs.importers.tiled.reading import read_source
from packs.model.content import Content
from studio_cli.context import Context
from studio_cli.files import write_new
from studio_cli.result import Result
from studio_cli.workspace import workspace_of

_SMALLEST_TILE, _LARGEST_TILE = 10, 20_000


def run(
    ctx: Context,
    file: Annotated[Path, "The Tiled map."],
    *,
    out: Annotated[Path, "The document to write. It must not exist yet, and its name becomes the map's id."],
    ground: Annotated[list[str] | None, "A layer or group that holds ground. Repeat it for several."] = None,
    spawns: Annotated[list[str] | None, "A layer or group that marks spawns. Repeat it for several."] = None,
    scale: Annotated[str | None, "How wide one tile is, such as 0.5m."] = None,
) -> Result:
    choices = Choices(ground=ground or (), spawns=spawns or (), tile=_read_scale(scale) if scale else None)
    workspace, id = workspace_of(ctx, out), slug(out.stem)

    def written(blocks: list[Block]) -> bytes:
        document = {
            "format": 1,
            "kind": "map",
            "id": id,
            "title": id.replace("-", " ").title(),
            "blocks": blocks,
        }
        return json.dumps(document).encode()

    def build(blocks: list[Block]) -> Content:
        return workspace.build(out, data := written(blocks), workspace.parse(out, data)).content

    made = draft(read_source(file, ctx.fenced), choices, workspace.profile, build)
    content = build(made.blocks)
    write_new(out, format_document(workspace.parse(out, written(made.blocks)), workspace.profile).encode())
    lines = [
        f"Wrote {out}, with {len(made.blocks)} blocks.",
        *(f"Guessed: {guess}" for guess in made.guessed),
        *(f"Left out: {omission}" for omission in made.left_out),
        f"Next, see what fighters can reach: studio preview {out} --nav --failures",
    ]
    data = {
        "item": content.item,
        "file": str(out),
        "scale": format_quantity(made.tile, "length"),
        "blockCounts": dict(Counter(block["type"] for block in made.blocks)),
        "guessed": made.guessed,
        "leftOut": made.left_out,
    }
    return Result(data=data, outputs=[str(out)], text="\n".join(lines))


def _read_scale(text: str) -> int:
    tile = parse_quantity(text, "length")
    if not _SMALLEST_TILE <= tile <= _LARGEST_TILE:
        allowed = (
            f"from {format_quantity(_SMALLEST_TILE, 'length')} to {format_quantity(_LARGEST_TILE, 'length')}"
        )
        hint = "Give the width of one tile, such as --scale 1m."
        raise Refusal(Finding(rule="out-of-range", found=f"--scale {text}", allowed=allowed, hint=hint))
    return tile
