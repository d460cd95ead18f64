"""Each machine against times and places worked out by hand."""

import pytest

from packs.playtest.map_commands import ACTIONS, Director
from packs.playtest.match import Match
from packs.playtest.script import parse_script
from tests.support.maps import BOTH_ENDS, FLOOR, block, content, node
from tests.support.steering import played


def values(script, *blocks, formulas=True, **keys):
    director = Director(Match(content(FLOOR, BOTH_ENDS, *blocks, **keys), bots=0, formulas=formulas))
    found = []
    for command in parse_script(script, ACTIONS):
        director.run_to(command.tick)
        if command.acts:
            director.act(command)
        else:
            found.append(director.read(command.arguments[0]).written)
    return found


def at(target, *times):
    return "".join(f"{time}:get:{target};" for time in times)


@pytest.mark.parametrize(
    ("repeat", "heights"),
    [("back-and-forth", ["3m", "2m", "0m"]), ("loop", ["3m", "1.8m", "0m"]), ("once", ["3m", "3m", "3m"])],
)
def test_a_mover_follows_its_path(repeat, heights):
    lift = block("lift", "mover", at=(0, 1), path=[(4, 0), (4, 3)], speed="2m/s", pause="1s", repeat=repeat)
    assert values(at("lift.dx", "1s", "2s", "3s"), lift) == ["2m", "4m", "4m"]
    later = "6s" if repeat == "back-and-forth" else "6.5s"
    assert values(at("lift.dy", "4.5s", later, "8s"), lift) == heights


def test_a_slow_rotor_loses_nothing_to_rounding():
    wheel = block("wheel", "rotor", -1, 5, 1, 5.3, speed="-5.625deg/s", angle="90deg")
    assert values(at("wheel.angle", "0s", "32s"), wheel) == ["90deg", "-90deg"]


def test_a_pendulum_swings_to_both_sides():
    ball = block("ball", "hazard", kind="pendulum", pivot=(0, 9), at=(0, 5), arc="90deg", period="4s")
    assert values(at("ball.x", "0s", "1s", "3s"), ball) == ["0m", "4m", "-4m"]


def test_a_cycle_rests_then_warns_then_fires():
    beam = block("beam", "laser", from_=(0, 0), to=(0, 5), onFor="1s", offFor="2s", warn="0.6s", delay="1s")
    assert values(at("beam.warning", "143t", "144t", "179t", "180t"), beam) == [False, True, True, False]
    assert values(at("beam.active", "179t", "180t", "239t", "240t", "360t"), beam) == [
        False,
        True,
        True,
        False,
        True,
    ]


def test_a_wired_hazard_gives_its_whole_warning():
    blocks = [block("spikes", "spikes", 0, 0, 1, 0.4, warn="36t"), block("plate", "plate", at=(3, 0))]
    ticks = [f"{tick}t" for tick in range(60, 110)]
    seen = values(
        "1s:press:plate;" + at("spikes.warning", *ticks), *blocks, wires=[("plate.pressed", "spikes.run")]
    )
    assert sum(seen) == 36


def test_a_door_answers_a_plate_on_the_next_tick_and_closes_after_its_hold():
    blocks = [block("door", "door", 0, 0, 1, 3, time="0.5s"), block("plate", "plate", at=(3, 0), hold="1s")]
    script = "0s:press:plate;1s:release:plate;" + at("door.dy", "1t", "2t", "31t", "121t", "122t", "151t")
    assert values(script, *blocks, wires=[("plate.pressed", "door.open")]) == [
        "0m",
        "0.1m",
        "3m",
        "3m",
        "2.9m",
        "0m",
    ]


def test_a_door_whose_wire_is_on_starts_open():
    blocks = [block("door", "door", 0, 0, 1, 3), block("lever", "switch", at=(3, 0), startsOn=True)]
    assert values("0s:get:door.opened", *blocks, wires=[("lever.on", "door.open")]) == [True]


@pytest.mark.parametrize(
    ("action", "seen"),
    [("toggle", [True, True, False]), ("button", [True, False, True]), ("once", [True] * 3)],
)
def test_the_three_switches(action, seen):
    script = "0s:press:lever;3s:press:lever;" + at("lever.on", "0.5s", "2s", "3.5s")
    assert values(script, block("lever", "switch", at=(0, 0), action=action)) == seen


def test_a_tide_rises_holds_and_ebbs():
    tide = block("tide", "level", -9, -5, 9, -2, kind="water", to=0, speed="1m/s", delay="3s", hold="2s")
    assert values(at("tide.top", "3s", "4s", "7s", "8s", "10s"), tide) == ["-2m", "-1m", "0m", "-1m", "-2m"]


