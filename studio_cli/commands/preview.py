"""Draw documents: a still, an animation, or a contact sheet of stills with their times."""

from functools import partial
from pathlib import Path
from typing import Annotated

from packs.engine.specs import GoreLevel, Tier
from packs.preview.output import Format
from packs.preview.reel import CameraMode, Options
from studio_cli.batch.run import each_loaded
from studio_cli.folder.files import names_a_file
from studio_cli.folder.workspace import Docs, Loaded, load_documents
from studio_cli.framework.context import Context
from studio_cli.framework.result import Result
from studio_cli.pictures import flags
from studio_cli.pictures.writing import Pictures, Request, draw_if_changed

FOLDER = "previews"
_STILL_SIZE, _ANIMATION_SIZE = "1280x720", "640x360"
_MAX_SHEET_FRAMES, _MAX_BOTS = 36, 8


def run(
    ctx: Context,
    docs: Docs,
    *,
    at: Annotated[
        str | None,
        "The moment to show, in time on screen, such as 1.5s; or where an animation or sheet starts.",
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
        raise flags.bad_preview("--animate and --sheet", "Give one of them: they make different files.")
    file = out if out and names_a_file(out) else None
    pixels = flags.read_size(size or (_ANIMATION_SIZE if animate else _STILL_SIZE))
    request = Request(
        form="animation" if animate else "sheet" if sheet else "still",
        format=flags.read_format(file, animate=animate) if file else Format.GIF if animate else Format.PNG,
        size=pixels,
        options=Options(
            gore=gore,
            tier=tier,
            seed=seed,
            cam=cam,
            nav=nav,
            bots=flags.read_count("--bots", bots, 0, _MAX_BOTS),
        ),
        start=None if at is None else flags.read_time("--at", at),
        length=None if length is None else flags.read_time("--length", length, least=1),
        frames=flags.read_count("--frames", frames, 1, _MAX_SHEET_FRAMES),
        failures=failures,
    )
    loaded, errors = load_documents(ctx, docs)
    pictures = Pictures(ctx, request)
    if file and len(loaded) > 1:
        if not sheet or len(loaded) > _MAX_SHEET_FRAMES:
            hint = f"Give --out a folder. With --sheet, one file holds a still of each of up to {_MAX_SHEET_FRAMES}."
            raise flags.bad_preview(f"--out names one file for {len(loaded)} documents", hint)
        pictures.draw_gallery(loaded, file)
    else:
        targets: dict[Path, Path] = {}
        for each in loaded:
            targets[each.path] = file or _file_for(each, request, out, set(targets.values()))
        drawn, refusals = each_loaded(ctx, loaded, "Drawing", partial(draw_if_changed, request, targets))
        pictures.written += [picture for picture, _ in drawn]
        pictures.failures += [failure for _, failures in drawn for failure in failures]
        errors += refusals
    files = [picture["file"] for picture in pictures.written]
    return Result(
        data={"pictures": pictures.written},
        errors=errors,
        warnings=pictures.failures,
        outputs=files,
        seed=seed,
        text="\n".join(f"Wrote {file}" for file in files),
    )


def _file_for(loaded: Loaded, request: Request, folder: Path | None, taken: set[Path]) -> Path:
    """Two files may hold the same item, as a document and its copy do."""
    stem = loaded.content.item.replace("/", "-") + ("-sheet" if request.form == "sheet" else "")
    names = (f"{stem}{f'-{n}' * (n > 1)}.{request.format.name.lower()}" for n in range(1, len(taken) + 2))
    files = ((folder or loaded.settings.root / FOLDER) / name for name in names)
    return next(file for file in files if file not in taken)
