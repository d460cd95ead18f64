"""Python, .NET and Mono give the same state on every tick.

Each trace, example and template is played at each tier and gore level, and with formulas on and off. With
EVERY_SETUP=1 in the environment, it is played in all 18 combinations of those. With ARM64=1, Mono for ARM64 takes the
place of both C# runtimes.
"""

import json
import os
import random
from dataclasses import replace
from itertools import product

import pytest

from packs.animation.performance import Performance
from packs.animation.playback import Conditions
from packs.documents.profiles import load_profile
from packs.engine.loading import BUILTIN_FOLDER, builtin_profile
from packs.engine.specs import GORE_LEVELS, TIERS
from packs.gate.cost import cost_on
from packs.model.formula import OPERATIONS, Input, formulas_in
from packs.playtest.kinds import record
from packs.playtest.recording import Run
from packs.runtime.look import Setup
from packs.runtime.maps.definition import MapDefinition
from tests.csharp.programs import RUNTIMES
from tests.csharp.replays import differences, running_drivers
from tests.support import arenas, maps, media
from tests.support.documents import content_of, document
from tests.support.examples import EXAMPLES, shipped_content
from tests.support.profiles import own_block
from tests.support.random_documents import random_buttons, random_case
from tests.traces.files import read_trace, trace_names

SHIPPED = [*sorted(EXAMPLES.glob("*s/*.json")), *sorted(BUILTIN_FOLDER.glob("templates/*/*.json"))]
# Nothing runs in a table. TableTests.cs reads its rows.
SHIPPED = [file for file in SHIPPED if file.parent.name != "data"]
CSHARP_RUNTIMES = ("arm64",) if os.environ.get("ARM64") else RUNTIMES
RANDOM_DOCUMENTS = 1000
BATCH = 50
MAP_TICKS = 300

PHONES = [
    ("low", "extreme", True),
    ("medium", "low", True),
    ("high", "medium", True),
    ("medium", "medium", False),
]
if os.environ.get("EVERY_SETUP"):
    PHONES = list(product(TIERS, GORE_LEVELS, (True, False)))
SETUPS = [Setup(seed=seed, tier=tier, gore=gore, formulas=on) for seed, (tier, gore, on) in enumerate(PHONES)]


@pytest.fixture(scope="module")
def drivers():
    with running_drivers(builtin_profile(), CSHARP_RUNTIMES) as started:
        yield started


@pytest.fixture(scope="module")
def random_cases():
    return [random_case(number) for number in range(RANDOM_DOCUMENTS)]


@pytest.mark.parametrize("name", trace_names())
def test_a_trace_as_it_was_recorded(drivers, name):
    trace = read_trace(name)
    assert differences(drivers, trace.content, trace.run, trace.stored["hashes"]) == []


@pytest.mark.parametrize("name", trace_names())
def test_a_trace_on_other_phones(drivers, name):
    trace = read_trace(name)
    for setup in SETUPS:
        assert differences(drivers, trace.content, replace(trace.run, setup=setup)) == [], setup


def run_of(content, setup):
    """Return random buttons for a map, and for a figure the whole of one version of it."""
    if content.kind.has_match:
        fighters = min(len(MapDefinition(content).spawns), 4)
        return Run(random_buttons(random.Random(setup.seed), fighters, MAP_TICKS), MAP_TICKS, setup)
    playback = Performance(content, Conditions()).playback
    commands = ""
    if content.kind.has_wearer:
        activities = list(playback.rig.wearer.activities)
        commands = f"0t:show:{activities[setup.seed % len(activities)]}"
    elif any(content.having("variant")) and setup.seed % 2:
        commands = "0t:show:gloat"
    return Run(commands, playback.length + 1, setup)


@pytest.mark.parametrize("file", SHIPPED, ids=lambda file: f"{file.parent.name}/{file.stem}")
def test_an_example_or_a_template(drivers, file):
    content = shipped_content(file)
    for setup in SETUPS:
        assert differences(drivers, content, run_of(content, setup)) == [], setup


