"""Make a draft map from a Tiled map (.tmx, .tmj or .json). No tile images are needed."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.base.units import format_quantity, parse_quantity
from packs.importers.tiled.drafting import Choices, draft
from packs.importers.tiled.reading import read_source
from studio_cli.editing.imported_drafts import DraftFile
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

_SMALLEST_TILE, _LARGEST_TILE = 10, 20_000


def run(
    ctx: Context,
    file: Annotated[Path, "The Tiled map."],
    *,
    out: Annotated[Path, "The document to write, whose name becomes its id, or a folder."],
    ground: Annotated[list[str] | None, "A layer or group that holds ground. Repeat it for several."] = None,
    spawns: Annotated[list[str] | None, "A layer or group that marks spawns. Repeat it for several."] = None,
    scale: Annotated[str | None, "How wide one tile is, such as 0.5m."] = None,
) -> Result:
    choices = Choices(ground=ground or (), spawns=spawns or (), tile=_read_scale(scale) if scale else None)
    document = DraftFile(ctx, out, "map", source=file)
    made = draft(read_source(file, ctx.fenced), choices, document.profile, document.build)
    return document.write(
        made.blocks,
        guessed=made.guessed,
        left_out=made.left_out,
        next_step=f"see what fighters can reach: studio preview {document.path} --nav --failures",
        data={
            "scale": format_quantity(made.tile, "length"),
            "blockCounts": dict(Counter(block["type"] for block in made.blocks)),
        },
    )


def _read_scale(text: str) -> int:
    tile = parse_quantity(text, "length")
    if not _SMALLEST_TILE <= tile <= _LARGEST_TILE:
        allowed = (
            f"from {format_quantity(_SMALLEST_TILE, 'length')} to {format_quantity(_LARGEST_TILE, 'length')}"
        )
        hint = "Give the width of one tile, such as --scale 1m."
        raise Refusal(Finding(rule="out-of-range", found=f"--scale {text}", allowed=allowed, hint=hint))
    return tile
