"""`studio validate` on a 200-block map, as a whole process, beside two JSON Schema validators on our schema."""

import compileall
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import platformdirs

import packs
import studio_cli
from benchmarks.measure import Row, ms
from packs.documents.generate.examples import example_block
from packs.documents.generate.json_schema import document_schema
from packs.engine.loading import builtin_profile

BLOCKS = 200
RUNS = 7
TARGET = 4
AJV = "ajv-cli@5.0.0"


def run() -> Iterator[Row]:
    # pip compiles what it installs, as it has for the peers. A checkout may not have been compiled yet.
    for package in (packs, studio_cli):
        compileall.compile_dir(package.__path__[0], quiet=2)
    yield from _compare("solids", plain_map())
    yield from _compare("of every type", varied_map())


def _compare(described: str, document: dict[str, Any]) -> Iterator[Row]:
    scripts = Path(sys.executable).parent
    with tempfile.TemporaryDirectory() as folder:
        schema, good, bad = (Path(folder, f"{name}.json") for name in ("schema", "good", "bad"))
        schema.write_text(json.dumps(document_schema("map", builtin_profile())))
        good.write_text(json.dumps(document, indent=1))
        bad.write_text(good.read_text().replace('"x0"', '"x9"', 1))
        commands: dict[str, list[Any]] = {
            "studio validate": [scripts / "studio", "validate"],
            "check-jsonschema": [scripts / "check-jsonschema", "--schemafile", schema],
            "ajv-cli": [_ajv(), "validate", "--spec=draft2020", "-s", schema, "-d"],
        }
        for name in [name for name, words in commands.items() if not (words[0] and Path(words[0]).exists())]:
            yield Row(name, "not measured: it needs the `bench` extra, and npm for ajv-cli")
            del commands[name]
        for name, words in commands.items():
            if subprocess.run([*words, bad], capture_output=True).returncode != 1:
                raise RuntimeError(f"{name} accepts a wrong map")
        # In turns, so that a busy moment of the machine falls on all alike.
        rounds = [{name: _seconds([*words, good]) for name, words in commands.items()} for _ in range(RUNS)]
    times = {name: statistics.median(each[name] for each in rounds) for name in commands}
    ours = times.pop("studio validate")
    yield Row(f"studio validate, {BLOCKS} blocks, {described}", ms(ours))
    for name, theirs in times.items():
        figure = f"{ms(theirs)}: {theirs / ours:.1f} times as long"
        yield Row(name, figure, f"at least {TARGET} times", theirs >= TARGET * ours)


def plain_map() -> dict[str, Any]:
    frame = {"x0": "-10m", "y0": "-3m", "x1": f"{BLOCKS}m", "y1": "9m"}
    boxes = ({"x0": f"{n}m", "y0": "-1m", "x1": f"{n}.5m", "y1": "0m"} for n in range(BLOCKS - 1))
    solids = [{"id": f"solid-{n}", "type": "map.solid", "p": p} for n, p in enumerate(boxes)]
    return _map([{"id": "frame", "type": "map.frame", "p": frame}, *solids])


def varied_map() -> dict[str, Any]:
    """Every map block and mode that can stand alone, in turn."""
    profile = builtin_profile()
    specs = [spec for spec, _ in profile.every_spec() if "map" in spec.kinds and spec.type in profile.blocks]
    once = profile.blocks.required_in("map")
    repeated = cycle(spec for spec in specs if spec.max_count is None and not spec.example_with)
    blocks = [
        example_block(spec, f"block-{n}")
        for n, spec in enumerate([*once, *islice(repeated, BLOCKS - len(once))])
    ]
    return _map(blocks)


def _map(blocks: list[dict[str, Any]]) -> dict[str, Any]:
    return {"format": 1, "kind": "map", "id": "large", "title": "Large", "blocks": blocks}


def _ajv() -> Path | None:
    folder = platformdirs.user_cache_path("packhouse-benchmarks") / "ajv"
    program = folder / "node_modules" / ".bin" / "ajv"
    if not program.exists() and (npm := shutil.which("npm")):
        subprocess.run(
            [npm, "install", "--prefix", folder, "--no-package-lock", "--no-save", "--silent", AJV]
        )
    return program if program.exists() else None


def _seconds(words: list[Any]) -> float:
    started = time.perf_counter()
    subprocess.run(words, check=True, capture_output=True)
    return time.perf_counter() - started
