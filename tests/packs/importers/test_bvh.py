import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from packs.animation.rig import rig_of
from packs.assets.takes import read_take
from packs.base.findings import Refusal
from packs.engine.loading import builtin_profile
from packs.importers.bvh.converting import convert_bvh
from tests.packs.importers.bvh_files import bvh, chain, person, punch
from tests.support.figures import DEGREE
from tests.support.studio import ok, studio

RIG = rig_of(builtin_profile())
CLEAN = bvh(person(), punch())
HEADER_LINES = CLEAN.count(b"\n") - len(punch())
PUNCHED = {
    "upperArmR": 90,
    "forearmR": 40,
    "upperArmL": 0,
    "forearmL": 0,
    "thighL": 60,
    "shinL": -80,
    "thighR": 0,
}


def angles(take, tick=-1, joints=PUNCHED):
    return {name: round(take.rows[tick][2 + take.joints.index(name)] / DEGREE) for name in joints}


def take_of(data, **options):
    return convert_bvh(data, RIG, **options).take


def refusal_of(data):
    with pytest.raises(Refusal) as caught:
        convert_bvh(data, RIG)
    return caught.value.findings[0]


def test_a_clip_becomes_angles_and_travel_at_sixty_ticks_a_second():
    take = take_of(CLEAN)
    assert len(take.rows) == 61
    assert angles(take) == PUNCHED
    assert angles(take, 15, ["upperArmR", "head", "hips"]) == {
        "upperArmR": pytest.approx(22.5, abs=1),
        "head": 0,
        "hips": 0,
    }
    # Its legs are 85 units long and the rig's 850 mm.
    assert take.rows[-1][:2] == (500, 0)


@pytest.mark.parametrize(
    "shape",
    [
        {"collarbone": 0},
        {"collarbone": 23},
        {"twist": True},
        {"hands": False},
        {"tail": True},
        {"reference": True},
    ],
)
def test_joints_are_found_by_structure(shape):
    converted = convert_bvh(bvh(person(**shape), punch()), RIG)
    assert angles(converted.take) == PUNCHED
    assert [converted.joints[name] for name in ("hips", "upperArmR", "forearmR", "shinL")] == [
        "pelvis",
        "shoulderR",
        "elbowR",
        "kneeL",
    ]


def test_left_shoulder_is_a_collarbone_in_one_skeleton_and_an_upper_arm_in_another():
    with_collar = bvh(person(), punch(), names={"collarL": "LeftShoulder", "shoulderL": "LeftArm"})
    without = bvh(person(collarbone=0), punch(), names={"shoulderL": "LeftShoulder"})
    assert [convert_bvh(data, RIG).joints["upperArmL"] for data in (with_collar, without)] == [
        "LeftArm",
        "LeftShoulder",
    ]


def test_names_that_lie_change_nothing():
    names = {"shoulderR": "Left Foot", "kneeL": "Head", "pelvis": "mixamorig:Hips", "chest": "Frames"}
    assert take_of(bvh(person(), punch(), names=names)) == take_of(CLEAN)


@pytest.mark.parametrize(("axes", "up"), [((0, 1, 2), "y"), ((2, 0, 1), "z"), ((1, 2, 0), "x")])
@pytest.mark.parametrize("order", ["XYZ", "ZYX", "YZX"])
def test_any_up_axis_and_rotation_order_is_read(axes, up, order):
    converted = convert_bvh(bvh(person(), punch(), axes=axes, order=order), RIG)
    assert angles(converted.take) == PUNCHED
    assert any(guess.startswith(f"Up is {up},") for guess in converted.guessed)


@pytest.mark.parametrize(("order", "side", "seen"), [("XZY", "front", -90), ("ZXY", "side", 90)])
def test_the_last_rotation_channel_turns_first(order, side, seen):
    # Whichever turn comes first lays the arm along the axis of the other, which then only twists it.
    data = bvh(person(), [{"shoulderR": (-90, 0, -90)}] * 2, order=order)
    assert angles(take_of(data, side=side), joints=["upperArmR"]) == {"upperArmR": seen}


