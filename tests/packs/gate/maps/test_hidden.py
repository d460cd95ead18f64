"""Fighters and hazards that cannot be seen. Each fault has a fair twin."""

import pytest

from packs.engine.loading import builtin_profile
from tests.packs.gate.maps.sight import FRAME, blinker, checks_of, cue, formula, panel, png, verdict
from tests.support.maps import block, broken, ladder, ledge, node, solid, spawns

CURTAIN = ["art-hides-fighters"]
UNSEEN = ["hazard-not-visible"]
BLACK = panel("curtain", *FRAME, "#000000")
SHOWN_BY_CUE = [("cue.go", "curtain.show")]


def test_the_gate_refuses_a_curtain():
    assert broken(solid("floor", -10, -1, 10, 0), spawns((-8, 0), (8, 0)), BLACK) == CURTAIN


@pytest.mark.parametrize(
    "make",
    [
        lambda layer: [panel("wall", -2, -1, 2, 4, layer=layer)],
        lambda layer: [block("mural", "art", kind="image", image="art", at=(0, 1), width=6, layer=layer)],
        lambda layer: [
            block(
                "sign", "art", kind="sign", text="IIII", at=(0, 1), size="20m", outline="#000000", layer=layer
            )
        ],
        lambda layer: [
            block("glow", "art", kind="light", at=(0, 1), radius=60, colour="#ffffff", layer=layer)
        ],
        lambda layer: [
            block("row", "elements", kind="pillar", points=[(0, 0), (2, 0)], scale="400%", layer=layer)
        ],
        lambda layer: [
            block(f"fog{n}", "weather", kind="fog", density="100%", colour="#ffffff", layer=layer)
            for n in range(3)
        ],
        lambda layer: [panel(f"plank{n}", n / 2, -1, n / 2 + 0.5, 3, layer=layer) for n in range(8)],
        lambda layer: [panel(f"slat{x}", x, -1, x + 1.8, 3, layer=layer) for x in range(-10, 10, 3)],
        lambda layer: [panel(f"veil{n}", *FRAME, opacity="40%", layer=layer) for n in range(4)],
        lambda layer: [
            ladder("up", 0, 0, 8),
            ledge("top", -2, 2, 8),
            panel("shaft", -0.8, 1, 0.8, 8, layer=layer),
        ],
        lambda layer: [{**panel("wall", *FRAME, layer=layer), "gore": ["low"]}],
    ],
    ids=["shape", "image", "sign", "light", "ornaments", "fog", "planks", "slats", "veils", "ladder", "gore"],
)
def test_art_of_any_kind_hides_fighters_only_from_in_front(make):
    assets = {"art": png("grey")}
    assert verdict(*make("front"), assets=assets) == CURTAIN
    assert verdict(*make("back"), assets=assets) == []


@pytest.mark.parametrize(
    "art",
    [
        panel("pillar", 0, -1, 1, 10),
        panel("tint", *FRAME, opacity="50%"),
        panel("canopy", -12, 4, 12, 10),
        panel("grass", -12, -4, 12, 0.6),
        block("mural", "art", kind="image", image="art", at=(0, 1), width=20, layer="front"),
        block("fog", "weather", kind="fog", density="100%"),
        block("trees", "elements", kind="tree", points=[(-4, 0), (4, 0)], layer="front"),
    ],
    ids=lambda art: art["id"],
)
def test_fighters_may_pass_behind_front_art(art):
    assert verdict(art, assets={"art": png((0, 0, 0, 30))}) == []


def test_art_that_moves_with_the_camera_hides_the_fighter_it_follows():
    frame = (-12, -4, 60, 10)
    assert verdict(panel("spot", 14, -4, 40, 10), frame=frame) == []
    follows = panel("spot", 14, -4, 40, 10, parallax="100%")
    assert verdict(follows, frame=frame) == CURTAIN


