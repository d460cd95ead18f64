"""Say what changed between two revisions: in parameters, logic, assets, cost and picture."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding, Refusal
from packs.base.plain_text import join_lines
from packs.model.content import Content
from packs.review.changes import Change
from packs.review.diff import Diff, diff
from studio_cli.folder.files import make_state_folder, write_user_file
from studio_cli.folder.settings import find_settings
from studio_cli.framework.context import Context
from studio_cli.framework.language_flag import read_language
from studio_cli.framework.result import Result
from studio_cli.remote.diff_operands import load_operand

_OPERAND_HELP = "a file, a pack hash or ITEM@CHANNEL."


def run(
    ctx: Context,
    old: Annotated[str, f"The earlier one: {_OPERAND_HELP}"],
    new: Annotated[str, f"The later one: {_OPERAND_HELP}"],
    *,
    out: Annotated[
        Path | None, "Where to write the before-and-after PNG. By default, under .studio/."
    ] = None,
    language: Annotated[str | None, "The language to draw in, such as pt-BR."] = None,
    no_picture: Annotated[bool, "Compare without drawing."] = False,
) -> Result:
    """Compare two revisions, and draw them side by side if they differ or `--out` is given."""
    if out and out.suffix.lower() != ".png":
        hint = "The picture is a PNG: end its name in .png."
        raise Refusal(Finding(rule="usage", found=f"--out {out}", hint=hint))
    language = read_language(language)
    before, after = _load_operands(ctx, old, new)
    difference = diff(before, after)
    text = _describe_difference(difference)
    if no_picture or not (out or difference.changes):
        return Result(data={**difference.to_json(), "picture": None}, text=text)
    from packs.preview.review_pictures import before_and_after

    picture = out or _default_picture_path(old, new, after.item)
    write_user_file(ctx.fenced(picture), before_and_after(before, after, language).data)
    return Result(
        data={**difference.to_json(), "picture": str(picture)},
        outputs=[str(picture)],
        text=f"{text}\n\nBefore and after: {picture}",
    )


def _load_operands(ctx: Context, old: str, new: str) -> tuple[Content, Content]:
    """Load both sides. If either has mistakes, raise one Refusal with the mistakes of both."""
    contents = {}
    errors: list[Finding] = []
    # The two may be the same, and are then loaded once.
    for operand in dict.fromkeys([old, new]):
        try:
            ctx.fenced(Path(operand))
            contents[operand] = load_operand(ctx, operand)
        except Refusal as refusal:
            errors += refusal.findings
    if errors:
        raise Refusal(*errors)
    return contents[old], contents[new]


def _default_picture_path(old: str, new: str, item: str) -> Path:
    """Return a path under `.studio`, in the content folder of a side that is a file, or else the current one."""
    if Path(new).exists():
        start = Path(new)
    elif Path(old).exists():
        start = Path(old)
    else:
        start = Path.cwd()
    return make_state_folder(find_settings(start).root, "diff") / f"{item.replace('/', '-')}.png"


def _describe_difference(difference: Diff) -> str:
    """Return the summary, and then a section for each group of changes that is not empty."""
    lines = [difference.summary]
    for heading, changes in (("Play", difference.play), ("Looks and the rest", difference.looks)):
        if changes:
            lines += ["", heading]
        lines += _describe_changes(changes, indent="  ")
    for heading, measures in (("Cost", difference.cost), ("Bytes", difference.size)):
        changed = [measure for measure in measures if measure.before != measure.after]
        if changed:
            lines += ["", heading]
        for measure in changed:
            before = _format_measure(measure.before)
            after = _format_measure(measure.after)
            lines.append(f"  {measure.name}: {before} is now {after}, of {measure.limit:,}")
    return join_lines(lines)


def _describe_changes(changes: Sequence[Change], indent: str) -> Iterator[str]:
    """Yield a line for each change, and under a moved pin the changes inside it."""
    for change in changes:
        yield indent + change.sentence
        yield from _describe_changes(change.inside, indent + "  ")


def _format_measure(number: int | None) -> str:
    """Format a cost or a size. A platform that gets no offer has no size."""
    if number is None:
        return "no offer"
    return f"{number:,}"
