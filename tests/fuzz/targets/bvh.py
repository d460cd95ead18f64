"""Motion capture, converted to a take that reads back."""

from packs.animation.rig import rig_of
from packs.assets.takes import read_take, write_take
from packs.base.findings import Refusal
from packs.importers.bvh.converting import convert_bvh
from packs.importers.bvh.drafting import draft_taunt
from tests.fuzz.target import Target, files
from tests.fuzz.workshop import PROFILE

TRACED = (
    "packs.importers.bvh.reading",
    "packs.importers.bvh.anatomy",
    "packs.importers.bvh.bone_tree",
    "packs.importers.bvh.viewing",
)


def run(data: bytes) -> None:
    take = convert_bvh(data, rig_of(PROFILE), limited=len(data) % 2 == 0).take
    try:
        assert read_take(write_take(take)) == take
    except Refusal as refusal:
        raise AssertionError("What we wrote was refused") from refusal
    draft_taunt(take, PROFILE.section("limits")["taunt"]["ticks"])


TARGET = Target(run=run, seeds=lambda: files("tests/fuzz/seeds/bvh/*"), patience=20)
