"""A hint names one replacement only for a slip. For another word, it offers what there is."""

import pytest

from packs.base.hints import guess_intended_name
from packs.engine.jobs import all_jobs
from packs.engine.loading import builtin_profile
from packs.engine.type_suggestions import type_hint
from tests.support.arenas import arena
from tests.support.documents import findings_of
from tests.support.figures import block, film, skin, taunt


def hint_of(source):
    (finding,) = findings_of(source)
    return finding.hint


@pytest.mark.parametrize(
    ("word", "name"),
    [
        ("color", "colour"),
        ("fade_in", "fadeIn"),
        ("durashon", "duration"),
        ("mpa.door", "map.door"),
        ("map.dooe", "map.door"),
        ("map_door", "map.door"),
        ("x2", "x1"),
        ("slap", None),
        ("map.boor", None),
        ("map.floor", None),
        ("handX", None),
        ("", None),
    ],
)
def test_only_a_slip_with_one_nearest_name_is_guessed(word, name):
    names = ["colour", "fadeIn", "duration", "map.door", "x1", "clap", "handL", "handR"]
    assert guess_intended_name(word, names) == name


def test_every_type_is_known_with_two_letters_swapped():
    types = list(builtin_profile().blocks)
    assert [guess_intended_name(type[:-2] + type[-1] + type[-2], types) for type in types] == types


def test_no_type_or_builtin_is_taken_for_another():
    profile = builtin_profile()
    for names in (profile.blocks, *([f"builtin:{n}" for n in each] for each in profile.builtins.values())):
        assert [name for name in names if guess_intended_name(name, set(names) - {name})] == []


@pytest.mark.parametrize(
    ("make", "type", "first"),
    [
        (arena, "map.lift", "map.mover"),
        (arena, "map.movingPlatform", "map.mover"),
        (arena, "map.spwan", "map.spawns"),
        (arena, "map.ladder", "map.traverse"),
        (film, "fx.shake", "cam.shake"),
        (skin, "fx.trail", "cos.ribbon"),
        (skin, "fx.burst", "cos.emitter"),
        (taunt, "snd.cue", "perf.sting"),
        (arena, "map.gear", "map.rotor"),
        (arena, "map.Gears", "map.rotor"),
        (arena, "map.elevator", "map.mover"),
        (arena, "map.jump_pads", "map.bumper"),
        (arena, "map.lavaPit", "map.liquid"),
        (arena, "map.big_door", "map.door"),
        (arena, "map.sprite", "map.art"),
        (arena, "map.tilemap", "map.tiles"),
        (arena, "map.material", "map.texture"),
        (arena, "map.music", "map.ambience"),
        (arena, "audio.play", "map.ambience"),
        (arena, "fx.text", "map.art"),
        (arena, "cam.follow", "map.camrule"),
        (film, "map.art", "film.prop"),
        (film, "map.look", "film.look"),
        (skin, "map.texture", "mat.pattern"),
        (taunt, "film.take", "perf.pose"),
    ],
)
def test_a_type_that_is_no_slip_is_led_to_those_that_do_the_job(make, type, first):
    hint = hint_of(make(block("new", type)))
    assert f"what you want: {first} (" in hint
    assert "Write" not in hint


@pytest.mark.parametrize(
    "type", ["snd.cue", "snd.music", "snd.duck", "perf.sting", "cos.sound", "map.ambience"]
)
def test_a_sound_block_in_the_wrong_kind_leads_to_the_one_that_fits(type):
    for make, fits in ((arena, "map.ambience"), (film, "snd."), (skin, "cos.sound"), (taunt, "perf.sting")):
        if not type.startswith(fits):
            assert f"what you want: {fits}" in hint_of(make(block("new", type)))


def test_a_word_for_one_mode_names_that_mode():
    assert 'map.liquid (A pool of water, acid or lava. Give it "kind": "lava")' in hint_of(
        arena(block("new", "map.lava"))
    )


def test_a_block_whose_job_this_kind_lacks_leads_to_no_other():
    assert "what you want" not in hint_of(skin(block("new", "map.door")))


def test_every_word_of_every_job_leads_to_a_type_and_mode_that_exist():
    profile = builtin_profile()
    for job in all_jobs():
        for type, mode in job.types:
            assert mode in ("", *(profile.blocks.get(type) or profile.nodes[type]).modes)
        best = job.types[0].type
        specs = profile.blocks if best in profile.blocks else profile.nodes
        fitting = [spec for spec in specs.values() if specs[best].kinds[0] in spec.kinds]
        for word in job.words:
            assert best in type_hint(f"my.{word}", fitting), word


def test_a_type_like_no_other_gets_the_command_that_lists_them():
    assert hint_of(arena(block("new", "map.zeppelin"))).startswith("`studio blocks --kind map` lists")


def test_a_sound_that_does_not_exist_gets_the_list_and_a_slip_gets_its_name():
    def hint(sound):
        return hint_of(taunt(block("sting", "perf.sting", sound=sound)))

    assert all(f"builtin:{name}" in hint("builtin:clap") for name in builtin_profile().builtins["sound"])
    assert hint("builtin:pnuch") == hint("pnuch") == 'Write "builtin:punch".'
