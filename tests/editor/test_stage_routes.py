"""What the server tells the stage and the timeline, with no browser."""

import pytest

from tests.support.editor import Refused, files_in
from tests.support.examples import EXAMPLES
from tests.support.stage import template

FIGURE_EXAMPLES = sorted(
    path.relative_to(EXAMPLES).as_posix()
    for folder in ("films", "skins", "taunts")
    for path in (EXAMPLES / folder).glob("*.json")
)


def keys(*pairs):
    return [{"at": at, "value": {"joints": joints}} for at, joints in pairs]


def taunt_with(*blocks):
    return template("taunt") | {
        "blocks": [{"id": "kind", "type": "perf.kind", "p": {"length": "4s"}}, *blocks]
    }


def test_every_block_of_every_example_has_a_track_and_looking_writes_nothing(editor):
    editor.copy_examples()
    before = files_in(editor.folder)
    for file in FIGURE_EXAMPLES:
        layout = editor.call("tracks", file=file)
        assert [track["id"] for track in layout["tracks"]] == [
            block["id"] for block in editor.read(file)["blocks"]
        ]
        for version in ["", *layout["versions"]]:
            assert editor.call("stage", file=file, version=version, tick=40, mirror=True)["scene"]["shapes"]
    assert files_in(editor.folder) == before


def test_a_film_s_stage_is_the_scene_that_preview_shows_at_that_story_time(editor):
    film = template("film")
    film["blocks"][0]["p"]["slow"] = [{"at": "0.5s", "duration": "0.5s", "speed": 0.5}]
    file = editor.save(film)
    on_stage = editor.call("stage", file=file, tick=70)["scene"]
    previewed = editor.call("scene", file=file, tick=100)["scene"]
    assert (on_stage["shapes"], on_stage["camera"]) == (previewed["shapes"], previewed["camera"])


def test_with_every_activity_shown_a_skin_s_track_is_from_one_in_which_it_acts(editor):
    skin = template("skin")
    skin["blocks"][3]["p"]["during"] = "running"
    file = editor.save(skin)
    plays = [
        editor.call("tracks", file=file, version=each)["tracks"][3]["plays"]
        for each in ("", "idle", "running")
    ]
    assert plays == [True, False, True]


def test_a_draft_is_shown_and_not_saved(editor):
    file = editor.save(template("film"))
    before = files_in(editor.folder)
    draft = [{"op": "set", "block": "killer", "param": "x", "value": "-3m"}]
    assert editor.call("stage", file=file, draft=draft)["figures"][0]["bones"][0][0][0] == -3000
    with pytest.raises(Refused):
        editor.call("stage", file=file, draft=[draft[0] | {"value": "far"}])
    assert files_in(editor.folder) == before


@pytest.mark.parametrize(
    ("tick", "channel", "selected", "block", "at"),
    [
        (10, "head", [], "body", 10),
        (70, "head", [], "nod", 10),
        (70, "chest", [], "body", 70),
        (70, "lift", [], "body", 70),
        # The layer has blended out.
        (150, "head", [], "body", 150),
        # A clip has no keys, and hides the motions under it.
        (210, "head", ["body"], None, 18),
    ],
)
def test_a_pose_goes_into_the_motion_that_shows(editor, tick, channel, selected, block, at):
    file = editor.save(
        taunt_with(
            {"id": "body", "type": "perf.pose", "p": {"keys": keys(("1s", {"chest": "20deg"}))}},
            {"id": "nod", "type": "perf.layer", "p": {
                "at": "1s", "joints": ["head"], "keys": keys(("0.5s", {"head": "20deg"})),
            }},
            {"id": "dance", "type": "perf.clip", "p": {"at": "3s", "clip": "builtin:dance"}},
        )
    )  # fmt: skip
    key = editor.call("pose-key", file=file, actor="self", tick=tick, channels=[channel], selected=selected)
    assert (key["block"], key["at"]) == (block, at)


def test_a_new_key_holds_only_the_joints_that_are_on_their_way(editor):
    motion = keys(("1s", {"chest": "45deg", "head": "0deg"}), ("2s", {"head": "45deg"}))
    file = editor.save(taunt_with({"id": "body", "type": "perf.pose", "p": {"keys": motion}}))
    assert editor.call("key-value", file=file, block="body", param="keys", at=90) == {
        "value": {"joints": {"head": 4096}}
    }


@pytest.mark.parametrize(
    ("step", "times"), [("+0", ["new", 0, 1]), ("+1", [0, "new", 1]), ("+2", [0, 1, "new"])]
)
def test_set_inserts_into_a_list(editor, step, times):
    faces = [{"at": "1s", "value": "calm"}, {"at": "2s", "value": "smug"}]
    new = {"at": f"{times.index('new') + 0.5}s", "value": "sad"}
    editor.save(taunt_with({"id": "face", "type": "perf.face", "p": {"keys": faces}}))
    editor.edit({"op": "set", "block": "face", "param": f"keys[{step}]", "value": new})
    assert editor.block("face")["p"]["keys"] == [new if each == "new" else faces[each] for each in times]
    with pytest.raises(Refused) as refused:
        editor.edit({"op": "set", "block": "face", "param": "keys[+4]", "value": new})
    assert refused.value.rules == ["bad-command"]


def test_a_game_s_own_block_gets_a_track_from_its_behaviours(editor):
    time = {"type": "quantity", "unit": "time", "min": "0s", "max": "5s", "help": "A time."}
    angle = {"type": "quantity", "unit": "angle", "min": "-90deg", "max": "90deg"}
    example = {"begin": "1s", "lasts": "2s", "turns": [{"at": "0.5s", "value": "10deg"}]}
    wobble = {
        "type": "perf.wobble",
        "kinds": ["taunt"],
        "help": "Wobbles the head.",
        "effect": "look",
        "status": "drawn",
        "since": 1,
        "cost": {"low": 0, "medium": 0, "high": 0},
        "example": example,
        "params": [
            time | {"name": "begin"},
            time | {"name": "lasts", "min": "1t"},
            {"name": "turns", "type": "keyframes", "min": 1, "max": 8, "of": angle, "help": "How far."},
        ],
        "behaviours": [
            {"use": "window", "slots": {"at": "begin", "duration": "lasts"}},
            {"use": "joint-track", "slots": {"joint": {"const": "head"}, "keys": "turns"}},
        ],
    }
    profile = {"format": 1, "name": "ours", "extends": "builtin", "blocks": [wobble]}
    editor.use_profile(profile)
    file = editor.save(taunt_with({"id": "wobble", "type": "perf.wobble", "p": example}))
    track = editor.call("tracks", file=file)["tracks"][1]
    (span,) = track["spans"]
    assert (span["start"], span["end"]) == (60, 180)
    assert [(time["path"], time["rate"]) for time in span["left"]] == [(["begin"], 1), (["lasts"], -1)]
    assert track["lanes"] == [{"param": "turns", "start": 60, "speed": 1, "times": [30]}]
