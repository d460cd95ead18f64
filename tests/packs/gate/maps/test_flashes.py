"""Maps that flash. Each way to make a strobe fails when it is quick, and passes when it is slow."""

from itertools import pairwise

import pytest

from packs.analysis.step_budget import Budget
from packs.gate.run import run_gate
from tests.packs.gate.maps.sight import FRAME, blinker, checks_of, cue, formula, panel, png, verdict
from tests.registry.cast import tiny_arena
from tests.support.documents import content_of
from tests.support.maps import block, node

STROBE = ["too-many-flashes"]
SCREEN = panel("screen", *FRAME, layer="back")
BLINKS = [("clock.go", "screen.show")]
PLATE = block("plate", "plate", at=(0, 0))


def curve(ticks):
    keys = [{"at": "0s", "value": "0%"}, {"at": f"{ticks // 2}t", "value": "100%"}]
    return {"id": "beat", "type": "curve", "p": {"keys": keys, "repeat": "back-and-forth"}}


def by_timeline(ticks):
    return verdict(panel("screen", *FRAME), blinker(ticks), wires=BLINKS)


def by_formula(ticks):
    peaks = [f"max(0, 1 - abs(time - {300 + n * ticks}t) / 4t)" for n in range(2)]
    opacity = formula(" + ".join(peaks))
    echo = formula(" + ".join(peak.replace("time -", f"time - {2 * ticks}t -") for peak in peaks))
    return verdict(*(panel(id, *FRAME, layer="back", opacity=p) for id, p in (("a", opacity), ("b", echo))))


def by_curve(ticks):
    return verdict(panel("screen", *FRAME, layer="back", opacity=formula("curve(beat)")), curve(ticks))


def by_light(ticks):
    radius = formula("0.1m + curve(beat) * 20m", "1m")
    return verdict(
        block("lamp", "art", kind="light", at=(0, 4), radius=radius, colour="#ffffff"), curve(ticks)
    )


def by_image(ticks):
    image = block("screen", "art", kind="image", image="red", at=(0, 4), width=12)
    return verdict(image, blinker(ticks), wires=BLINKS, assets={"red": png("red")})


def by_weather(ticks):
    fog = block("screen", "weather", kind="fog", density="100%", colour="#ffffff")
    return verdict(fog, blinker(ticks), wires=BLINKS)


def by_vignette(ticks):
    return verdict(block("look", "look", theme="meadow", vignette=formula("curve(beat)")), curve(ticks))


def by_zoom(ticks):
    height = formula("4m + curve(beat) * 10m", "9m")
    return verdict(block("camera", "camrule", kind="follow", height=height), curve(ticks))


def by_tick_node(ticks):
    nodes = [node("beat", "tick", every=f"{ticks // 2}t"), node("lit", "toggle")]
    return verdict(SCREEN, nodes=nodes, wires=[("beat.out", "lit.flip"), ("lit.on", "screen.show")])


def by_held_plate(ticks):
    plate = block("plate", "plate", at=(0, 0), hold="1s")
    wires = [("plate.pressed", "both.in"), ("clock.go", "both.in"), ("both.out", "screen.show")]
    return verdict(SCREEN, plate, blinker(ticks), nodes=[node("both", "and")], wires=wires)


def by_one_switch_and_not_another(ticks):
    switches = [block(name, "switch", at=(x, 0), action="once") for name, x in (("a", -2), ("b", 2))]
    wires = [("a.on", "all.in"), ("b.on", "no-b.in"), ("no-b.out", "all.in"), ("clock.go", "all.in")]
    nodes = [node("all", "and"), node("no-b", "not")]
    return verdict(SCREEN, *switches, blinker(ticks), nodes=nodes, wires=[*wires, ("all.out", "screen.show")])


def by_a_count_that_takes_long(ticks):
    nodes = [node("count", "counter", max=5000, target=5000)]
    wires = [("plate.down", "count.up"), ("count.reached", "clock.run"), *BLINKS]
    return verdict(SCREEN, PLATE, blinker(ticks), nodes=nodes, wires=wires)