def test_a_rock_falls_to_the_floor_and_is_spent():
    rock = block("rock", "dropper", at=(0, 6.5), radius=0.5, speed="6m/s", every="2s")
    assert values(at("rock.present", "1s", "1.5s", "3.1s"), rock) == [False, True, False]
    assert values("179t:get:rock.landed;179t:get:rock.y", rock) == [True, "0.5m"]


def test_a_crate_takes_its_blows_and_comes_back():
    crate = block("crate", "prop", at=(0, 0), health=20, respawn="2s")
    script = "0s:hit:crate;1s:hit:crate;" + at("crate.present", "1s", "2s", "4s")
    assert values(script, crate) == [True, False, True]


def test_a_seesaw_leans_to_its_limit_and_levels_again():
    seesaw = block("seesaw", "piece", -2, 1, 2, 1.2, kind="seesaw", limit="22.5deg")
    first, second = values("0s:press:seesaw;2s:release:seesaw;" + at("seesaw.angle", "2s", "4s"), seesaw)
    assert 20 < float(first.removesuffix("deg")) <= 22.5
    assert second == "0deg"


def test_a_timeline_fires_its_cues_sets_the_phase_and_repeats():
    cues = [{"at": "0s", "name": "beat"}, {"at": "1s", "name": "flood", "for": "1s", "phase": 2}]
    keys = {"nodes": [node("beats", "counter")], "wires": [("script.beat", "beats.up")]}
    script = at("script.flood", "59t", "1s", "2s") + "2s:get:match.phase;7s:get:beats.value"
    assert values(script, block("script", "timeline", cues=cues, repeat="3s"), **keys) == [
        False,
        True,
        False,
        2,
        3,
    ]


def test_an_event_is_announced_and_can_be_set_off():
    storm = block("storm", "event", warn="1s", lasts="2s")
    script = "1s:set:storm.trigger:on;1.5s:get:storm.warning;" + at("storm.active", "1.5s", "3s", "5s")
    assert values(script, storm) == [True, False, True, False]


@pytest.mark.parametrize(("formulas", "speeds"), [(True, ["4m/s", "2m/s"]), (False, ["1m/s", "1m/s"])])
def test_a_formula_follows_the_match_unless_formulas_are_off(formulas, speeds):
    belt = block("belt", "belt", 0, 0, 3, 0.2, speed={"expr": "alive * 1m/s", "else": "1m/s"})
    assert values("1s:set:match.alive:2;" + at("belt.speed", "1s", "2s"), belt, formulas=formulas) == speeds


def test_a_formula_reads_the_distance_between_two_blocks():
    belt = block("belt", "belt", 0, 0, 2, 0.2, speed={"expr": "distance(belt, lift) / 1s", "else": "1m/s"})
    lift = block("lift", "mover", at=(1, 1), height=0.2, path=[(0, 2)], pause="5s")
    assert values(at("belt.speed", "0s", "2s"), belt, lift) == ["1m/s", "3m/s"]


def test_a_reversed_rotor_turns_back():
    rotor = block("wheel", "rotor", -2, 4, 2, 4.3, speed="90deg/s")
    script = "1s:set:wheel.reverse:on;" + at("wheel.angle", "1s", "3s") + at("wheel.reverse", "3s")
    assert values(script, rotor) == ["90deg", "-90deg", True]


@pytest.mark.parametrize("type", ["mover", "saw"])
@pytest.mark.parametrize(("repeat", "end"), [("once", ["0m", "0m"]), ("loop", ["0m", "2m"])])
def test_a_reversed_path_is_retraced(type, repeat, end):
    part = block(
        "it", type, at=(0, 3), path=[(2, 0), (2, 2), (0, 2)], speed="2m/s", pause="0s", repeat=repeat
    )
    script = "1.5s:set:it.reverse:on;" + at("it.dx", "2.5s", "4s") + at("it.dy", "4s")
    assert values(script, part) == ["1m", *end]


def test_a_reversed_belt_carries_the_other_way():
    def carried(wires):
        parts = block("belt", "belt", -10, -1, 10, 0), block("lever", "switch", at=(0, 9), startsOn=True)
        return played(content(*parts, BOTH_ENDS, wires=wires), "0s:input:0:none;5t:quit").steered[0].x

    assert carried([]) - carried([("lever.on", "belt.reverse")]) == pytest.approx(2 * 2000 * 5 / 60, abs=10)


def test_a_rotor_of_two_beams_is_a_cross():
    assert values(at("it.top", "0s"), block("it", "rotor", -2, 4, 2, 4.4, beams=2)) == ["6.2m"]


@pytest.mark.parametrize("hold", ["4s", {"expr": "alive * 1s", "else": "1s"}])
def test_a_button_that_starts_on_holds_for_what_its_formula_gives_as_the_match_opens(hold):
    button = block("button", "switch", at=(0, 0), action="button", startsOn=True, hold=hold)
    assert values(at("button.on", "1t", "240t", "241t"), button) == [True, True, False]