def test_a_late_curtain_fails_and_a_passing_blackout_does_not():
    (finding,) = checks_of(BLACK, cue("8s", "3s"), wires=SHOWN_BY_CUE)["fighters-visible"].findings
    assert finding.path == "/blocks/1"
    assert "behind curtain" in finding.found
    assert "from 8s" in finding.found
    assert verdict(BLACK, cue("8s", "1s"), wires=SHOWN_BY_CUE) == []


def test_a_blackout_that_a_latch_holds_for_a_moment_is_not_taken_to_last():
    nodes = [node("dark", "latch"), node("soon", "delay", by="0.5s")]
    wires = [
        ("cue.go", "dark.set"),
        ("cue.go", "soon.in"),
        ("soon.out", "dark.reset"),
        ("dark.on", "curtain.show"),
    ]
    pulse = block("cue", "timeline", cues=[{"at": "5s", "name": "go"}])
    assert verdict(BLACK, pulse, nodes=nodes, wires=wires) == []


def test_a_curtain_that_lifts_for_an_instant_is_still_one():
    gap = block("cue", "timeline", cues=[{"at": "0s", "name": "go", "for": "55t"}], repeat="1s")
    assert verdict(BLACK, gap, wires=SHOWN_BY_CUE) == CURTAIN
    assert verdict(BLACK, blinker(60, "cue"), wires=SHOWN_BY_CUE) == []


def test_a_curtain_that_thickens_by_a_formula():
    assert verdict(panel("dusk", *FRAME, opacity=formula("time / 8s"))) == CURTAIN
    assert verdict(panel("dusk", *FRAME, opacity=formula("min(time / 8s, 0.5)"))) == []


def test_a_curtain_that_a_switch_draws_fails_only_if_fighters_can_get_to_it():
    wires = [("switch.on", "curtain.show")]
    assert verdict(BLACK, block("switch", "switch", at=(0, 0), action="once"), wires=wires) == CURTAIN
    assert verdict(BLACK, block("switch", "switch", at=(0, 8.5), action="once"), wires=wires) == []


def test_a_wall_may_cover_a_room_until_a_fighter_walks_in():
    room = [panel("wall", -3, 0, 3, 3), block("room", "zone", -3, 0, 3, 3, hold="1s")]
    wires = [("room.inside", "empty.in"), ("empty.out", "wall.show")]
    assert verdict(*room, nodes=[node("empty", "not")], wires=wires) == []
    assert verdict(*room, wires=[("room.inside", "wall.show")]) == CURTAIN


HAZARDS = {
    "kill": lambda **p: block("it", "hazard", -0.7, 0, 0.7, 0.5, kind="kill", **p),
    "fire": lambda **p: block("it", "hazard", -0.7, 0, 0.7, 0.5, kind="damage", **p),
    "spikes": lambda **p: block("it", "spikes", -0.7, 0, 0.7, 0.4, **p),
    "laser": lambda **p: block("it", "laser", from_=(-0.5, 0), to=(0.5, 1), **p),
    "saw": lambda **p: block("it", "saw", at=(0, 0.6), path=[(0, 3)], **p),
    "lava": lambda **p: block("it", "liquid", -0.7, 0, 0.7, 0.5, kind="lava", **p),
    "acid": lambda **p: block("it", "liquid", -0.7, 0, 0.7, 0.5, kind="acid", **p),
    "crusher": lambda **p: block("it", "crusher", -0.7, 3, 0.7, 4, by=(0, -3), **p),
    "dropper": lambda **p: block("it", "dropper", at=(0, 5), **p),
    "rising lava": lambda **p: block("it", "level", -0.7, -4, 0.7, -3, kind="lava", to=1, **p),
}


def reason(*blocks, **keys):
    (finding,) = checks_of(*blocks, **keys)["hazards-visible"].findings
    assert finding.rule == "hazard-not-visible"
    return finding.found.partition(": ")[2]


@pytest.mark.parametrize("make", HAZARDS.values(), ids=HAZARDS)
def test_every_hazard_must_be_seen(make):
    wall = panel("wall", *FRAME, "#336699", layer="back")
    assert verdict(make()) == []
    assert verdict(make(colour="#ffcc00"), wall) == []
    assert reason(make(colour="#ff000010")) == "it is see-through"
    assert reason(make(colour="#35689b"), wall) == "it has the colour of what is behind it"
    assert reason(make(), panel("post", -0.9, -1, 0.9, 10)) == "it is behind post"