@pytest.mark.parametrize(("plain_blocks", "is_dropped"), [(3, False), (4, True)])
def test_a_tile_layer_costs_the_same_to_the_point(drivers, plain_blocks, is_dropped):
    rows = [" ".join(["0h", "."] * (200 + number)) for number in range(170)]
    layer = {"image": "tiles", "sheet": {"width": 1, "height": 1}, "at": ["0m", "0m"], "rows": rows}
    blocks = [
        arenas.block(
            "tiles", "map.art", kind="tiles", **layer, tile="0.2m", tileHeight="0.284m", droppable=True
        )
    ]
    for number in range(plain_blocks):
        blocks.append(
            arenas.block(
                f"disc-{number}", "map.art", kind="circle", at=["0m", "0m"], radius="1m", colour="#fff"
            )
        )
    content = arenas.arena_content(*blocks, assets={"tiles": media.image()})
    assert bool(cost_on(content, "low").dropped) == is_dropped
    assert differences(drivers, content, Run("", 0, Setup(tier="low"))) == []


def test_a_hazard_that_is_named_frame_kills_as_any_other(drivers):
    blocks = [
        maps.block("edges", "frame", -16, -8, 16, 14),
        maps.block("frame", "spikes", -7, 0, -6, 0.4),
        maps.FLOOR,
        maps.BOTH_ENDS,
    ]
    content = content_of(document("map", blocks))
    run = Run("0t:input:0:right", 30)
    recording = record(content, run)
    *_, last = recording
    assert last.state[recording.names().index("fighter.0.killedBy")] == 1
    assert differences(drivers, content, run) == []


@pytest.mark.parametrize("first", range(0, RANDOM_DOCUMENTS, BATCH))
def test_random_documents(drivers, random_cases, first):
    found = []
    for number in range(first, first + BATCH):
        content, run = random_cases[number]
        found += [f"random_case({number}), {line}" for line in differences(drivers, content, run)]
    assert not found, "\n".join(found)


def test_the_random_documents_use_all_that_the_profile_has(random_cases):
    profile = builtin_profile()
    played = [spec for spec, _ in profile.every_spec() if "data" not in spec.kinds]
    unused = {(spec, name) for spec in played for name in ("", *spec.params)}
    # A tag that has its default is left out of a pack.
    for declared in profile.blocks.values():
        unused -= {(mode, declared.tag) for mode in declared.modes.values()}
    unused |= {*OPERATIONS}
    for kind, inputs in profile.section("inputs").items():
        unused |= {(kind, name) for name in inputs}
    for content, _ in random_cases:
        written = content.document.blocks + content.document.nodes
        for block, bound in zip(written, content.blocks + content.nodes, strict=True):
            unused -= {(bound.spec, name) for name in ("", *block.p)}
            for formula in formulas_in(block.p):
                unused -= {node for node in formula.nodes if isinstance(node, str)}
                unused -= {
                    (content.kind.name, node.name) for node in formula.nodes if isinstance(node, Input)
                }
    assert unused == set()


def test_a_games_own_block_and_fighter_need_no_csharp(tmp_path):
    def length(name, low="-1000m", high="1000m", **keys):
        return {
            "name": name,
            "type": "quantity",
            "unit": "length",
            "min": low,
            "max": high,
            "help": "Ours.",
        } | keys

    edges = ("x0", "y0", "x1", "y1")
    trampoline = own_block(
        "map.trampoline",
        status="simulated",
        example={"x0": "0m", "y0": "0m", "x1": "1m", "y1": "1m"},
        params=[
            *map(length, edges),
            length("throws", "1m", "9m", default="2.5m"),
            length("sag", default="1m", modelled=False),
        ],
        relations=[["x0", "<", "x1"], ["y0", "<", "y1"]],
        behaviours=[
            {"use": "shape", "slots": {name: name for name in edges}},
            {"use": "body"},
            {"use": "launch", "slots": {"height": "throws"}},
        ],
    )
    # The built-in fighter's numbers are round, so no trace shows how a runtime divides them.
    fighter = {"width": 703, "height": 1703, "runSpeed": 8111, "gravity": 23_456, "iceGrip": 7013}
    fighter |= {"jumpHeight": 2999, "shortestJump": 4003, "steepestSlope": 11_111}
    own = {"extends": "builtin", "name": "bouncy", "blocks": [trampoline], "fighter": fighter}
    (tmp_path / "profile.json").write_text(json.dumps(own))
    profile = load_profile(tmp_path)
    cases = [random_case(number, profile) for number in range(0, 300, 5)]
    assert any(block.spec.type == "map.trampoline" for content, _ in cases for block in content.blocks)
    with running_drivers(profile) as drivers:
        for content, run in cases:
            assert differences(drivers, content, run) == []
