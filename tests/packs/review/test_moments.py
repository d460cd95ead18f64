"""The moments of a map's match, and their stills."""

import io
import json

import pytest
from PIL import Image, ImageChops

from packs.review.moments import stills
from packs.review.moments.finding import find_moments, format_time
from packs.review.moments.stills import moment_pictures
from tests.support.arenas import arena_content, block, door, formula, light, node, plate, switch
from tests.support.media import image


def late_door():
    return arena_content(
        block("late", "map.door", x0="-2.25m", y0="0m", x1="-1.75m", y1="2m"),
        block("flip", "map.door", x0="1.75m", y0="0m", x1="2.25m", y1="2m"),
        nodes=[node("wait", "timer", duration="90s", autostart=True), node("beat", "tick", every="5s")],
        wires=["wait.finished>late.open", "beat.out>flip.toggle"],
    )


def seen(content):
    """By its words, each change as its time, its situation and its cause."""
    changes = {}
    for moment in find_moments(content).moments:
        for sighting in moment.sightings:
            situation = moment.situation.describe(moment.tick)
            changes[sighting.words] = format_time(moment.tick), situation, sighting.cause
    return changes


def test_each_first_change_has_its_time_and_its_cause_and_no_repeat_is_told():
    changes = seen(late_door())
    assert [(words, time) for words, (time, _, _) in changes.items()] == [
        ("flip opens", "5s"),
        ("flip closes", "10s"),
        ("late opens", "90s"),
    ]
    assert "beat (logic.tick) fires every 5s" in changes["flip opens"][2]
    assert "wait (logic.timer) runs for 90s" in changes["late opens"][2]


def test_a_map_in_which_nothing_happens_has_no_moments_and_no_gaps():
    found = find_moments(arena_content(light(), door()))
    assert [sighting for moment in found.moments for sighting in moment.sightings] == []
    assert found.gaps == ()
    assert find_moments(arena_content(light())).moments == ()


def test_of_several_wires_the_cause_is_the_one_that_fired():
    nodes = [node("early", "tick", every="100s"), node("sooner", "tick", every="70s"), node("mem", "latch")]
    content = arena_content(
        door(), nodes=nodes, wires=["early.out>mem.set", "sooner.out>mem.set", "mem.on>door.open"]
    )
    time, _, cause = seen(content)["door opens"]
    assert (time, "sooner" in cause, "early" in cause) == ("70s", True, False)


@pytest.mark.parametrize(
    ("blocks", "nodes", "wires", "situation"),
    [
        ([plate("a")], [], ["a.pressed>lamp.show"], "Fighters set off a from 1s to 6s."),
        ([switch("a")], [], ["a.on>lamp.show"], "Fighters set off a from 1s to 6s."),
        (
            [plate("a")],
            [node("n", "counter", target=20)],
            ["a.down>n.up", "n.reached>lamp.show"],
            "Fighters set off a from 1s on, again and again.",
        ),
        (
            [plate("a")],
            [node("n", "lag", by="30s")],
            ["a.pressed>n.in", "n.out>lamp.show"],
            "Fighters set off a again and again, and from 60s on without a break.",
        ),
        (
            [plate("a"), plate("b", x=-2)],
            [node("n", "and")],
            ["a.pressed>n.in", "b.pressed>n.in", "n.out>lamp.show"],
            "Fighters set off a and b from 1s to 6s.",
        ),
        (
            [block("a", "map.zone", x0="0m", y0="0m", x1="2m", y1="2m")],
            [node("n", "compare", to=3, **{"is": "equal"})],
            ["a.count>n.a", "n.out>lamp.show"],
            "3 fighters set off a from 1s to 6s.",
        ),
        (
            [block("a", "map.spikes", x0="0m", y0="0m", x1="1m", y1="0.3m")],
            [node("n", "latch")],
            ["a.hit>n.set", "n.on>lamp.show"],
            "Fighters set off a from 1s to 6s.",
        ),
        (
            [],
            [node("m", "match"), node("n", "compare", to=2, **{"is": "atMost"})],
            ["m.alive>n.a", "n.out>lamp.show"],
            "The last 2 fighters are alive.",
        ),
        (
            [],
            [node("m", "match"), node("n", "compare", to=7, **{"is": "equal"})],
            ["m.score>n.a", "n.out>lamp.show"],
            "The leading score is 7.",
        ),
    ],
    ids=["plate", "switch", "counter", "lag", "two plates", "crowd", "hit", "last two", "score"],
)
def test_what_only_fighters_set_off_has_that_as_its_cause(blocks, nodes, wires, situation):
    assert seen(arena_content(light(), *blocks, nodes=nodes, wires=wires))["lamp appears"][1] == situation