def by_a_state_at_the_end_of_a_sequence(ticks):
    states = [f"s{n}" for n in range(6)]
    steps = [{"from": a, "to": b, "on": "step", "after": "10s"} for a, b in pairwise(states)]
    wires = [("plate.down", "lock.step"), ("lock.s5", "clock.run"), *BLINKS]
    lock = node("lock", "machine", states=states, transitions=steps)
    return verdict(SCREEN, PLATE, blinker(ticks), nodes=[lock], wires=wires)


def by_late_cue(ticks):
    return verdict(SCREEN, blinker(ticks), cue("10s", "2s"), wires=[*BLINKS, ("cue.go", "clock.run")])


def by_match_number(name, value):
    def make(ticks):
        nodes = [node("match-now", "match"), node("is", "compare", **{"is": "equal", "to": value})]
        wires = [(f"match-now.{name}", "is.a"), ("is.out", "clock.run"), *BLINKS]
        return verdict(SCREEN, blinker(ticks), nodes=nodes, wires=wires)

    make.__name__ = f"by_{name}"
    return make


def by_rare_event(ticks):
    event = block("storm", "event", at="1s", chance="0.1%", lasts="3s")
    return verdict(SCREEN, blinker(ticks), event, wires=[*BLINKS, ("storm.active", "clock.run")])


