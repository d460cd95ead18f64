"""Make a draft map from a Tiled map (.tmx, .tmj or .json), or bring a changed one in again.

With --update, what was added or changed by hand is kept. Conflicts are warnings, so it then exits 2.
"""

from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.base.units import format_quantity, parse_quantity
from packs.importers.tiled.drafting import Choices
from packs.importers.tiled.reading import read_source
from packs.importers.tiled.update.merging import Side
from studio_cli.editing.tiled_maps import TiledImport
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
    art: Annotated[bool, "Bring the pictures too: tile layers, image layers and tile objects."] = False,
    update: Annotated[bool, "Merge into the document of an earlier import, whose flags still apply."] = False,
    prefer: Annotated[Side | None, "With --update: the side that wins each conflict."] = None,
    check: Annotated[bool, "With --update: say what would change, and change nothing."] = False,
) -> Result:
    """Convert the Tiled map to blocks, and write them as a draft map or merge them into one."""
    if not update and (prefer or check):
        hint = "Add --update, or leave them out."
        raise Refusal(Finding(rule="usage", found="--prefer and --check are for an update", hint=hint))
    choices = Choices(ground=ground or (), spawns=spawns or (), tile=_read_scale(scale), art=art)
    tiled_import = TiledImport(ctx, read_source(file, ctx.fenced), out)
    if update:
        return tiled_import.update(choices, prefer=prefer, check=check)
    return tiled_import.create(choices)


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
