"""`map.ending`: when it begins, and what lint and explain say of it."""

import json

import pytest

from packs.review.lint import lint
from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.world import World
from tests.support.arenas import arena, arena_content, block
from tests.support.studio import ok

# Its cue is on for 5 ticks from tick 30. A block feels a wire on the tick after.
CLOCK = block("clock", "map.timeline", cues=[{"name": "go", "at": "30t", "for": "5t"}])
WIRES = ["clock.go>end.begin"]


@pytest.mark.parametrize(
    ("p", "wires", "first_tick"),
    [
        ({"at": "20t"}, [], 20),
        ({}, WIRES, 31),
        ({"at": "20t"}, WIRES, 20),
        ({"at": "50t"}, WIRES, 31),
        ({}, [], 100),
    ],
)
def test_it_begins_at_its_time_or_on_its_wire_and_stays(p, wires, first_tick):
    world = World(MapDefinition(arena_content(CLOCK, block("end", "map.ending", **p), wires=wires)))
    begun = []
    while world.tick < 100:
        if world.by_id["end"].signal("ending", "begun"):
            begun.append(world.tick)
        world.step()
    assert begun == list(range(first_tick, 100))


def test_lint_warns_only_of_an_ending_that_nothing_begins():
    assert [finding.rule for finding in lint(arena_content(block("end", "map.ending")))] == ["never-runs"]
    assert lint(arena_content(block("end", "map.ending", at="9s"))) == []
    assert lint(arena_content(CLOCK, block("end", "map.ending"), wires=WIRES)) == []


@pytest.mark.parametrize(
    ("p", "said"), [({"at": "90s"}, "ending at 90s"), ({}, "ending once a wire begins it")]
)
def test_explain_says_when_it_begins(tmp_path, p, said):
    file = tmp_path / "map.json"
    file.write_text(json.dumps(arena(block("end", "map.ending", **p))))
    assert said in json.dumps(ok("explain", file))