@pytest.mark.parametrize("theme", builtin_profile().blocks["map.look"].modes)
def test_the_games_own_hazards_show_in_every_theme(theme):
    pools = [
        block(f"{kind}{y}", "liquid", x, y, x + 1, y + 1, kind=kind)
        for x, kind in ((10.5, "lava"), (-11.5, "acid"))
        for y in range(-2, 9, 2)
    ]
    fires = [block(f"fire{y}", "hazard", 0, y, 1, y + 1, kind="damage") for y in range(0, 9, 2)]
    assert verdict(block("look", "look", theme=theme), *pools, *fires) == []


def test_a_hazard_in_the_ground_must_stick_out_or_be_out_of_reach():
    assert reason(block("it", "saw", at=(0, -0.58))) == "it is behind the ground"
    assert verdict(block("it", "liquid", 0, -0.4, 2, 0.01, kind="lava")) == []
    sunk = block("it", "spikes", 0, -0.4, 2, 0.01, colour="#26233f")
    assert reason(sunk) == "it has the colour of what is behind it"
    assert (
        reason(block("it", "saw", at=(0, 1)), solid("screen", -1, 0, 1, 2, oneWay=True))
        == "it is behind the ground"
    )
    assert verdict(block("it", "saw", at=(0, 0))) == []
    assert verdict(block("it", "spikes", 0, -0.8, 2, -0.4, colour="#00000000")) == []


def test_a_sunken_hazard_shows_once_it_is_moved_as_far_as_its_hint_says():
    (finding,) = checks_of(block("it", "saw", at=(0, -0.58)))["hazards-visible"].findings
    assert finding.hint.startswith("Move it 0.25m or more")
    assert verdict(block("it", "saw", at=(0, -0.33))) == []


def test_a_speck_is_too_small():
    assert reason(block("it", "hazard", 0, 1, 0.02, 1.02, kind="kill")) == "it is too small"


def test_one_end_of_a_long_hazard_does_not_show_the_other():
    pool = block("it", "liquid", -6, 0, 6, 0.5, kind="lava")
    assert verdict(pool, panel("hedge", 3.8, 0, 6.2, 0.8)) == UNSEEN
    assert verdict(pool, panel("post", 0, 0, 0.5, 3)) == []


def test_a_saw_may_pass_behind_a_post():
    assert verdict(block("it", "saw", at=(-4, 4), path=[(8, 0)]), panel("post", -0.8, 3, 0.8, 5)) == []


def test_a_hazard_that_art_covers_late():
    cover = panel("curtain", -1, 0, 1, 1)
    assert verdict(HAZARDS["spikes"](), cover, cue("8s", "3s"), wires=SHOWN_BY_CUE) == UNSEEN
    assert verdict(HAZARDS["spikes"](), cover, cue("8s", "1s"), wires=SHOWN_BY_CUE) == []


def test_art_of_its_own_size_may_stand_in_for_a_see_through_hazard():
    clear = HAZARDS["kill"](colour="#00000000")
    assert verdict(clear, panel("thorns", -0.8, 0, 0.8, 0.6, "#00ff00", layer="back")) == []
    assert verdict(clear, panel("wall", -6, 0, 6, 0.6, "#00ff00", layer="back")) == UNSEEN


def test_a_hazard_that_cannot_hurt_need_not_be_seen():
    assert verdict(HAZARDS["kill"](colour="#00000000", startsOn=False)) == []
    assert verdict(block("it", "hazard", -12, -4, 12, -3, kind="kill", colour="#00000000")) == []


def test_a_profile_sets_the_thresholds():
    wall = panel("wall", -2, -1, 2, 4)
    assert verdict(wall, limits={"hiddenLength": 5000}) == []
    assert verdict(HAZARDS["kill"](colour="#ff000010"), limits={"hazardDifference": 100}) == []
