"""Make a take, and a draft taunt or film that plays it, from motion capture (.bvh)."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from packs.assets.takes import write_take
from packs.base.findings import Finding, Refusal
from packs.build.building import build
from packs.documents.blocks import slug
from packs.documents.formatting import format_document
from packs.importers.bvh.converting import convert
from packs.importers.bvh.drafting import ASSET, Block, draft_film, draft_taunt
from packs.importers.bvh.reading import MAX_BYTES
from packs.importers.bvh.viewing import Side, UpAxis
from packs.model.content import Content
from packs.sim.figures.rig import rig_of
from studio_cli.context import Context
from studio_cli.files import write_new
from studio_cli.folders import read_bounded
from studio_cli.result import Result
from studio_cli.workspace import workspace_of


def run(
    ctx: Context,
    file: Annotated[Path, "The BVH clip."],
    *,
    out: Annotated[Path, "The document to write, with a .take file beside it. Neither may exist yet."],
    kind: Annotated[
        Literal["taunt", "film"], "What to draft. In a film, the killer plays the clip."
    ] = "taunt",
    up: Annotated[UpAxis | None, "The clip's up axis, if the guess is wrong."] = None,
    view: Annotated[Side | None, "Where the performer is seen from, if the guess is wrong."] = None,
) -> Result:
    if not out.name or out.suffix == ".take":
        raise Refusal(
            Finding(rule="usage", found=f"--out {out}", hint="Name the document, such as --out wave.json.")
        )
    workspace, id = workspace_of(ctx, out), slug(out.stem)
    profile, take_file = workspace.profile, out.with_name(f"{id}.take")
    source = read_bounded(file, MAX_BYTES)
    try:
        converted = convert(source, rig_of(profile), up=up, side=view, limited=kind == "taunt")
    except Refusal as refusal:
        raise Refusal(*(replace(finding, file=str(file)) for finding in refusal.findings)) from None
    take = write_take(converted.take)

    def written(blocks: list[Block]) -> bytes:
        head = {"format": 1, "kind": kind, "id": id, "title": id.replace("-", " ").title()}
        return json.dumps({**head, "assets": {ASSET: take_file.name}, "blocks": blocks}).encode()

    def built(blocks: list[Block]) -> Content:
        return build(written(blocks), profile=profile, read_asset=lambda *_: take, packs=workspace).content

    most = profile.section("limits")[kind]["ticks"]
    draft = draft_film(converted.take, most, built) if kind == "film" else draft_taunt(converted.take, most)
    content = built(draft.blocks)
    write_new(out, format_document(workspace.parse(out, written(draft.blocks)), profile).encode())
    try:
        write_new(ctx.fenced(take_file), take)
    except (Refusal, OSError):
        out.unlink()
        raise
    guessed, left_out = [*converted.guessed, *draft.guessed], [*converted.left_out, *draft.left_out]
    lines = [
        f"Wrote {out} and {take_file}.",
        *(f"Guessed: {guess}" for guess in guessed),
        *(f"Left out: {omission}" for omission in left_out),
        f"Next, look at it: studio preview {out} --sheet",
    ]
    data = {
        "item": content.item,
        "file": str(out),
        "take": str(take_file),
        "ticks": len(converted.take.rows),
        "joints": converted.joints,
        "guessed": guessed,
        "leftOut": left_out,
    }
    return Result(data=data, outputs=[str(out), str(take_file)], text="\n".join(lines))
