"""Rewrite documents in the one canonical layout. Comments stay, and the pack hash does not change."""

from itertools import zip_longest
from typing import Annotated, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.documents.edit.fmt import format_document
from studio_cli.batch.run import each_document
from studio_cli.editing.edits import require_editable
from studio_cli.editing.history import rewrite
from studio_cli.folder.workspace import Docs, Named
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


class _Outcome(NamedTuple):
    file: str
    # The first line that differs, or None if the file is as it should be.
    line: int | None


def run(
    ctx: Context,
    docs: Docs,
    *,
    check: Annotated[bool, "Change nothing, and fail if a document is not in the layout."] = False,
) -> Result:
    outcomes, errors = each_document(ctx, docs, "Formatting", _check if check else _format)
    changed = [each for each in outcomes if each.line is not None]
    files = [each.file for each in changed]
    if check:
        errors += (
            Finding(
                rule="not-formatted",
                file=file,
                line=line,
                column=1,
                path="",
                found="From this line on, the file is not in the canonical layout",
                hint=f"Run `studio fmt {file}`.",
            )
            for file, line in changed
        )
    lines = [] if check else [f"Formatted {file}" for file in files]
    if tidy := len(outcomes) - len(changed):
        lines.append(f"Already in the layout: {tidy} of {len(outcomes)}.")
    return Result(
        data={"changed": files, "unchanged": [each.file for each in outcomes if each.line is None]},
        errors=errors,
        outputs=[] if check else files,
        text="\n".join(lines),
    )


def _check(file: Named) -> _Outcome | None:
    return _format(file, write=False)


def _format(file: Named, *, write: bool = True) -> _Outcome | None:
    read = file.read()
    if read is None:
        return None
    before, source = read
    require_editable(file.path, source)
    after = format_document(source, file.workspace.profile).encode()
    if len(after) > (most := file.workspace.profile.limit("sourceBytes")):
        found = f"Laid out, the file would be over {most:,} bytes"
        hint = "Leave it as it is, or make it smaller."
        raise Refusal(Finding(rule="file-too-large", file=str(file.path), found=found, hint=hint))
    if write and after != before:
        rewrite(file.path, before, after)
    pairs = enumerate(zip_longest(before.split(b"\n"), after.split(b"\n")), 1)
    return _Outcome(str(file.path), next((number for number, (was, now) in pairs if was != now), None))
