"""Tiled maps, read and drafted. A draft is a valid document."""

import tempfile
from pathlib import Path

from packs.importers.tiled.drafting import Choices, draft_map
from packs.importers.tiled.reading import read_source
from tests.fuzz.target import Target, files
from tests.fuzz.workshop import PROFILE, content_of

TRACED = ("packs.importers.tiled.",)


def run(data: bytes) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "level.tmx")
        file.write_bytes(data)
        # A map may name any file as its tileset, and the fuzzer must open none outside its folder.
        source = read_source(file, lambda named: Path(folder, named.name))
    made = draft_map(
        source, Choices(ground=(), spawns=(), tile=None), PROFILE, lambda blocks, _: content_of("map", blocks)
    )
    content_of("map", made.blocks)


TARGET = Target(run=run, seeds=lambda: files("tests/fuzz/seeds/tiled/*"), patience=40)
