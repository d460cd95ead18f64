"""A hint names one replacement only for a slip. For another word, it offers what there is."""

import pytest

from packs.base.hints import guess_intended_name
from packs.engine.loading import builtin_profile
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
    ],
)
def test_a_type_that_is_no_slip_is_led_to_those_that_do_the_job(make, type, first):
    hint = hint_of(make(block("new", type)))
    assert f"what you want: {first} (" in hint
    assert "Write" not in hint


def test_a_type_like_no_other_gets_the_command_that_lists_them():
    assert hint_of(arena(block("new", "map.zeppelin"))).startswith("`studio blocks --kind map` lists")


def test_a_sound_that_does_not_exist_gets_the_list_and_a_slip_gets_its_name():
    def hint(sound):
        return hint_of(taunt(block("sting", "perf.sting", sound=sound)))

    assert all(f"builtin:{name}" in hint("builtin:clap") for name in builtin_profile().builtins["sound"])
    assert hint("builtin:pnuch") == hint("pnuch") == 'Write "builtin:punch".'
