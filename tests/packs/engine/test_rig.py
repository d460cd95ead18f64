import copy

import pytest

from packs.engine.checks.rig import check_rig
from packs.engine.loading import builtin_profile

PROFILE = builtin_profile()
RIG = PROFILE.source["rig"]


def test_the_builtin_rig_is_sound_and_has_thirteen_joints():
    assert check_rig(RIG) == []
    assert len(RIG["joints"]) == 13


def test_every_builtin_that_a_preview_shows_is_in_the_rig():
    builtins = PROFILE.builtins
    assert [*builtins["weapon"], *builtins["prop"]] == list(RIG["models"])
    for group in ("pose", "clip", "arena"):
        assert list(builtins[group]) == list(RIG[f"{group}s"])


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("joints/1/parent", "head"),
        ("joints/3/opposite", "wing"),
        ("joints/0/length", 0),
        ("poses/rest/head", "2"),
        ("poses/rest/tail", "2deg"),
        ("restPose", "repose"),
        ("clips/idle/0/value/pose", "builtin:repose"),
        ("clips/idle", [{"at": 0, "value": {}}]),
        ("models/hat/shapes/0", {"kind": "circle", "radius": 5}),
        ("wearer/activities/idle/clip", "nap"),
    ],
)
def test_a_mistake_in_a_rig_is_found_where_it_is(path, value):
    rig = owner = copy.deepcopy(RIG)
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("/"))
    for step in steps:
        owner = owner[step]
    owner[last] = value
    (finding,) = check_rig(rig)
    assert finding.path.startswith(f"/rig/{path}")
