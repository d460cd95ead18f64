"""A map of 10,000 textured tiles: whether it passes the gate, and its preview's time beside that of the bare map."""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from time import process_time
from typing import Any

from benchmarks.measure import Row
from packs.model.tile_rows import Cell, write_rows
from packs.preview.kinds import reel_of
from packs.preview.painter import paint
from packs.preview.reel import Options
from tests.support.examples import EXAMPLES, shipped_content
from tests.support.maps import arena, block, ladder, spawns

_COLUMNS = 125
_ROWS = 80
_STOREY = 8
_MAX_RATIO = 3
_ROUNDS = 5
# In the example's sheet.
_TURF = (0, 1, 2, 3)
_WATER = 28


def _document(*, textured: bool) -> dict[str, Any]:
    """Return a tower of floors. With tiles, every cell has one, and those behind the fighters are animated."""
    ground = ["#" * _COLUMNS if row % _STOREY == _STOREY - 1 else "" for row in range(_ROWS)]
    blocks = [
        block("ground", "tiles", at=(0, 0), rows=ground),
        ladder("ladder", _COLUMNS // 2, 1, _ROWS - _STOREY + 1),
        spawns((5, 1), (_COLUMNS - 5, 1)),
    ]
    frame = (0, 0, _COLUMNS, _ROWS)
    if not textured:
        return arena(*blocks, frame=frame)
    dice = Random(1)
    rows = []
    for row in ground:
        choices = _TURF if row else (_WATER,)
        rows.append([Cell(dice.choice(choices), horizontal=dice.random() < 0.5) for _ in range(_COLUMNS)])
    layer = {"image": "tiles", "sheet": {"width": 16, "height": 16}, "at": (0, 0), "rows": write_rows(rows)}
    animations = [{"tile": _WATER, "frames": list(range(_WATER, _WATER + 4))}]
    blocks.append(block("tiles", "art", kind="tiles", layer="middle", animations=animations, **layer))
    return arena(*blocks, frame=frame, assets={"tiles": "tiles.png"})


def _studio(*words: str | Path) -> tuple[int, float]:
    """Run a command with an empty cache, and return its exit code and its processor time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"STUDIO_HOME": home, "XDG_CACHE_HOME": home}
        command = [sys.executable, "-m", "studio_cli", *words]
        finished = subprocess.run(command, env=environment, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return finished.returncode, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _preview_seconds(*flags: str, file: Path) -> float:
    picture = file.with_suffix(".png")
    # A picture that is up to date would not be drawn again.
    picture.unlink(missing_ok=True)
    code, seconds = _studio("preview", file, "--out", picture, *flags)
    assert code == 0
    return seconds


def _painting_seconds(file: Path) -> float:
    """Return the time to make and paint one scene, with no start-up and no encoding."""
    reel = reel_of(shipped_content(file), Options())
    started = process_time()
    paint(reel.scene(0), (1280, 720))
    return process_time() - started


def _ratio_row(what: str, measure: Callable[..., float], bare: Path, tiled: Path) -> Row:
    # The two take turns, so that a machine whose speed drifts treats them alike.
    rounds = [(measure(file=bare), measure(file=tiled)) for _ in range(_ROUNDS)]
    bare_seconds, tiled_seconds = map(statistics.median, zip(*rounds, strict=True))
    ratio = tiled_seconds / bare_seconds
    figure = f"{tiled_seconds:.1f} s, {ratio:.1f} times the bare map's"
    return Row(what, figure, f"at most {_MAX_RATIO} times", ratio <= _MAX_RATIO)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(EXAMPLES / "maps/windmill-hills/tiles.png", folder)
        bare = Path(folder, "bare.json")
        tiled = Path(folder, "tiled.json")
        bare.write_text(json.dumps(_document(textured=False)), encoding="utf-8")
        tiled.write_text(json.dumps(_document(textured=True)), encoding="utf-8")

        code, seconds = _studio("gate", tiled)
        yield Row("`gate`, 10,000 tiles", f"{seconds:.1f} s", "passes with no warning", code == 0)
        yield _ratio_row("`preview`, a still", _preview_seconds, bare, tiled)
        animate = partial(_preview_seconds, "--animate", "--length", "1s")
        yield _ratio_row("`preview --animate`, 1 s", animate, bare, tiled)
        yield _ratio_row("Painting one still, in a running process", _painting_seconds, bare, tiled)
