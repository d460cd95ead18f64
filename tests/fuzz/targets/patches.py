"""A patch builds files within its bounds, and the patch between any two files gives the second."""

from packs.wire.matching import find_pieces
from packs.wire.patch import Delta
from tests.fuzz.patch_inputs import build_results, seeds
from tests.fuzz.target import Target

TRACED = ("packs.wire.",)


def run(data: bytes) -> None:
    old, new = data[: len(data) // 2], data[len(data) // 3 :]
    assert Delta(base="", result="", pieces=find_pieces(old, new)).apply(old) == new
    build_results(data)


TARGET = Target(run=run, seeds=seeds)
