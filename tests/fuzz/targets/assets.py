"""Pictures, sounds and fonts. A picture or a font that is accepted can be drawn."""

import zlib

from packs.assets import fonts, images, sound_containers, sounds
from packs.assets.decoding import identify
from packs.preview.painter import paint
from packs.preview.scene import Camera, Scene, Shape, Sprite, Text
from tests.fuzz.target import Target, files

TRACED = (identify.__module__, fonts.__name__, images.__name__, sounds.__name__, sound_containers.__name__)


def run(data: bytes) -> None:
    data = _with_checksums(data) if data.startswith(b"\x89PNG") else data
    kind, _ = identify(data)
    shapes: dict[str, Shape] = {
        "image": Sprite(data, (0, 0), (1, 1), tint="#ff8800"),
        "font": Text("Wa", (0, 0), 1, "#ffffff", outline="#000000", font=data),
    }
    if kind in shapes:
        paint(Scene(camera=Camera((0, 0), 2), background="#000000", shapes=(shapes[kind],)), (32, 18))


def _with_checksums(png: bytes) -> bytes:
    """With wrong ones, nearly every input would stop at those."""
    mended, start = bytearray(png), 8
    while (end := start + 8 + int.from_bytes(png[start : start + 4])) + 4 <= len(png):
        mended[end : end + 4] = zlib.crc32(png[start + 4 : end]).to_bytes(4)
        start = end + 4
    return bytes(mended)


TARGET = Target(run=run, seeds=lambda: files("tests/fuzz/seeds/assets/*"))
