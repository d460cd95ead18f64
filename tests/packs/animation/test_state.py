"""The words of a figure's state, and a skin that a game steers."""

import pytest

from packs.animation.skeleton import Place
from packs.animation.state import state_fields
from packs.animation.steering import REMEMBERED_TICKS, Steering
from packs.base.findings import Refusal
from packs.playtest.figure_commands import FigureScenarioHost
from packs.playtest.script import parse_script
from packs.runtime.state_hash import NO_VALUE, state_bytes, text_word
from tests.support.documents import content_of
from tests.support.figures import block, film, performance_of, skin, taunt

FLUSH = block("flush", "cos.react", event="jump", colour="#ffe066", duration="0.5s")


def state_of(source, tick, **conditions):
    return dict(state_fields(performance_of(source, **conditions), tick))


def test_every_word_has_a_name_of_its_own_and_fits_an_int64():
    fields = state_fields(performance_of(film(), gore="extreme"), 70)
    assert len(dict(fields)) == len(fields)
    assert len(state_bytes([word for _, word in fields])) == 8 * len(fields)


def test_a_films_state_has_its_cast_and_the_blood_of_its_gore_level():
    state = state_of(film(), 62, gore="extreme")
    assert state["actors[1].id"] == text_word("victim")
    assert (state["actors[1].facing"], state["actors[1].bones[0].start.x"]) == (-1, 1000)
    assert state["actors[1].colour"] == NO_VALUE
    assert state["particles[0].block"] == 3
    assert state_of(film(), 62, gore="low")["particles.count"] == 0


def test_words_are_in_the_state_unbroken_with_the_width_that_they_must_fit():
    words = block("say", "perf.words", text="Too slow, my friend", width="1m", at="0.5s")
    state = state_of(taunt(words), 40)
    assert state["words[0].text"] == text_word("Too slow, my friend")
    assert (state["words[0].maxWidth"], state["words[0].elapsed"]) == (1000, 10)


def test_a_steered_wearer_stands_where_the_game_says_whatever_the_clip_does():
    steering = Steering().with_move(0, Place(-4000, -700, facing=-1))
    body = performance_of(skin(), activity="jumping", steering=steering).cast.body("self", 30)
    assert (body.hips[0], body.pose.lift, body.facing) == (-4000, -700, -1)


def test_particles_stay_where_a_steered_wearer_was_when_they_were_born():
    embers = block("embers", "cos.emitter", rate=60, life="1s", speed="0m/s", gravity="0")
    steering = Steering().with_move(0, Place(0, 0)).with_move(100, Place(9000, 0))
    particles = performance_of(skin(embers), steering=steering).effects.particles(110)
    assert {round(particle.point[0] / 1000) for particle in particles} == {0, 9}


def test_a_wearers_path_is_remembered_only_for_so_long():
    steering = Steering().with_move(5, Place(1, 0)).with_move(10, Place(2, 0))
    assert [steering.place_at(tick).x for tick in (0, 9, 10, 9999)] == [1, 1, 2, 2]
    assert steering.with_move(8 + REMEMBERED_TICKS, Place(3, 0)).place_at(0).x == 1
    assert steering.with_move(9 + REMEMBERED_TICKS, Place(3, 0)).place_at(0).x == 2


def run_script(script):
    host = FigureScenarioHost(content_of(skin(FLUSH)))
    run = host.stage(0)
    for command in parse_script(script, host.actions):
        run.run_to(command.tick)
        run.act(command)
    return run


def test_an_event_from_the_game_happens_once_and_replaces_the_loops_own():
    run = run_script("0s:show:jumping;50t:event:jump")
    active_ticks = []
    for tick in range(400):
        run.run_to(tick)
        if run.read("flush.active").written is True:
            active_ticks.append(tick)
    assert active_ticks == list(range(50, 80))


@pytest.mark.parametrize(
    ("script", "found"),
    [
        ("0s:event:dance", "is not an event"),
        ("0s:move:1m:0m:up", "cannot face"),
        ("0s:move:1s:0m:left", "1s"),
    ],
)
def test_a_wrong_move_or_event_is_refused(script, found):
    with pytest.raises(Refusal) as refused:
        run_script(script)
    assert found in refused.value.findings[0].found
