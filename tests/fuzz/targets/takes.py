"""A take that reads is written back as the same bytes."""

import zlib

from packs.assets.takes import read_take, write_take
from tests.fuzz.target import Target, files

TRACED = ("packs.assets.takes",)


def run(data: bytes) -> None:
    # With a wrong checksum, nearly every input would stop at that.
    sealed = data[:-4] + zlib.crc32(data[:-4]).to_bytes(4, "little")
    assert write_take(read_take(sealed)) == sealed


TARGET = Target(run=run, seeds=lambda: files("tests/fuzz/seeds/assets/*.take"))
