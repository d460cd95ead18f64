"""Make a draft map from a Tiled map (.tmx, .tmj or .json). No tile images are needed."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.base.plain_text import shell_path
from packs.base.units import format_quantity, parse_quantity
from packs.importers.tiled.drafting import Choices, draft_map
from packs.importers.tiled.reading import read_source
from studio_cli.editing.imported_drafts import DraftFile
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result

_MIN_TILE_MILLIMETRES = 10
_MAX_TILE_MILLIMETRES = 20_000


def run(
    ctx: Context,
    file: Annotated[Path, "The Tiled map."],
    *,
    out: Annotated[Path, "The document to write, whose name becomes its id, or a folder."],
    ground: Annotated[list[str] | None, "A layer or group that holds ground. Repeat it for several."] = None,
    spawns: Annotated[list[str] | None, "A layer or group that marks spawns. Repeat it for several."] = None,
    scale: Annotated[str | None, "How wide one tile is, such as 0.5m."] = None,
) -> Result:
    """Convert the Tiled map to blocks, and write them as a draft map."""
    choices = Choices(ground=ground or (), spawns=spawns or (), tile=_read_scale(scale))
    document = DraftFile(ctx, out, "map", source=file)
    drafted = draft_map(read_source(file, ctx.fenced), choices, document.profile, document.build)
    block_counts = Counter(block["type"] for block in drafted.blocks)
    return document.write(
        drafted.blocks,
        guessed=drafted.guessed,
        left_out=drafted.left_out,
        next_step=f"see what fighters can reach: studio preview {shell_path(document.path)} --nav --failures",
        data={"scale": format_quantity(drafted.tile, "length"), "blockCounts": dict(block_counts)},
    )


def _read_scale(text: str | None) -> int | None:
    """Return `--scale` in millimetres, or None if it was not given. Raise a Refusal if it is out of range."""
    if not text:
        return None
    tile_width = parse_quantity(text, "length")
    if not _MIN_TILE_MILLIMETRES <= tile_width <= _MAX_TILE_MILLIMETRES:
        smallest = format_quantity(_MIN_TILE_MILLIMETRES, "length")
        largest = format_quantity(_MAX_TILE_MILLIMETRES, "length")
        allowed = f"from {smallest} to {largest}"
        hint = "Give the width of one tile, such as --scale 1m."
        raise Refusal(Finding(rule="out-of-range", found=f"--scale {text}", allowed=allowed, hint=hint))
    return tile_width