@pytest.mark.parametrize("rate", [10, 24, 120])
def test_any_frame_rate_gives_the_same_second(rate):
    take = take_of(bvh(person(), punch(rate + 1), frame_time=1 / rate))
    assert (len(take.rows), angles(take), angles(take, 20)["thighL"]) == (61, PUNCHED, 20)


def test_a_performer_who_faces_another_way_is_still_seen_from_the_side():
    frames = [{**frame, "at": (0, 90, 0), "pelvis": (0, 130, 0)} for frame in punch()]
    assert angles(take_of(bvh(person(), frames))) == PUNCHED


def test_a_bow_is_seen_from_the_side_though_the_arms_only_open_sideways():
    frames = []
    for n in range(31):
        arms = {"shoulderL": (-2 * n, 0, n / 2), "shoulderR": (-2 * n, 0, -n / 2)}
        frames.append({"waist": (2 * n, 0, 0), **arms})
    assert angles(take_of(bvh(person(), frames)), joints=["chest"]) == {"chest": -60}


@pytest.mark.parametrize("joint", ["waist", "neck"])
def test_a_sway_of_the_trunk_or_the_head_alone_is_seen_from_the_front(joint):
    frames = []
    for n in range(31):
        counter_turn = (0, 0, -n * (joint == "waist"))
        frames.append({joint: (0, 0, n), "shoulderL": counter_turn, "shoulderR": counter_turn})
    seen = angles(take_of(bvh(person(), frames)), joints=["chest", "head"])
    assert max(map(abs, seen.values())) == 30


def test_sideways_motion_is_seen_from_the_front_unless_told_otherwise():
    data = bvh(person(), [{"shoulderL": (0, 0, 3 * n)} for n in range(31)])
    assert angles(take_of(data), joints=["upperArmL"]) == {"upperArmL": 90}
    assert angles(take_of(data, side="side"), joints=["upperArmL"]) == {"upperArmL": 0}


def test_a_jump_lifts_the_figure():
    take = take_of(bvh(person(), [{"at": (0, 90 + 50 * (n == 10), 0)} for n in range(20)]))
    assert (take.rows[0][1], take.rows[20][1]) == (0, pytest.approx(500, abs=50))


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(b"\n", b"\r\n"),
        CLEAN.replace(b"\n", b"\r"),
        CLEAN.replace(b"}\n", b"}\r\n\n"),
        CLEAN.replace(b" ", b"\t ").replace(b"\n{", b"{"),
        CLEAN.replace(b"Frames: ", b"Frames :").replace(b"Time: ", b"Time:"),
        CLEAN.lower(),
        CLEAN.replace(b"waist", "cintüra".encode("latin-1")),
        CLEAN.decode().encode("utf-16"),
        CLEAN.decode().encode("utf-8-sig"),
        CLEAN.rstrip(),
    ],
    ids=range(10),
)
def test_files_as_tools_save_them_give_the_same_take(saved):
    assert take_of(saved) == take_of(CLEAN)


def test_a_leading_reference_pose_is_dropped_and_said_so():
    t_pose = {"shoulderL": (0, 0, 90), "shoulderR": (0, 0, -90)}
    converted = convert_bvh(bvh(person(), [t_pose, *punch()]), RIG)
    assert converted.take == take_of(CLEAN)
    assert "reference pose" in converted.left_out[0]


def test_a_cut_off_clip_keeps_its_whole_frames_and_says_so():
    converted = convert_bvh(CLEAN[:-400], RIG)
    assert converted.take.rows == take_of(CLEAN).rows[: len(converted.take.rows)]
    assert "promises 31 frames and holds 30" in converted.left_out[0]


