"""A profile that passes its check gives each behaviour only what the gate and the previews can work with."""

import copy
import json
from dataclasses import replace

import pytest

from packs.documents.generate.examples import example_document
from packs.engine.behaviours import BEHAVIOURS
from packs.engine.checks.bindings import check_bindings
from packs.engine.checks.builtin_usage import builtin_params_for_slot
from packs.engine.checks.declarations import check_declarations
from packs.engine.loading import BUILTIN_FOLDER, builtin_profile, profile_from_json
from packs.engine.parse import declared_params
from packs.gate.run import run_gate
from packs.preview.kinds import reel_of
from packs.preview.reel import Options
from tests.support.documents import content_of
from tests.support.figures import block, film


def changed(type, change):
    """The built-in profile with only this block or node, after a change to its declaration."""
    source = builtin_profile().source
    own = {
        key: [copy.deepcopy(each) for each in source[key] if each["type"] == type]
        for key in ("blocks", "nodes")
    }
    change((own["blocks"] + own["nodes"])[0])
    return source | own


def refusals(type, change):
    return [finding.found for finding in check_bindings(profile_from_json(changed(type, change)))]


def param(owner, *names):
    for name in names:
        owner = owner.get("of", owner)
        inside = [*owner.get("params", ()), *owner.get("fields", ())]
        owner = owner.get("variants", {}).get(name) or next(each for each in inside if each["name"] == name)
    return owner


def bind(use, **constants):
    def change(declared):
        binding = next(each for each in declared["behaviours"] if each["use"] == use)
        binding["slots"] |= {slot: {"const": value} for slot, value in constants.items()}

    return change


def test_every_enum_slot_declares_its_values_and_no_other_slot_has_any():
    for behaviour in BEHAVIOURS.values():
        for name, slot in behaviour.slots.items():
            assert bool(slot.values) == (slot.type == "enum"), (behaviour.name, name)
            assert slot.type != "enum" or slot.default in (None, *slot.values)
            # What is inside the others is known only from a built-in parameter.
            assert slot.type not in ("list", "record", "keyframes", "asset") or builtin_params_for_slot(
                behaviour.name, name
            )


@pytest.mark.parametrize(
    ("type", "change", "said"),
    [
        ("cond", lambda b: param(b, "fromTier")["values"].append("ultra"), 'fromTier "ultra"'),
        ("cond", bind("condition", fromTier="ultra"), '"ultra"'),
        ("cond", bind("condition", show=["nothing"]), "a list of 1"),
        ("cond", lambda b: param(b, "show")["of"].update(to=["node"]), "show[] can name"),
        (
            "mat.layers",
            lambda b: param(b, "layers", "blend")["values"].append("burn"),
            'layers[].blend "burn"',
        ),
        (
            "mat.layers",
            lambda b: param(b, "layers", "colour").update(optional=True),
            "a value for layers[].colour",
        ),
        (
            "cos.art",
            lambda b: param(b, "shapes")["of"]["variants"].update(blob={"help": "A blob."}),
            '"blob"',
        ),
        (
            "cos.art",
            lambda b: param(b, "shapes", "polygon", "points").pop("min"),
            "shapes[].points has a wider",
        ),
        ("cos.art", lambda b: param(b, "image").update(to=["sound"]), "image can name"),
        ("fx.burst", bind("particles", colour="red"), '"red"'),
        ("fx.burst", bind("anchor", joint="tail"), '"tail"'),
        ("fx.burst", bind("anchor", offset=[1, 2, 3]), "a list of 3"),
        ("fx.burst", bind("particles", life=0), "cannot take 0"),
        ("film.clock", lambda b: param(b, "length").pop("max"), "length has a wider"),
        ("curve", lambda b: param(b, "keys")["of"].update(unit="time"), "cannot read keys.value"),
        ("map.frame", lambda b: param(b, "x0").update(expr=True), "a formula for x0"),
        ("map.frame", lambda b: param(b, "x0").update(effect="look"), "x0 changes play"),
        ("map.frame", lambda b: b["relations"].pop(), "needs y1 > y0"),
        ("map.frame", bind("frame", y1=0), "needs y1 > y0"),
        ("map.frame", lambda b: b["behaviours"].append({"use": "and"}), "a behaviour of nodes"),
        ("map.weather", lambda b: b["behaviours"].append({"use": "body"}), "body changes play"),
        ("logic.machine", lambda b: b["behaviours"].insert(0, {"use": "toggle"}), "one behaviour"),
    ],
)
def test_a_binding_that_could_give_more_than_a_built_in_one_is_refused(type, change, said):
    (found,) = refusals(type, change)
    assert said in found


