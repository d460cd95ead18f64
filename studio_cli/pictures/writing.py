"""Draws and writes the files of `studio preview`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from packs.base.findings import Finding
from packs.base.units import format_quantity
from packs.preview import output
from packs.preview.kinds import reel_of
from packs.preview.output import Format
from packs.preview.painter import Size
from packs.preview.reel import Options, Reel
from packs.wire.fields import sha256
from studio_cli.batch.cache import Cache, pack_inputs
from studio_cli.folder.files import write_user_file
from studio_cli.folder.workspace import LoadedDocument
from studio_cli.framework.context import Context
from studio_cli.pictures.flags import check_animation_size

PictureForm = Literal["still", "animation", "sheet"]


@dataclass(frozen=True, slots=True, kw_only=True)
class PictureRequest:
    """What the flags of `preview` ask for."""

    form: PictureForm
    format: Format
    size: Size
    options: Options
    # Both are in ticks. None leaves the choice to the document.
    start: int | None
    length: int | None
    # How many stills a contact sheet has.
    frames: int
    # Whether to run the gate and mark what fails.
    show_failures: bool


class WrittenPicture(NamedTuple):
    """One file that `preview` wrote."""

    # Its entry in the command's result.
    description: dict[str, Any]
    # The gate's findings, if the request asks for them.
    failures: list[Finding]


def draw_if_changed(
    request: PictureRequest, targets: Mapping[Path, Path], ctx: Context, document: LoadedDocument
) -> WrittenPicture:
    """Draw one document, unless its file already holds that picture. `targets` gives each document's file."""
    file = ctx.fenced(targets[document.path])
    cache = Cache(ctx, "drawing")
    # Findings cannot be cached: they name lines, which can move while the pack stays the same.
    if not request.show_failures:
        description = cache.get(file, _cache_inputs(request, document, file))
        if description:
            return WrittenPicture(description | {"unchanged": True}, [])
    picture = _draw_document(ctx, request, document, file)
    cache.put(file, _cache_inputs(request, document, file), picture.description)
    return picture


def draw_gallery(
    ctx: Context, request: PictureRequest, documents: Sequence[LoadedDocument], file: Path
) -> WrittenPicture:
    """Draw one sheet with a still of each document."""
    cell_size = output.cell_size(len(documents), request.size)
    all_failures = []
    ticks = []
    stills = []
    for document in documents:
        options, failures = _options_and_failures(request, document)
        all_failures += failures
        reel = _make_reel(document, options, cell_size)
        tick = _first_tick(request, reel, default=reel.poster)
        ticks.append(tick)
        stills.append(output.still(reel, tick, cell_size, label=document.content.item))
    data = output.encode(output.side_by_side(stills, request.size), request.format)
    write_user_file(ctx.fenced(file), data)
    items = [document.content.item for document in documents]
    return WrittenPicture({"items": items, **_describe_file(request, file, ticks)}, all_failures)


def _cache_inputs(request: PictureRequest, document: LoadedDocument, file: Path) -> object:
    """Return all that decides a picture, with the file's hash, so that a changed file is drawn again."""
    file_hash = None
    if file.is_file():
        file_hash = sha256(file.read_bytes())
    return pack_inputs(document), request, str(file), file_hash


def _draw_document(
    ctx: Context, request: PictureRequest, document: LoadedDocument, file: Path
) -> WrittenPicture:
    """Draw one document as a still, a contact sheet or an animation, and write it to `file`."""
    options, failures = _options_and_failures(request, document)
    options = replace(options, tiled=request.form == "sheet")
    reel = _make_reel(document, options, request.size)
    ticks: Sequence[int]
    if request.form == "still":
        ticks = [_first_tick(request, reel, default=reel.poster)]
        data = output.encode(output.still(reel, ticks[0], request.size), request.format)
    elif request.form == "sheet":
        start, length = _start_and_length(request, reel)
        ticks = output.evenly_spaced_ticks(start, length, request.frames)
        reel = _make_reel(document, options, output.cell_size(len(ticks), request.size, reel.aspect))
        data = output.encode(output.contact_sheet(reel, ticks, request.size), request.format)
    else:
        start, length = _start_and_length(request, reel)
        ticks = range(start, start + max(length, 1), output.TICKS_PER_FRAME)
        data = _encode_animation(ctx, request, reel, ticks)
    write_user_file(ctx.fenced(file), data)
    description = {
        "item": document.content.item,
        "length": None if reel.endless else format_quantity(reel.length, "time"),
        **_describe_file(request, file, ticks),
    }
    return WrittenPicture(description, failures)


def _options_and_failures(request: PictureRequest, document: LoadedDocument) -> tuple[Options, list[Finding]]:
    """Run the gate if the request asks for it. Return drawing options that mark what fails, and the findings."""
    if not request.show_failures:
        return request.options, []
    from packs.gate.run import run_gate

    report = run_gate(document.content, document.scenarios)
    findings = report.findings + report.warnings
    failing_paths = tuple(finding.path for finding in findings if finding.path)
    return replace(request.options, failing=failing_paths), list(map(document.locate, findings))


def _make_reel(document: LoadedDocument, options: Options, size: Size) -> Reel:
    """Return the source of a document's frames, framed for pictures of this size."""
    width, height = size
    return reel_of(document.content, replace(options, aspect=width / height))


def _first_tick(request: PictureRequest, reel: Reel, *, default: int) -> int:
    """Return the tick that `--at` asks for, or else `default`, but no later than the reel's end."""
    tick = default if request.start is None else request.start
    if reel.endless:
        return tick
    return min(tick, reel.length)


def _start_and_length(request: PictureRequest, reel: Reel) -> tuple[int, int]:
    """Return the span of ticks that a sheet or an animation covers. It stops at the reel's end."""
    start = _first_tick(request, reel, default=reel.start)
    length = request.length or reel.length
    if not reel.endless:
        length = min(length, reel.length - start)
    return start, length


def _encode_animation(ctx: Context, request: PictureRequest, reel: Reel, ticks: range) -> bytes:
    """Draw a frame for each tick, and return the animation's file. Raise a Refusal if it would be too large."""
    check_animation_size(len(ticks), request.size)

    def report_progress(done: int) -> None:
        ctx.progress("Drawing", done, len(ticks))

    return output.animation(reel, ticks, request.size, request.format, report_progress)


def _describe_file(request: PictureRequest, file: Path, ticks: Sequence[int]) -> dict[str, Any]:
    """Return what the result says about a new picture. For an animation, `times` has only the first frame's."""
    width, height = request.size
    listed_ticks = ticks
    if request.form == "animation":
        listed_ticks = ticks[:1]
    return {
        "file": str(file),
        "unchanged": False,
        "type": request.format.value,
        "form": request.form,
        "width": width,
        "height": height,
        "frames": len(ticks),
        "times": [format_quantity(tick, "time") for tick in listed_ticks],
    }
