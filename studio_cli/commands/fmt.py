"""Rewrite documents in the one canonical layout. Comments stay, and the pack hash does not change."""

from functools import partial
from itertools import zip_longest
from typing import Annotated, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.plain_text import join_lines, shell_path
from packs.documents.edit.fmt import format_document
from studio_cli.batch.run import run_on_files
from studio_cli.editing.edits import require_editable
from studio_cli.editing.history import rewrite_document
from studio_cli.folder.workspace import Docs, InputFile
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result


class _Formatted(NamedTuple):
    """What formatting did, or would do, to one file."""

    file: str
    # None if the file was already in the layout.
    first_changed_line: int | None


def run(
    ctx: Context,
    docs: Docs,
    *,
    check: Annotated[bool, "Change nothing, and fail if a document is not in the layout."] = False,
) -> Result:
    """Format each document, or with `--check` report each that formatting would change."""
    results, errors = run_on_files(ctx, docs, "Formatting", partial(_format_file, write=not check))
    changed = []
    unchanged = []
    written = []
    for file, line in results:
        if line is None:
            unchanged.append(file)
            continue
        changed.append(file)
        if check:
            errors.append(_not_formatted(file, line))
        else:
            written.append(file)
    lines = [f"Formatted {file}" for file in written]
    if unchanged:
        lines.append(f"Already in the layout: {len(unchanged)} of {len(results)}.")
    data = {"changed": changed, "unchanged": unchanged}
    return Result(data=data, errors=errors, outputs=written, text=join_lines(lines))


def _format_file(file: InputFile, *, write: bool) -> _Formatted | None:
    """Format one file, and save it if `write` is set. Return None if it is not a document."""
    contents = file.read()
    if contents is None:
        return None
    before, source = contents
    require_editable(file.path, source)
    after = format_document(source, file.workspace.profile).encode()
    max_bytes = file.workspace.profile.limit("sourceBytes")
    if len(after) > max_bytes:
        found = f"Laid out, the file would be over {max_bytes:,} bytes"
        hint = "Leave it as it is, or make it smaller."
        raise Refusal(Finding(rule="file-too-large", file=str(file.path), found=found, hint=hint))
    if write and after != before:
        rewrite_document(file.path, before, after)
    return _Formatted(str(file.path), _find_first_changed_line(before, after))


def _find_first_changed_line(before: bytes, after: bytes) -> int | None:
    line_pairs = zip_longest(before.split(b"\n"), after.split(b"\n"))
    for number, (old_line, new_line) in enumerate(line_pairs, 1):
        if old_line != new_line:
            return number
    return None


def _not_formatted(file: str, line: int) -> Finding:
    """Return the finding for a file that fails `--check`."""
    return Finding(
        rule="not-formatted",
        file=file,
        line=line,
        column=1,
        path="",
        found="From this line on, the file is not in the canonical layout",
        hint=f"Run `studio fmt {shell_path(file)}`.",
    )
