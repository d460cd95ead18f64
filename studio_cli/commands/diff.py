"""Say what changed between two revisions: in parameters, logic, assets, cost and picture."""

from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.model.content import Content
from packs.review.diff import Diff, diff
from studio_cli.folder.files import state_folder, write_whole
from studio_cli.folder.settings import find_settings
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.remote.diff_operands import load_side

_SIDE = "a file, a pack hash or ITEM@CHANNEL."


def run(
    ctx: Context,
    old: Annotated[str, f"The earlier one: {_SIDE}"],
    new: Annotated[str, f"The later one: {_SIDE}"],
    *,
    out: Annotated[
        Path | None, "Where to write the before-and-after PNG. By default, under .studio/."
    ] = None,
    no_picture: Annotated[bool, "Compare without drawing."] = False,
) -> Result:
    if out and out.suffix.lower() != ".png":
        raise Refusal(
            Finding(rule="usage", found=f"--out {out}", hint="The picture is a PNG: end its name in .png.")
        )
    before, after = _load_both(ctx, old, new)
    changes = diff(before, after)
    picture = None
    if not no_picture and (out or changes.changes):
        from packs.preview.review_pictures import before_and_after

        beside = next((Path(side) for side in (new, old) if Path(side).exists()), Path.cwd())
        picture = (
            out or state_folder(find_settings(beside).root, "diff") / f"{after.item.replace('/', '-')}.png"
        )
        write_whole(ctx.fenced(picture), before_and_after(before, after).data)
    return Result(
        data={**changes.to_json(), "picture": picture and str(picture)},
        outputs=[str(picture)] if picture else [],
        text="\n".join(_lines(changes, picture)),
    )


def _load_both(ctx: Context, *sides: str) -> list[Content]:
    contents = []
    mistakes: list[Finding] = []
    for side in dict.fromkeys(sides):
        try:
            ctx.fenced(Path(side))
            contents.append(load_side(ctx, side))
        except Refusal as refusal:
            mistakes += refusal.findings
    if mistakes:
        raise Refusal(*mistakes)
    return [contents[0], contents[-1]]


def _lines(changes: Diff, picture: Path | None) -> list[str]:
    lines = [changes.summary]
    for heading, group in (("Play", changes.play), ("Looks and the rest", changes.looks)):
        lines += ["", heading, *(f"  {change.sentence}" for change in group)] if group else []
    for noun, shifts in (("Cost", changes.cost), ("Bytes", changes.size)):
        moved = [each for each in shifts if each.before != each.after]
        lines += ["", noun] if moved else []
        lines += (f"  {s.name}: {_figure(s.before)} is now {_figure(s.after)}, of {s.limit:,}" for s in moved)
    return [*lines, "", f"Before and after: {picture}"] if picture else lines


def _figure(number: int | None) -> str:
    return "no offer" if number is None else f"{number:,}"