@pytest.mark.parametrize(
    ("type", "change"),
    [
        ("cond", lambda b: param(b, "fromTier")["values"].remove("high")),
        ("cond", bind("condition", fromTier="high", otherwise=[])),
        ("cos.art", lambda b: param(b, "shapes")["of"]["variants"].pop("line")),
        ("fx.burst", bind("particles", shape="feather")),
        ("perf.face", lambda b: param(b, "keys")["of"]["values"].append("sleepy")),
        ("fx.burst", bind("anchor", joint="head", offset=[0, 100])),
        ("map.spawns", bind("spawn", points=[[0, 0], [2000, 0]])),
    ],
)
def test_a_narrower_binding_or_a_cosmetic_value_is_accepted(type, change):
    assert refusals(type, change) == []


def test_a_skin_may_answer_to_an_activity_of_the_games_own_rig():
    source = changed("cos.aura", lambda b: param(b, "during")["values"].append("crouching"))
    assert list(check_bindings(profile_from_json(source)))
    source["rig"] = copy.deepcopy(source["rig"])
    source["rig"]["wearer"]["activities"]["crouching"] = {"clip": "idle"}
    assert not list(check_bindings(profile_from_json(source)))


def test_every_kind_has_its_inputs():
    source = builtin_profile().source
    (finding,) = check_declarations(
        source | {"inputs": {k: v for k, v in source["inputs"].items() if k != "taunt"}}
    )
    assert finding.found == '"taunt" is missing'


def template(name):
    return json.loads((BUILTIN_FOLDER / "templates" / f"{name}.json").read_bytes())


@pytest.mark.parametrize(
    ("source", "limits", "rules"),
    [
        (film(block("flash", "fx.flash", at="1s")), {"flashesPerSecond": 0}, {"too-many-flashes"}),
        (template("skin/basic"), {"skin": {"screenWidth": 0}}, {"skin-covers-screen"}),
        (template("map/arena"), {"map": {"reachableShare": 20_000}}, set()),
    ],
)
def test_a_limit_at_an_extreme_gives_a_verdict(source, limits, rules):
    ours = builtin_profile().source
    own = {
        key: ours["limits"][key] | each if isinstance(each, dict) else each for key, each in limits.items()
    }
    profile = profile_from_json(ours | {"limits": ours["limits"] | own})
    assert {finding.rule for finding in run_gate(content_of(source, profile)).findings} == rules


def cosmetic_parameters():
    """For each cosmetic slot that a parameter is bound to, one block that binds it."""
    found = {}
    for spec, _ in builtin_profile().every_spec():
        for binding in spec.behaviours:
            for slot, name in binding.params.items():
                if BEHAVIOURS[binding.use].slots[slot].cosmetic and spec.params[name].type == "enum":
                    found.setdefault(f"{binding.use}.{slot}", (spec, name))
    return [pytest.param(*each, id=id) for id, each in found.items() if each[1] != each[0].tag]


@pytest.mark.parametrize(("spec", "name"), cosmetic_parameters())
def test_a_games_own_value_in_a_cosmetic_slot_is_accepted_gated_and_drawn(spec, name):
    source = copy.deepcopy(builtin_profile().source)
    declared = next(each for each in source["blocks"] if each["type"] == spec.type)
    for each, _ in declared_params(declared, ""):
        if each.get("name") == name and "values" in each:
            each["values"].append("ours")
    assert not list(check_bindings(profile_from_json(source | {"blocks": [declared], "nodes": []})))
    profile = profile_from_json(source)
    example = example_document(replace(spec, example=spec.example | {name: "ours"}), spec.kinds[0], profile)
    content = content_of(example, profile)
    assert run_gate(content).checks
    reel = reel_of(content, Options(bots=0))
    assert all(reel.scene(tick).shapes for tick in range(0, 120, 20))
