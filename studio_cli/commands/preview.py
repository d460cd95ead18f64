"""Draw documents: a still, an animation, or a contact sheet of stills with their times."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from packs.base.findings import Finding, Refusal
from packs.base.units import format_quantity
from packs.engine.specs import GoreLevel, Tier
from packs.preview import output
from packs.preview.kinds import reel_of
from packs.preview.output import Format
from packs.preview.painter import Size
from packs.preview.reel import CameraMode, Options, Reel
from studio_cli import picture_flags as flags
from studio_cli.context import Context
from studio_cli.result import Result
from studio_cli.workspace import Loaded, load_documents

FOLDER = "previews"
_STILL_SIZE, _ANIMATION_SIZE = "1280x720", "640x360"
_MOST_SHEET_FRAMES, _MOST_BOTS = 36, 8


@dataclass(frozen=True, slots=True, kw_only=True)
class _Request:
    form: Literal["still", "animation", "sheet"]
    format: Format
    size: Size
    options: Options
    start: int | None
    length: int | None
    frames: int
    failures: bool


def run(
    ctx: Context,
    docs: Annotated[list[Path], "Documents, or folders of them."],
    *,
    at: Annotated[
        str | None, "The moment to show, such as 1.5s, or where an animation or sheet starts."
    ] = None,
    cam: Annotated[CameraMode | None, "Show everything, or follow a fighter closely."] = None,
    seed: Annotated[int, "Decides what bots and chance do."] = 0,
    gore: Annotated[GoreLevel, "The gore level."] = "medium",
    tier: Annotated[Tier, "The class of phone."] = "high",
    size: Annotated[
        str | None, f"WIDTHxHEIGHT. By default {_STILL_SIZE}, or {_ANIMATION_SIZE} animated."
    ] = None,
    animate: Annotated[bool, "Make an animation: GIF, or WebP or APNG by the ending of --out."] = False,
    sheet: Annotated[bool, "Make a contact sheet: stills over time in one picture."] = False,
    frames: Annotated[int, "How many stills a contact sheet has."] = 9,
    length: Annotated[
        str | None, "The time that an animation or sheet covers. By default all, or 8s of a map."
    ] = None,
    bots: Annotated[int, "How many bots play on a map. With 0, a figure stands at each spawn."] = 4,
    nav: Annotated[bool, "On a map, draw where a fighter can go."] = False,
    failures: Annotated[bool, "Run the gate, report what fails as warnings, and mark it on a map."] = False,
    out: Annotated[
        Path | None, f"The file to write, or a folder. By default {FOLDER}/ in the content folder."
    ] = None,
) -> Result:
    if animate and sheet:
        raise flags.wrong_flag("--animate and --sheet", "Give one of them: they make different files.")
    file = out if out and out.suffix and not out.is_dir() else None
    pixels = flags.read_size(size or (_ANIMATION_SIZE if animate else _STILL_SIZE))
    request = _Request(
        form="animation" if animate else "sheet" if sheet else "still",
        format=flags.read_format(file, animate=animate) if file else Format.GIF if animate else Format.PNG,
        size=pixels,
        options=Options(
            gore=gore,
            tier=tier,
            seed=seed,
            cam=cam,
            nav=nav,
            bots=flags.read_count("--bots", bots, 0, _MOST_BOTS),
        ),
        start=None if at is None else flags.read_time("--at", at),
        length=None if length is None else flags.read_time("--length", length, least=1),
        frames=flags.read_count("--frames", frames, 1, _MOST_SHEET_FRAMES),
        failures=failures,
    )
    loaded, errors = load_documents(ctx, docs)
    if file and len(loaded) > 1:
        raise flags.wrong_flag(f"--out names one file for {len(loaded)} documents", "Give --out a folder.")
    warnings: list[Finding] = []
    pictures: list[dict[str, Any]] = []
    for each in loaded:
        taken = [Path(picture["file"]) for picture in pictures]
        try:
            pictures.append(
                _picture(ctx, each, request, file or _file_for(each, request, out, taken), warnings)
            )
        except Refusal as refusal:
            errors += map(each.locate, refusal.findings)
    return Result(
        data={"pictures": pictures},
        errors=errors,
        warnings=warnings,
        outputs=[picture["file"] for picture in pictures],
        seed=seed,
        text="\n".join(f"{picture['item']}: {picture['file']}" for picture in pictures),
    )


def _file_for(loaded: Loaded, request: _Request, folder: Path | None, taken: list[Path]) -> Path:
    """Two files may hold the same item, as a document and its copy do."""
    stem = loaded.content.item.replace("/", "-") + ("-sheet" if request.form == "sheet" else "")
    names = (f"{stem}{f'-{n}' * (n > 1)}.{request.format.name.lower()}" for n in range(1, len(taken) + 2))
    files = ((folder or loaded.settings.root / FOLDER) / name for name in names)
    return next(file for file in files if file not in taken)


def _picture(
    ctx: Context, loaded: Loaded, request: _Request, file: Path, warnings: list[Finding]
) -> dict[str, Any]:
    width, height = (
        output.cell_size(request.frames, request.size) if request.form == "sheet" else request.size
    )
    options = replace(request.options, aspect=width / height)
    if request.failures:
        from packs.gate.running import run_gate

        findings = run_gate(loaded.content, loaded.scenarios).findings
        warnings += map(loaded.locate, findings)
        options = replace(options, failing=tuple(finding.path for finding in findings if finding.path))
    reel = reel_of(loaded.content, options)
    data, ticks = _draw(ctx, reel, request)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(data)
    return {
        "item": loaded.content.item,
        "file": str(file),
        "type": request.format.value,
        "form": request.form,
        "width": request.size[0],
        "height": request.size[1],
        "frames": len(ticks),
        "times": [
            format_quantity(tick, "time") for tick in (ticks[:1] if request.form == "animation" else ticks)
        ],
        "length": None if reel.endless else format_quantity(reel.length, "time"),
    }


def _draw(ctx: Context, reel: Reel, request: _Request) -> tuple[bytes, list[int]]:
    start = request.start if request.start is not None else reel.poster if request.form == "still" else 0
    # Past its end, content holds its last moment.
    start = start if reel.endless else min(start, reel.length)
    if request.form == "still":
        return output.encode(output.still(reel, start, request.size), request.format), [start]
    length = request.length or reel.length
    length = length if reel.endless else min(length, reel.length - start)
    if request.form == "sheet":
        moments = output.spread(start, length, request.frames)
        return output.encode(output.contact_sheet(reel, moments, request.size), request.format), moments
    ticks = range(start, start + max(length, 1), output.TICKS_PER_FRAME)
    flags.check_animation(len(ticks), request.size)
    data = output.animation(
        reel, ticks, request.size, request.format, lambda done: ctx.progress("Drawing", done, len(ticks))
    )
    return data, list(ticks)