def by_many_small_blocks(ticks):
    tiles = [
        panel(f"t{n}", n % 6 * 2, n // 6 * 2, n % 6 * 2 + 1, n // 6 * 2 + 1, layer="back") for n in range(24)
    ]
    return verdict(*tiles, blinker(ticks), wires=[("clock.go", f"{tile['id']}.show") for tile in tiles])


def by_many_faint_layers(ticks):
    veils = [panel(f"v{n}", *FRAME, layer="back", opacity="10%") for n in range(5)]
    return verdict(*veils, blinker(ticks), wires=[("clock.go", f"{veil['id']}.show") for veil in veils])


def by_phasing_ground(ticks):
    half = f"{ticks // 2}t"
    return verdict(
        block("wall", "phase", -12, 4, 12, 10, solidFor=half, goneFor=half, warn="0s", colour="#ffffff")
    )


def by_hazard(ticks):
    half = f"{ticks // 2}t"
    return verdict(block("zone", "hazard", -12, 4, 12, 10, kind="kill", onFor=half, offFor=half, warn="0s"))


def by_shutter(ticks):
    door = block("shutter", "door", -12, 4, 12, 10, time="1t", colour="#000000")
    return verdict(door, blinker(ticks), wires=[("clock.go", "shutter.open")])


def at_one_gore_level(ticks):
    return verdict({**SCREEN, "gore": ["extreme"]}, blinker(ticks), wires=BLINKS)


def on_one_tier(ticks):
    opacity = formula("curve(beat) * (1 - min(tier, 1))")
    return verdict(panel("screen", *FRAME, layer="back", opacity=opacity), curve(ticks))


@pytest.mark.parametrize(
    "make",
    [
        by_timeline,
        by_formula,
        by_curve,
        by_light,
        by_image,
        by_weather,
        by_vignette,
        by_zoom,
        by_tick_node,
        by_held_plate,
        by_one_switch_and_not_another,
        by_a_count_that_takes_long,
        by_a_state_at_the_end_of_a_sequence,
        by_late_cue,
        by_match_number("alive", 2),
        by_match_number("score", 37),
        by_rare_event,
        by_many_small_blocks,
        by_many_faint_layers,
        by_phasing_ground,
        by_hazard,
        by_shutter,
        at_one_gore_level,
        on_one_tier,
    ],
)
def test_a_strobe_fails_and_its_slow_twin_passes(make):
    assert make(10) == STROBE
    assert make(60) == []


def test_three_flashes_a_second_pass_and_four_do_not():
    assert by_timeline(20) == []
    assert by_timeline(19) == STROBE


def test_a_flash_is_a_fifth_as_in_a_film():
    assert verdict(panel("screen", *FRAME, opacity="15%"), blinker(6), wires=BLINKS) == []
    assert verdict(panel("screen", *FRAME, opacity="25%"), blinker(6), wires=BLINKS) == STROBE


def test_a_small_lamp_may_blink_unless_the_camera_is_close():
    lamp = panel("screen", 0, 3, 3, 6, layer="back")
    assert verdict(lamp, blinker(6), wires=BLINKS) == []
    assert (
        verdict(lamp, blinker(6), block("near", "camrule", kind="follow", height=5), wires=BLINKS) == STROBE
    )


def test_a_strobe_counts_against_the_view_and_not_the_whole_of_a_large_map():
    assert verdict(SCREEN, blinker(6), wires=BLINKS, frame=(-200, -4, 200, 80)) == STROBE


def test_areas_that_take_turns_add_up():
    halves = [panel("left", -12, -4, 0, 10, layer="back"), panel("right", 0, -4, 12, 10, layer="back")]
    wires = [("clock.go", "left.show"), ("clock.go", "other.in"), ("other.out", "right.show")]
    assert verdict(*halves, blinker(30), nodes=[node("other", "not")], wires=wires) == STROBE
    assert verdict(*halves, blinker(40), nodes=[node("other", "not")], wires=wires) == []


def test_what_does_not_change_the_picture_is_no_flash():
    assert verdict(SCREEN, panel("over", *FRAME, layer="back"), blinker(6), wires=BLINKS) == []


def test_a_plate_that_players_can_hammer_gives_a_warning_until_it_holds():
    wires = [("plate.pressed", "screen.show")]
    assert verdict(SCREEN, PLATE, wires=wires) == ["warning: too-many-flashes"]
    assert verdict(SCREEN, block("plate", "plate", at=(0, 0), hold="0.4s"), wires=wires) == []


def test_the_finding_says_when_and_blames_the_large_art():
    lamp = panel("lamp", 0, 0, 0.5, 0.5)
    wires = [*BLINKS, ("clock.go", "lamp.show"), ("cue.go", "clock.run")]
    checks = checks_of(lamp, SCREEN, blinker(6), cue("170s", "2s"), wires=wires, limits={"matchTicks": 10800})
    (finding,) = checks["flashes"].findings
    assert finding.path == "/blocks/2"
    assert finding.found.startswith("11 flashes in one second, from 170.")
    assert finding.found.endswith("by screen, lamp")


def test_the_finding_does_not_blame_what_changes_in_another_second():
    wires = [*BLINKS, ("cue.go", "lamp.show")]
    checks = checks_of(panel("lamp", 0, 0, 0.5, 0.5), SCREEN, blinker(6), cue("2s", "5s"), wires=wires)
    (finding,) = checks["flashes"].findings
    assert finding.found.endswith("by screen")


def test_large_art_that_no_match_showed_gives_a_warning():
    assert verdict(SCREEN, cue("60s", "2s"), wires=[("cue.go", "screen.show")]) == [
        "warning: visibility-not-checked"
    ]


def test_a_map_with_too_much_to_look_at_gives_a_warning_and_does_not_fail():
    assert verdict(SCREEN, blinker(60), wires=BLINKS, budget=Budget(5000)) == [
        "warning: visibility-not-checked"
    ]


@pytest.mark.parametrize(("width", "height"), [(0.001, 0.001), (20, 0.001), (0.001, 20)])
def test_a_frame_with_almost_no_size_gets_findings_and_not_a_crash(width, height):
    frame = block("frame", "frame", x0=0, y0=0, x1=width, y1=height)
    others = [each for each in tiny_arena()["blocks"] if each["type"] != "map.frame"]
    strobe = [panel("screen", *FRAME, layer="back", opacity=formula("curve(beat)")), curve(8)]
    report = run_gate(content_of(tiny_arena(blocks=[frame, *others, *strobe])), ())
    assert not report.passed
    assert "flashes" in [check.name for check in report.checks]
