"""Checks that a merged profile is complete, and that its declarations agree with each other.

Defaults and examples need the compiler, so the complete check is `packs.documents.profiles.check_profile`.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, pointer
from packs.base.hints import choose, listed, quoted
from packs.base.schemas import schema_findings
from packs.base.units import LARGEST, PLAIN_ONE
from packs.engine.checks.adoption import check_adopts
from packs.engine.checks.bindings import check_bindings
from packs.engine.checks.blocks import bad_profile, check_blocks
from packs.engine.checks.bundles import check_bundle_keys
from packs.engine.checks.rig import check_rig
from packs.engine.checks.tables import check_tables
from packs.engine.kinds import KINDS
from packs.engine.loading import (
    NUMBER_SECTIONS,
    builtin_profile,
    builtin_with,
    completed,
    profile_from_json,
    with_stand_ins,
)
from packs.engine.parse import Json

SCHEMA_FILE = Path(__file__).with_name("profile.schema.json")

# Movement can be modelled for a fighter up to this many times larger or smaller than the built-in one.
_MAX_FIGHTER_SCALE = 10
# Ten minutes, which is also the latest time that a built-in block can name.
_LONGEST_MATCH_TICKS = 36_000
# The lowest and highest value of each key of `limits.map` that the playthrough or a check of sight reads.
_MAP_LIMIT_RANGES = {
    "matchTicks": (1, _LONGEST_MATCH_TICKS),
    "waitTicks": (1, _LONGEST_MATCH_TICKS),
    "jumpSpareTicks": (0, 60),
    "timingSpareTicks": (0, 600),
    "requireReplay": (0, 1),
    "flashShare": (1, PLAIN_ONE),
    "hiddenOpacity": (1, PLAIN_ONE),
    "hiddenLength": (0, 1_000_000),
    "hiddenShare": (0, PLAIN_ONE),
    "hiddenTicks": (0, 600),
    "hazardDifference": (0, PLAIN_ONE),
}
_REQUIRED_KEYS = ("format", "name", "api", "simVersion", "platforms", "inputs", "rig")


def check_shape(value: Any) -> list[Finding]:
    """Check one file of a profile, or all of them merged, against the profile's JSON Schema."""
    schema = json.loads(SCHEMA_FILE.read_bytes())
    return schema_findings(value, schema, rule="bad-profile")


def check_declarations(source: Json) -> list[Finding]:
    """Check all that the JSON Schema cannot. The profile must have passed `check_shape`."""
    declared = with_stand_ins(source)
    missing = [key for key in _REQUIRED_KEYS if not declared.get(key)]
    if missing:
        found = f"The profile has no {listed(missing)}"
        hint = 'Declare each, or start from the built-in profile with "extends": "builtin".'
        return [Finding(rule="missing-key", path="", found=found, hint=hint)]

    findings = [*check_adopts(source), *check_bundle_keys(source)]
    if findings:
        return findings

    merged = completed(source)
    builtin = builtin_profile().complete
    for name in NUMBER_SECTIONS:
        findings += _check_same_shape(merged[name], builtin[name], f"/{name}")
    if not findings:
        findings += _check_fighter(merged["fighter"], builtin["fighter"])
        findings += _check_map_limits(merged["limits"]["map"], builtin["limits"]["map"])
    # A game's own input may have a name that a release which it has not adopted also uses.
    adopted_inputs = builtin_with(source.get("adopts", ())).section("inputs")
    findings += _check_inputs(merged["inputs"], adopted_inputs)
    findings += check_rig(merged["rig"])
    findings += check_blocks(merged)
    findings += check_tables(merged)
    if findings:
        return list(dict.fromkeys(findings))

    # Specs can be built only from declarations that have passed the checks above.
    return list(check_bindings(profile_from_json(source)))


def _check_same_shape(value: Any, builtin: Any, path: str) -> Iterator[Finding]:
    """Check that a value has the type of the built-in one, and no key that the built-in one lacks."""
    is_out_of_range = type(value) is int and not 0 <= value <= LARGEST
    if type(value) is not type(builtin) or is_out_of_range:
        expected = "of the same shape as the built-in one"
        if isinstance(builtin, int | str):
            expected = f"like {quoted(builtin)}"
        yield bad_profile(
            path, quoted(value), f"Write a value {expected}. Numbers are whole, in stored units."
        )
        return
    if not isinstance(builtin, dict):
        return

    for key in value:
        key_path = path + pointer(key)
        if key in builtin:
            yield from _check_same_shape(value[key], builtin[key], key_path)
        else:
            yield bad_profile(key_path, f"Unknown key {quoted(key)}", choose(key, builtin))


def _check_fighter(fighter: Json, builtin_fighter: Json) -> Iterator[Finding]:
    """Report each size or speed of the fighter that is too far from the built-in one."""
    for key, builtin_value in builtin_fighter.items():
        low = builtin_value // _MAX_FIGHTER_SCALE
        high = builtin_value * _MAX_FIGHTER_SCALE
        if not low <= fighter[key] <= high:
            hint = f"Write it in stored units. In the built-in profile it is {builtin_value}."
            yield bad_profile(pointer("fighter", key), str(fighter[key]), hint, f"from {low} to {high}")


def _check_map_limits(limits: Json, builtin_limits: Json) -> Iterator[Finding]:
    """Report each limit of a map that is out of its range."""
    for key, (low, high) in _MAP_LIMIT_RANGES.items():
        if not low <= limits[key] <= high:
            hint = f"Write a number in that range. In the built-in profile it is {builtin_limits[key]}."
            yield bad_profile(pointer("limits", "map", key), str(limits[key]), hint, f"from {low} to {high}")


def _check_inputs(inputs: Json, builtin_inputs: Json) -> Iterator[Finding]:
    """Check that every kind lists its formula inputs, and that an input with a built-in name keeps its meaning.

    The simulation computes an input from its name alone.
    """
    for kind in KINDS:
        if KINDS[kind].has_tables:
            continue  # A table has no formulas.
        if kind not in inputs:
            hint = f'Add "{kind}": {{}}, with its inputs if it has any.'
            yield bad_profile("/inputs", f'"{kind}" is missing', hint)
            continue
        for name, declared in inputs[kind].items():
            builtin = builtin_inputs[kind].get(name)
            if builtin is None:
                continue
            for key in ("unit", "ids", "having"):
                if declared.get(key) != builtin.get(key):
                    found = f"The {key} of the input {name} must be {json.dumps(builtin.get(key))}"
                    hint = "Keep it so, or give the input another name."
                    yield bad_profile(pointer("inputs", kind, name), found, hint)