@pytest.mark.parametrize(
    ("data", "found", "line"),
    [
        (b"", "does not start with HIERARCHY", 1),
        (b"\x89PNG\r\n", "does not start with HIERARCHY", 1),
        (b"\n".join(CLEAN.split(b"\n")[:17]), "ends before its frames", 17),
        (CLEAN.replace(b"OFFSET 0 0 0", b"OFFSET 0 0,5 0", 1), '"0,5" is not a number', 4),
        (CLEAN.replace(b"OFFSET 0 0 0", b"OFFSET 0 nan 0", 1), '"nan" is not a number', 4),
        (CLEAN.replace(b"Xposition", b"Wposition"), "is not a channel", 5),
        (CLEAN.replace(b"0.0333333", b"0"), "frame time is 0", HEADER_LINES),
        (CLEAN.replace(b"\n0.0000 90.0000 0.0000", b"\n90.0000 0.0000"), "has 59 numbers", HEADER_LINES + 1),
        (b"HIERARCHY ROOT a {" + b" JOINT a {" * 100_000, "over 600 joints", 1),
    ],
    ids=range(9),
)
def test_a_broken_file_is_refused_with_its_cause_and_line(data, found, line):
    finding = refusal_of(data)
    assert (finding.rule, finding.line) == ("bad-bvh", line)
    assert found in finding.found


def test_a_skeleton_that_is_no_person_is_refused():
    snake = chain(*((f"bone{n}", (0, 10, 0)) for n in range(9)), ("", (0, 10, 0)))
    assert refusal_of(bvh(snake, [{}, {}])).rule == "not-a-person"


@settings(max_examples=60)
@given(st.data())
def test_no_slip_in_a_file_gives_a_traceback(data):
    words = bvh(person(), punch(3)).split(b" ")
    for _ in range(3):
        words[data.draw(st.integers(0, len(words) - 1))] = data.draw(
            st.sampled_from([b"0", b"1e9", b"-7", b"}", b""])
        )
    try:
        assert take_of(b" ".join(words)).rows
    except Refusal as refusal:
        assert refusal.findings[0].rule in ("bad-bvh", "not-a-person")


@pytest.fixture
def clip(tmp_path):
    (tmp_path / "punch.bvh").write_bytes(CLEAN)
    return tmp_path / "punch.bvh"


@pytest.mark.parametrize("kind", ["taunt", "film"])
@pytest.mark.parametrize("frames", [punch()[:1], punch(), punch(400)], ids=["still", "short", "long"])
def test_the_draft_passes_the_gate_and_lint_as_it_is(clip, kind, frames):
    clip.write_bytes(bvh(person(), [{**frame, "at": (0, 90, 4 * n)} for n, frame in enumerate(frames)]))
    out = clip.with_name("My Punch.json")
    data = ok("import", "bvh", clip, "--out", out, "--kind", kind)
    assert data["item"] == f"{kind}/my-punch"
    assert any("liveliest" in note for note in data["leftOut"]) == (len(frames) > 100)
    assert json.loads(out.read_text())["assets"] == {"motion": "my-punch.take"}
    ok("gate", out)
    ok("lint", out)


def test_a_taunt_keeps_within_joint_limits_and_a_film_keeps_the_capture(clip):
    clip.write_bytes(
        bvh(person(), [{**frame, "head": (-100, 0, 0), "neck": (-20, 0, 0)} for frame in punch()])
    )
    heads = {}
    for kind in ("taunt", "film"):
        data = ok("import", "bvh", clip, "--out", clip.with_name(f"{kind}.json"), "--kind", kind)
        take = read_take(clip.with_name(f"{kind}.take").read_bytes())
        heads[kind] = angles(take, joints=["head"])["head"], any("limits" in note for note in data["leftOut"])
    assert heads == {"taunt": (80, True), "film": (pytest.approx(91, abs=2), False)}


@pytest.mark.parametrize("existing", ["wave.json", "wave.take"])
def test_nothing_is_overwritten_and_nothing_is_left_behind(clip, existing):
    clip.with_name(existing).write_text("mine")
    assert studio("import", "bvh", clip, "--out", clip.with_name("wave.json")).rules == ["file-exists"]
    assert clip.with_name(existing).read_text() == "mine"
    assert sorted(file.name for file in clip.parent.iterdir()) == ["punch.bvh", existing]


def test_a_refusal_names_the_clip(clip):
    clip.write_text("HIERARCHY\nBONE a")
    (error,) = studio("import", "bvh", clip, "--out", clip.with_name("wave.json")).errors
    assert (error["file"], error["line"]) == (str(clip), 2)
