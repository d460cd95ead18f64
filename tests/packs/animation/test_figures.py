"""Posing, checked against positions worked out by hand or with floats."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from packs.animation.materials import finish_of
from packs.animation.rig import rig_of
from packs.animation.skeleton import Pose, build_body
from packs.animation.text_layout import lay_out
from packs.engine.loading import builtin_profile
from tests.support import media
from tests.support.figures import DEGREE, block, film, key, performance_of, raising_take, skin, taunt

RIG = rig_of(builtin_profile())


def angle(performance, joint, tick, actor="self"):
    return round(performance.cast.body(actor, tick).pose.angles[RIG.by_name[joint].index] / DEGREE)


def mount(performance, actor, joint, tick):
    return performance.cast.body(actor, tick).mount(RIG.by_name[joint]).point


def test_a_figure_with_every_angle_zero_is_as_tall_as_the_fighter():
    head = build_body(RIG, Pose((0,) * 13)).bones[RIG.head.index]
    assert head.end[0] == 0
    assert head.end[1] + head.joint.radius == pytest.approx(1800, abs=15)


@given(st.tuples(*[st.integers(-70_000, 70_000)] * 13), st.integers(0, 2000), st.sampled_from([1, -1]))
def test_in_any_pose_bones_keep_their_length_and_the_lowest_point_is_at_the_lift(angles, lift, facing):
    bones = build_body(RIG, Pose(angles, lift=lift), facing=facing).bones
    for bone in bones:
        turn = (bone.joint.direction + sum(angles[j.index] for j in RIG.chain(bone.joint))) / 65536 * math.tau
        wanted = facing * math.cos(turn) * bone.joint.length, math.sin(turn) * bone.joint.length
        assert math.dist(wanted, (bone.end[0] - bone.start[0], bone.end[1] - bone.start[1])) < 1
    undersides = [
        y - b.joint.radius for b in bones for _, y in ([b.end] if b.joint.face else [b.start, b.end])
    ]
    assert min(undersides) == lift


def test_keys_start_from_the_pose_before_and_keep_what_they_leave_out():
    keys = [key("1s", upperArmR="97deg"), key("2s", head="30deg")]
    shown = performance_of(taunt(block("move", "perf.pose", keys=keys)))
    assert [angle(shown, "upperArmR", tick) for tick in (0, 30, 60, 120)] == [17, 57, 97, 97]
    assert [angle(shown, "head", tick) for tick in (60, 90, 120)] == [2, 16, 30]


def test_a_whole_flip_is_not_unwound_by_the_next_motion():
    flip = block("flip", "perf.pose", keys=[key("1s", hips="360deg")])
    shown = performance_of(taunt(flip, block("after", "perf.pose", at="1s", keys=[key("1s", "rest")])))
    assert [angle(shown, "hips", tick) for tick in (30, 90)] == [180, 0]


def test_a_take_is_trimmed_hurried_repeated_and_mirrored():
    p = {"kind": "file", "take": "t", "from": "10t", "to": "50t", "speed": 2, "repeat": 2, "mirror": True}
    shown = performance_of(taunt(block("play", "perf.clip", blendIn="0s", **p)), {"t": raising_take()})
    assert [angle(shown, "upperArmL", tick) for tick in (0, 10, 25, 100)] == [10, 30, 20, 50]
    assert angle(shown, "upperArmR", 10) == 17
    assert [shown.cast.body("self", tick).pose.x for tick in (10, 25, 100)] == [200, 500, 800]


def test_an_additive_layer_adds_by_its_weight_to_its_joints_only_and_lets_go():
    keys = [key("0s", head="20deg", chest="20deg"), key("1s")]
    layer = block("nod", "perf.layer", keys=keys, joints=["head"], additive=True, weight=0.5, blendIn="0s")
    shown = performance_of(taunt(layer))
    assert (angle(shown, "head", 30), angle(shown, "chest", 30), angle(shown, "head", 90)) == (12, -2, 2)


def test_forward_is_the_way_that_an_actor_faces_when_a_motion_begins():
    turn = block("turn", "film.take", actor="victim", keys=[key("0.5s", x="1m", turned=True)])
    flee = block("flee", "film.take", actor="victim", at="1s", keys=[key("0.5s", x="3m")])
    cast = performance_of(film(turn, flee)).cast
    assert [(cast.body("victim", t).hips[0], cast.body("victim", t).facing) for t in (30, 90)] == [
        (0, 1),
        (3000, 1),
    ]


@pytest.mark.parametrize("limb", ["handR", "shinL"])
@pytest.mark.parametrize("bend", ["natural", "reversed"])
def test_a_pinned_limb_lands_on_its_target(limb, bend):
    pin = block("pin", "film.posefix", actor="victim", limb=limb, offset=["0.65m", "1.1m"], bend=bend)
    shown = performance_of(film(pin))
    assert math.dist(mount(shown, "victim", limb, 60), (650, 1100)) < 4
    fold = angle(shown, "forearmR", 60, "victim") if limb == "handR" else -angle(shown, "shinL", 60, "victim")
    assert (fold > 0) == (bend == "natural")


def test_a_block_timed_after_a_mark_moves_with_it_and_formulas_count_from_it():
    width = {"expr": "6m + sinceMark * 1m/s + since(bang) * 10m/s", "else": "5m"}
    blocks = block("hit", "film.mark", at="1s"), block("bang", "fx.flash", after="hit", at="0.5s")
    source = film(*blocks, block("camera", "film.camera", width=width))
    assert [performance_of(source).camera.view(tick).width for tick in (30, 90, 120)] == [6000, 6500, 12000]
    assert performance_of(source, formulas=False).camera.view(120).width == 5000


def test_slow_motion_lengthens_the_playing_and_a_stutter_does_not():
    clock = block("clock", "film.clock", length="2s", slow=[{"at": "1s", "duration": "0.5s", "speed": 0.25}])
    playback = performance_of(film(clock, block("jerk", "time.stutter", duration="9t", hold="4t"))).playback
    assert playback.screen_length == 210
    assert playback.story_ticks[:11] == (0, 0, 0, 0, 4, 4, 4, 4, 8, 9, 10)
    assert [playback.story_tick(tick) for tick in (60, 100, 180, 999)] == [60, 70, 90, 120]


def test_a_cut_limb_takes_its_weapon_along_and_comes_to_rest_on_the_ground():
    cut = block("cut", "film.cut", "extreme", actor="victim", joint="forearmR", at="0.2s")
    source = film(cut, block("gun", "film.weaponprop", on="victim", weapon="builtin:revolver"))
    shown = performance_of(source, gore="extreme")
    assert [b.joint.name for b in shown.cast.body("victim", 110).bones if b.severed] == ["forearmR", "handR"]
    assert shown.props.of_attachment("gun", 110)[0].place == shown.props.of_attachment("gun", 120)[0].place
    assert 0 < shown.props.of_attachment("gun", 120)[0].place.y < 400
    assert not any(bone.severed for bone in performance_of(source).cast.body("victim", 110).bones)


def test_a_tossed_prop_peaks_halfway_and_stays_with_the_joint_that_catches_it():
    toss = block("toss", "perf.toss", prop="coin", duration="1s", height="1m", catch="head")
    shown = performance_of(taunt(block("coin", "perf.prop", model="builtin:coin"), toss))
    hand, head = (mount(shown, "self", joint, 0) for joint in ("handR", "head"))
    assert shown.props.of_attachment("coin", 30)[0].place.y == pytest.approx(
        (hand[1] + head[1]) / 2 + 1000, abs=1
    )
    assert shown.props.of_attachment("coin", 90)[0].place.point == head


def test_particles_depend_on_the_seed_and_tick_and_not_on_the_order_of_asking():
    def drops(shown, tick):
        return [(each.point, each.size) for each in shown.effects.particles(tick)]

    played = performance_of(film())
    in_order = [drops(played, tick) for tick in range(80)]
    assert (len(in_order[59]), len(in_order[79])) == (0, 5)
    assert drops(performance_of(film()), 79) == in_order[79]
    assert drops(performance_of(film(), seed=1), 79) != in_order[79]


def test_a_duck_lowers_music_and_leaves_other_sounds():
    sounds = (
        block("tune", "snd.music", sound="builtin:taiko"),
        block("bang", "snd.cue", sound="builtin:thud", at="1s"),
    )
    shown = performance_of(film(*sounds, block("hush", "snd.duck", at="1s", level=0.25)))
    tune, bang, _ = shown.playback.timed_behaviours("audio")
    assert (shown.volume(tune, 40), shown.volume(tune, 70), shown.volume(bang, 70)) == (8000, 2000, 10000)


def test_materials_go_over_each_other_in_order():
    layers = [{"colour": "#ff8000"}, {"colour": "#808080", "blend": "multiply", "joints": ["head"]}]
    stripes = block("bands", "mat.pattern", pattern="stripes", colour="#0000ff", spacing="20cm", share=0.25)
    finish = finish_of(
        performance_of(skin(block("base", "mat.layers", layers=layers), stripes)).playback, None, 0
    )
    spots = ((40, "hips"), (60, "hips"), (60, "head"))
    assert [finish.colour("#ffffffff", *spot) for spot in spots] == ["#0000ffff", "#ff8000ff", "#804000ff"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("one two three four", ("one two", "three four")),
        ("one\ntwo", ("one", "two")),
        ("まだまだ修行が足りないな。", ("まだまだ修行", "が足りない", "な。")),
    ],
)
def test_words_wrap_at_spaces_or_between_wide_letters(text, lines):
    playback = performance_of(taunt(block("say", "perf.words", text=text, width="1.2m"))).playback
    assert lay_out(playback.content, playback.timed_behaviours("words")[0].slots).lines == lines


def test_words_are_measured_in_their_own_font():
    def width(text):
        playback = performance_of(
            taunt(block("say", "perf.words", text=text, font="f")), {"f": media.font()}
        ).playback
        return lay_out(playback.content, playback.timed_behaviours("words")[0].slots).width

    # Every letter of this font is as wide as every other.
    assert width("iiii") == width("WWWW") > 0
