"""Draw documents: a still, an animation, or a contact sheet of stills with their times."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

from packs.base.findings import Finding
from packs.base.plain_text import join_lines
from packs.engine.specs import GoreLevel, Tier
from packs.preview.languages import find_text_warnings
from packs.preview.reel import CameraMode, Options
from studio_cli.batch.run import load_documents, run_on_documents
from studio_cli.folder.files import is_file_name
from studio_cli.folder.workspace import Docs, LoadedDocument
from studio_cli.framework.context import Context
from studio_cli.framework.language_flag import read_language
from studio_cli.framework.result import Result
from studio_cli.pictures import flags
from studio_cli.pictures.writing import PictureForm, PictureRequest, draw_gallery, draw_if_changed

_DEFAULT_FOLDER = "previews"
_STILL_SIZE = "1280x720"
_ANIMATION_SIZE = "640x360"
_MAX_SHEET_FRAMES = 36
_MAX_BOTS = 8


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
    language: Annotated[
        str | None, "The player's language, such as pt-BR. By default, texts as written."
    ] = None,
    size: Annotated[
        str | None, f"WIDTHxHEIGHT. By default {_STILL_SIZE}, or {_ANIMATION_SIZE} animated."
    ] = None,
    animate: Annotated[bool, "Make an animation: GIF, or WebP or APNG by the ending of --out."] = False,
    sheet: Annotated[bool, "Make a contact sheet: stills over time in one picture."] = False,
    frames: Annotated[int, "How many stills a contact sheet has."] = 9,
    length: Annotated[
        str | None,
        "The time that an animation or sheet covers. By default all, or 8s of a map with no script.",
    ] = None,
    bots: Annotated[
        int | None,
        "How many bots play on a map: by default 4, or none with --commands. With none, figures stand.",
    ] = None,
    commands: Annotated[str, "A script to play on a map, such as a replay from the gate's playthrough."] = "",
    nav: Annotated[bool, "On a map, draw where a fighter can go."] = False,
    failures: Annotated[bool, "Run the gate, report what fails as warnings, and mark it on a map."] = False,
    out: Annotated[
        Path | None, f"The file to write, or a folder. By default {_DEFAULT_FOLDER}/ in the content folder."
    ] = None,
) -> Result:
    """Draw a picture of each document, or one gallery if `--out` names one file for several."""
    form = _choose_form(animate=animate, sheet=sheet)
    out_file = None
    if out and is_file_name(out):
        out_file = out
    default_size = _ANIMATION_SIZE if animate else _STILL_SIZE
    request = PictureRequest(
        form=form,
        size=flags.read_size(size or default_size),
        format=flags.read_format(out_file, animate=animate),
        options=Options(
            gore=gore,
            tier=tier,
            seed=seed,
            language=read_language(language),
            cam=cam,
            nav=nav,
            bots=_count_bots(bots, commands),
            commands=commands,
        ),
        start=flags.read_time("--at", at),
        length=flags.read_time("--length", length, min_ticks=1),
        frames=flags.read_count("--frames", frames, 1, _MAX_SHEET_FRAMES),
        show_failures=failures,
    )

    documents, errors = load_documents(ctx, docs)
    if out_file and len(documents) > 1:
        _check_gallery_is_possible(request, len(documents))
        pictures = [draw_gallery(ctx, request, documents, out_file)]
    else:
        if out_file:
            targets = {document.path: out_file for document in documents}
        else:
            targets = _choose_file_names(documents, request, out)
        pictures, drawing_errors = run_on_documents(
            ctx, documents, "Drawing", partial(draw_if_changed, request, targets)
        )
        errors += drawing_errors

    descriptions = []
    warnings: list[Finding] = []
    for document in documents:
        warnings += map(document.locate, find_text_warnings(document.content, request.options))
    outputs = []
    for picture in pictures:
        descriptions.append(picture.description)
        warnings += picture.failures
        outputs.append(picture.description["file"])
    return Result(
        data={"pictures": descriptions},
        errors=errors,
        warnings=warnings,
        outputs=outputs,
        seed=seed,
        text=join_lines(f"Wrote {file}" for file in outputs),
    )


def _count_bots(asked: int | None, commands: str) -> int:
    """Return how many bots play: as many as `--bots` asks, or else none under a script, and the usual number if not."""
    if asked is not None:
        return flags.read_count("--bots", asked, 0, _MAX_BOTS)
    if commands:
        return 0
    return Options().bots


def _choose_form(*, animate: bool, sheet: bool) -> PictureForm:
    """Return the form of picture that the flags ask for. Raise a Refusal if they ask for two."""
    if animate and sheet:
        raise flags.bad_preview("--animate and --sheet", "Give one of them: they make different files.")
    if animate:
        return "animation"
    if sheet:
        return "sheet"
    return "still"


def _check_gallery_is_possible(request: PictureRequest, document_count: int) -> None:
    """Raise a Refusal unless this many documents can share one file, as stills on a sheet."""
    if request.form != "sheet" or document_count > _MAX_SHEET_FRAMES:
        hint = (
            f"Give --out a folder. With --sheet, one file holds a still of each of up to {_MAX_SHEET_FRAMES}."
        )
        raise flags.bad_preview(f"--out names one file for {document_count} documents", hint)


def _choose_file_names(
    documents: Sequence[LoadedDocument], request: PictureRequest, out_folder: Path | None
) -> dict[Path, Path]:
    """Return each picture's path by its document's path. A picture is named after its item.

    Two files may hold the same item, as a document and its copy do. The later picture then gets a number.
    """
    extension = request.format.name.lower()
    targets = {}
    taken = set()
    for document in documents:
        folder = out_folder or document.settings.root / _DEFAULT_FOLDER
        stem = document.content.item.replace("/", "-")
        if request.options.language:
            stem += f"-{request.options.language}"
        if request.form == "sheet":
            stem += "-sheet"
        file = folder / f"{stem}.{extension}"
        number = 1
        while file in taken:
            number += 1
            file = folder / f"{stem}-{number}.{extension}"
        taken.add(file)
        targets[document.path] = file
    return targets
