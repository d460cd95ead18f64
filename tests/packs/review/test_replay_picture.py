"""The replay that the review page plays."""

import io

import pytest
from PIL import Image, ImageChops

from packs.gate.report import Check, Report
from packs.review.replay_picture import choose_replay, replay_picture
from tests.support.arenas import arena_content


def replay(seconds, start=0):
    commands = f"{start}s:input:0:right;{start + seconds}s:quit"
    return {"from": 0, "to": 1, "at": f"{start}s", "commands": commands}


def report_of(*checks):
    return Report(item="map/sample", pack="0" * 64, gate_version=2, checks=checks)


@pytest.mark.parametrize(("lengths", "chosen"), [((2, 6, 30), 6), ((40, 12, 30), 12)])
def test_the_longest_short_replay_is_chosen_or_else_the_shortest(lengths, chosen):
    check = Check.of("playthrough", "", rows=[replay(seconds, start=90) for seconds in lengths])
    assert choose_replay(report_of(check)) == replay(chosen, start=90)


def test_a_report_without_replays_gives_none():
    assert choose_replay(report_of()) is None
    assert choose_replay(report_of(Check.of("playthrough", ""))) is None


def test_the_animation_covers_the_replay_from_its_own_start():
    picture = replay_picture(arena_content(), replay(1, start=20))
    assert picture.caption == "A replay from spawn 0 to spawn 1, starting at 20s"
    animation = Image.open(io.BytesIO(picture.data))
    above_the_floor = (60, 160, 420, 195)
    first = animation.convert("L").crop(above_the_floor)
    animation.seek(animation.n_frames - 1)
    last = animation.convert("L").crop(above_the_floor)
    left, _, right, _ = ImageChops.difference(first, last).point(lambda level: level > 60).getbbox()
    assert right - left > 80
