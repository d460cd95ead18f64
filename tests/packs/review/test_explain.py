import json
import re

import pytest

from packs.documents.generate.examples import example_document
from packs.engine.behaviours import BEHAVIOURS
from packs.engine.loading import builtin_profile
from packs.review.behaviour_templates import CLAUSE_TEMPLATES
from packs.review.explain import explain
from tests.support.arenas import arena, arena_content, belt, block, door, formula, light, node, plate
from tests.support.documents import content_of
from tests.support.media import image
from tests.support.studio import ok, printed_by, studio


def lines(content, heading):
    return next(section.lines for section in explain(content).sections if section.heading == heading)


def test_the_summary_gives_the_size_and_what_is_in_it():
    content = arena_content(plate("a"), door(), wires=["a.pressed>door.open"])
    assert explain(content).summary == (
        "Sample (map/sample) is a map, 20m by 12m: 5 blocks, with 2 spawns, 1 trigger, 1 moving part and 1 wire."
    )


def test_a_block_is_told_by_what_it_does_in_its_units():
    spikes = block(
        "trap", "map.spikes", x0="0m", y0="0m", x1="1m", y1="0.3m", onFor="1500ms", offFor="120t", warn="0.7s"
    )
    said = lines(arena_content(spikes), "What changes play")[-1]
    assert "is on for 1.5s and off for 2s in turn, warns 0.7s ahead and kills on touch." in said


def test_a_formula_is_told_with_its_else():
    content = arena_content(belt(formula("clamp(2m/s+alive*50cm/s,2m/s,5m/s)", "3m/s")))
    assert (
        "clamp(2m/s + alive * 0.5m/s, 2m/s, 5m/s) (with formulas off, 3m/s)"
        in lines(content, "What changes play")[-1]
    )


def test_what_no_clause_says_is_listed():
    content = arena_content(
        light(opacity={"gore": {"low": 0.1, "medium": 0.5, "extreme": 1}}, droppable=True)
    )
    (said,) = lines(content, "How it looks and sounds")
    assert said.endswith("Set: opacity 0.1 / 0.5 / 1 (at low / medium / extreme gore), droppable yes.")


def test_every_cue_wire_and_transition_is_told():
    cues = [{"at": "9s", "name": "finale", "phase": 1}, {"at": "5s", "name": "flood", "for": "2s"}]
    ways = [{"from": "calm", "to": "alarm", "on": "trip"}, {"to": "calm", "after": "3s"}]
    content = arena_content(
        block("script", "map.timeline", cues=cues),
        door(),
        nodes=[node("m", "machine", states=["calm", "alarm"], transitions=ways)],
        wires=["script.flood>door.open", "script.finale>m.trip"],
    )
    assert lines(content, "Cues") == (
        "At 5s, script.flood turns on for 2s and drives door.open.",
        "At 9s, script.finale fires, drives m.trip and sets the phase to 1.",
    )
    assert lines(content, "Wires") == (
        "While script.flood is on, so is door.open.",
        "script.finale feeds m.trip.",
    )
    assert lines(content, "Logic")[1:] == (
        "m goes from calm to alarm when m.trip is triggered.",
        "m goes from any other state to calm after 3s.",
    )


def test_what_lies_behind_a_door_is_traced_through_the_nodes():
    nodes = [node("both", "and"), node("slow", "lag", by="1s"), node("beat", "tick", every="9s")]
    wires = [
        "a.pressed>both.in",
        "b.pressed>both.in",
        "both.out>slow.in",
        "slow.out>door.open",
        "beat.out>door.toggle",
    ]
    assert lines(
        arena_content(plate("a"), plate("b"), door(), nodes=nodes, wires=wires), "Cause and effect"
    ) == (
        "door.open depends on a.pressed and b.pressed, through both and slow.",
        "door.toggle is worked by beat alone.",
    )


def test_assets_are_told_with_their_users():
    art = block("art", "map.art", kind="image", image="logo", at=["0m", "3m"], width="2m")
    assert lines(arena_content(art, assets={"logo": image()}), "Assets") == (
        f"logo (image/png, {len(image()):,} bytes) is used by art.",
    )


@pytest.mark.parametrize("behaviour", CLAUSE_TEMPLATES)
def test_phrases_name_slots_that_exist(behaviour):
    assert set(re.findall(r"\{(\w+)", " ".join(CLAUSE_TEMPLATES[behaviour]))) <= set(
        BEHAVIOURS[behaviour].slots
    )


def test_the_command_explains_documents_and_rules(tmp_path):
    file = tmp_path / "map.json"
    file.write_text(json.dumps(arena()))
    assert ok("explain", file)["documents"][0]["item"] == "map/sample"
    assert "floor (map.solid) spans x -8m to 8m" in printed_by("explain", file, "--text")[1]
    assert "state node" in ok("explain", "logic-cycle")["rules"][0]["meaning"]
    assert "logic-cycle" in studio("explain", "logic-cylce").errors[0]["hint"]
    assert studio("explain", tmp_path / "gone.json").rules == ["file-not-found"]


def test_the_example_of_every_block_and_mode_can_be_told():
    profile = builtin_profile()
    for spec, _ in profile.every_spec():
        source = example_document(spec, spec.kinds[0], profile)
        if not (source["assets"] or source["deps"]):
            told = str(explain(content_of(source)))
            assert f"\n  example ({spec.type}" in told
            assert "None" not in told


@pytest.mark.parametrize(("action", "holds"), [("toggle", False), ("once", False), ("button", True)])
def test_only_a_button_is_said_to_stay_on(action, holds):
    lever = block("lever", "map.switch", at=["0m", "0m"], action=action, hold="2s")
    said = lines(arena_content(lever), "What changes play")[-1]
    assert ("stays on for 2s" in said, "Set, to no effect: hold 2s." in said) == (holds, not holds)


@pytest.mark.parametrize("wires", [[], ["a.pressed>saw.run"]])
def test_a_saw_is_said_to_warn_only_if_it_is_ever_off(wires):
    saw = block("saw", "map.saw", at=["0m", "4m"], speed="3m/s")
    said = lines(arena_content(plate("a"), saw, wires=wires), "What changes play")[-1]
    assert ("warns" in said) == bool(wires)
    assert said.endswith("Set, to no effect: speed 3m/s.")