def test_art_that_a_formula_shows_for_one_tick_is_found():
    one_tick = formula("step(100s, time) - step(6001t, time)", 0)
    assert seen(arena_content(light(opacity=one_tick)))["lamp.opacity rises to 1"][0] == "100s"


def test_art_for_another_gore_level_or_a_weaker_phone_is_found():
    weak_only = block("if", "cond", fromTier="medium", show=["strong"], otherwise=["weak"])
    changes = seen(arena_content(light() | {"gore": ["extreme"]}, light("weak"), light("strong"), weak_only))
    assert changes["lamp appears"][1] == "The player has chosen extreme gore."
    assert changes["weak appears"][1] == "The phone is of the low tier."


def test_a_gore_level_counts_when_only_a_field_inside_a_parameter_has_it():
    frame_time = {"gore": {"low": "12t", "medium": "12t", "extreme": "4t"}}
    animations = [{"tile": 0, "frames": [0, 1], "frameTime": frame_time}]
    sheet = {"width": 4, "height": 4}
    art = block(
        "art",
        "map.art",
        kind="tiles",
        image="art",
        sheet=sheet,
        at=["0m", "4m"],
        rows=["0"],
        animations=animations,
    )
    changes = seen(arena_content(art, assets={"art": image()}))
    assert changes["art has its look for extreme gore"][1] == "The player has chosen extreme gore."


def test_what_chance_brings_in_another_match_is_found():
    nodes = [node("go", "start"), node("toss", "chance", odds="50%"), node("a", "latch"), node("b", "latch")]
    wires = ["go.out>toss.in", "toss.yes>a.set", "toss.no>b.set", "a.on>heads.show", "b.on>tails.show"]
    changes = seen(arena_content(light("heads"), light("tails"), nodes=nodes, wires=wires))
    first, second = sorted(changes[f"{id} appears"][1] for id in ("heads", "tails"))
    assert first == "" and second.startswith("Chance falls another way")


def test_a_block_that_nothing_tried_can_change_is_named():
    wait = node("wait", "timer", duration="200s", autostart=True)
    [gap] = find_moments(arena_content(light(), nodes=[wait], wires=["wait.finished>lamp.show"])).gaps
    assert "Nothing that was tried changed lamp" in gap


def test_a_limit_on_work_is_kept_and_told():
    found = find_moments(late_door(), max_work=2 * 7 * 30 * 60)
    assert [moment.sightings[0].words for moment in found.moments] == ["flip opens", "flip closes"]
    assert "nothing after 30s is shown" in found.gaps[0] and "changed late" in found.gaps[1]
    found = find_moments(arena_content(plate("a"), door(), wires=["a.pressed>door.open"]), max_work=1000)
    assert "in 1 situation" in found.gaps[1]


def test_a_doors_still_shows_it_open():
    account, *pictures = moment_pictures(late_door())
    names = [moment["still"] for moment in json.loads(account.data)["moments"]]
    assert names == [picture.name for picture in pictures]
    shut, _, opened, _ = (Image.open(io.BytesIO(picture.data)).convert("L") for picture in pictures)
    foot_of_late_door = (255, 240, 265, 260)
    difference = ImageChops.difference(shut.crop(foot_of_late_door), opened.crop(foot_of_late_door))
    assert difference.getextrema()[1] > 40


def test_with_too_many_moments_art_is_drawn_first_and_the_rest_is_told_in_words(monkeypatch):
    monkeypatch.setattr(stills, "MAX_STILLS", 1)
    nodes = [node("beat", "tick", every="5s"), node("wait", "timer", duration="90s", autostart=True)]
    content = arena_content(
        door(), light(), nodes=nodes, wires=["beat.out>door.toggle", "wait.finished>lamp.show"]
    )
    account, picture = moment_pictures(content)
    account = json.loads(account.data)
    assert [moment["time"] for moment in account["moments"] if moment["still"] == picture.name] == ["90s"]
    assert account["gaps"] == ["Only 1 of the 4 moments have a picture."]
