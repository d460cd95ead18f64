"""Make a take, and a draft taunt or film that plays it, from motion capture (.bvh)."""

from pathlib import Path
from typing import Annotated, Literal

from packs.animation.rig import rig_of
from packs.assets.takes import write_take
from packs.base.findings import Finding, Refusal
from packs.base.plain_text import shell_path
from packs.importers.bvh.converting import convert_bvh
from packs.importers.bvh.drafting import TAKE_ASSET_NAME, draft_film, draft_taunt
from packs.importers.bvh.reading import MAX_BYTES
from packs.importers.bvh.viewing import Side, UpAxis
from studio_cli.editing.imported_drafts import DraftFile
from studio_cli.folder.document_paths import read_bounded
from studio_cli.folder.workspace import blame_file
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


def run(
    ctx: Context,
    file: Annotated[Path, "The BVH clip."],
    *,
    out: Annotated[Path, "The document to write, or a folder. A .take file goes beside it."],
    kind: Annotated[
        Literal["taunt", "film"], "What to draft. In a film, the killer plays the clip."
    ] = "taunt",
    up: Annotated[UpAxis | None, "The clip's up axis, if the guess is wrong."] = None,
    view: Annotated[Side | None, "Where the performer is seen from, if the guess is wrong."] = None,
) -> Result:
    """Convert the clip to a take, and write the take with a draft document that plays it."""
    if out.suffix == ".take":
        hint = "Name the document, such as --out wave.json."
        raise Refusal(Finding(rule="usage", found=f"--out {out}", hint=hint))
    document = DraftFile(ctx, out, kind, source=file)
    clip = read_bounded(file, MAX_BYTES)
    try:
        converted = convert_bvh(clip, rig_of(document.profile), up=up, side=view, limited=kind == "taunt")
    except Refusal as refusal:
        raise blame_file(file, refusal) from None
    take = converted.take
    take_file = document.add_asset(TAKE_ASSET_NAME, ".take", write_take(take))
    max_ticks = document.profile.section("limits")[kind]["ticks"]
    match kind:
        case "film":
            draft = draft_film(take, max_ticks, document.build)
        case "taunt":
            draft = draft_taunt(take, max_ticks)
    return document.write(
        draft.blocks,
        guessed=[*converted.guessed, *draft.guessed],
        left_out=[*converted.left_out, *draft.left_out],
        next_step=f"look at it: studio preview {shell_path(document.path)} --sheet",
        data={"take": str(take_file), "ticks": len(take.rows), "joints": converted.joints},
    )
