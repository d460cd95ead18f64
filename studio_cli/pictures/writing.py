"""Makes the files that `preview` writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

from packs.base.findings import Finding
from packs.base.units import format_quantity
from packs.preview import output
from packs.preview.kinds import reel_of
from packs.preview.output import Format
from packs.preview.painter import Size
from packs.preview.reel import Options, Reel
from packs.wire.fields import sha256
from studio_cli.batch.cache import Cache, as_built
from studio_cli.folder.files import write_whole
from studio_cli.folder.workspace import Loaded
from studio_cli.framework.context import Context
from studio_cli.pictures.flags import check_animation


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    form: Literal["still", "animation", "sheet"]
    format: Format
    size: Size
    options: Options
    start: int | None
    length: int | None
    frames: int
    failures: bool


def _reel(loaded: Loaded, options: Options, size: Size) -> Reel:
    return reel_of(loaded.content, replace(options, aspect=size[0] / size[1]))


def draw_if_changed(
    request: Request, files: Mapping[Path, Path], ctx: Context, loaded: Loaded
) -> tuple[dict[str, Any], list[Finding]]:
    """The picture's description, and the gate's findings if asked for. `files` says where each document's goes."""
    file, cache = ctx.fenced(files[loaded.path]), Cache(ctx, "drawing")

    def cause() -> object:
        return as_built(loaded), request, str(file), file.is_file() and sha256(file.read_bytes())

    # Findings name lines, which can move while the pack stays the same.
    if not request.failures and (picture := cache.get(file, cause())):
        return picture | {"unchanged": True}, []
    pictures = Pictures(ctx, request)
    pictures.draw(loaded, file)
    cache.put(file, cause(), pictures.written[0])
    return pictures.written[0], pictures.failures


class Pictures:
    def __init__(self, ctx: Context, request: Request) -> None:
        self._ctx, self._request = ctx, request
        self.written: list[dict[str, Any]] = []
        # The gate's findings, if the request asks for them.
        self.failures: list[Finding] = []

    def draw(self, loaded: Loaded, file: Path) -> None:
        request = self._request
        options = replace(self._options(loaded), tiled=request.form == "sheet")
        reel = _reel(loaded, options, request.size)
        ticks = self._ticks(reel)
        if isinstance(ticks, range):
            data = self._animation(reel, ticks)
        elif request.form == "sheet":
            reel = _reel(loaded, options, output.cell_size(len(ticks), request.size, reel.aspect))
            data = output.encode(output.contact_sheet(reel, ticks, request.size), request.format)
        else:
            data = output.encode(output.still(reel, ticks[0], request.size), request.format)
        length = None if reel.endless else format_quantity(reel.length, "time")
        self._write(file, data, ticks, item=loaded.content.item, length=length)

    def draw_gallery(self, documents: Sequence[Loaded], file: Path) -> None:
        """One sheet with a still of each."""
        size = self._request.size
        cell, items = output.cell_size(len(documents), size), [each.content.item for each in documents]
        reels = [_reel(each, self._options(each), cell) for each in documents]
        ticks = [self._start(reel, reel.poster) for reel in reels]
        stills = [
            output.still(reel, tick, cell, label=item)
            for reel, tick, item in zip(reels, ticks, items, strict=True)
        ]
        self._write(
            file, output.encode(output.side_by_side(stills, size), self._request.format), ticks, items=items
        )

    def _options(self, loaded: Loaded) -> Options:
        options = self._request.options
        if self._request.failures:
            from packs.gate.run import run_gate

            findings = run_gate(loaded.content, loaded.scenarios).findings
            self.failures += map(loaded.locate, findings)
            options = replace(options, failing=tuple(finding.path for finding in findings if finding.path))
        return options

    def _start(self, reel: Reel, usual: int) -> int:
        start = usual if self._request.start is None else self._request.start
        return start if reel.endless else min(start, reel.length)

    def _ticks(self, reel: Reel) -> Sequence[int]:
        """A range for an animation, and otherwise a list."""
        if self._request.form == "still":
            return [self._start(reel, reel.poster)]
        start, length = self._start(reel, 0), self._request.length or reel.length
        length = length if reel.endless else min(length, reel.length - start)
        if self._request.form == "sheet":
            return output.spread(start, length, self._request.frames)
        return range(start, start + max(length, 1), output.TICKS_PER_FRAME)

    def _animation(self, reel: Reel, ticks: range) -> bytes:
        size, format = self._request.size, self._request.format
        check_animation(len(ticks), size)
        return output.animation(
            reel, ticks, size, format, lambda done: self._ctx.progress("Drawing", done, len(ticks))
        )

    def _write(self, file: Path, data: bytes, ticks: Sequence[int], **about: Any) -> None:
        write_whole(self._ctx.fenced(file), data)
        request = self._request
        times = ticks[:1] if request.form == "animation" else ticks
        self.written.append(
            {
                **about,
                "file": str(file),
                "unchanged": False,
                "type": request.format.value,
                "form": request.form,
                "width": request.size[0],
                "height": request.size[1],
                "frames": len(ticks),
                "times": [format_quantity(tick, "time") for tick in times],
            }
        )
