"""Whether a merged profile's declarations are whole and agree with each other.

Defaults and examples need the compiler, so `packs.documents.profiles.check_profile` is the whole check.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, Refusal, pointer
from packs.base.hints import choose, listed, quoted
from packs.base.schemas import schema_findings
from packs.base.units import parse_quantity
from packs.engine.checks.bindings import check_bindings
from packs.engine.checks.rig import check_rig
from packs.engine.kinds import KINDS
from packs.engine.loading import builtin_profile, profile_from_json
from packs.engine.parse import Json, declared_params, names_of

SCHEMA_FILE = Path(__file__).with_name("profile.schema.json")

# How many times larger or smaller than ours a fighter can be for its movement to be modelled.
_FIGHTER_SCALE = 10
_SECTIONS = ("limits", "budgets", "fighter")
_REQUIRED = ("format", "name", "api", "simVersion", "platforms", "inputs", "rig", *_SECTIONS)
_COMMON = {"name", "type", "help", "default", "optional", "effect", "since", "modelled"}
_NUMBER = ("min", "max", "grid", "expr", "inputs")
# For each type of parameter: the keys that it must have, and the others that it may.
_KEYS: Mapping[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "quantity": (("unit",), _NUMBER),
    "integer": ((), _NUMBER),
    "bool": ((), ()),
    "enum": (("values",), ()),
    "text": ((), ("min", "max")),
    "colour": ((), ()),
    "point": ((), ("unit", "min", "max", "grid")),
    "list": (("of",), ("min", "max")),
    "record": (("fields",), ("relations",)),
    "union": (("variants",), ("tag",)),
    "reference": (("to",), ()),
    "asset": (("to",), ()),
    "keyframes": (("of",), ("min", "max")),
}


def check_shape(value: Any) -> list[Finding]:
    """One file of a profile, or all of them merged, against the profile's JSON Schema."""
    return schema_findings(value, json.loads(SCHEMA_FILE.read_bytes()), rule="bad-profile")


def check_declarations(merged: Json) -> list[Finding]:
    """For a profile that has passed `check_shape`."""
    if missing := [key for key in _REQUIRED if not merged.get(key)]:
        hint = 'Declare each, or start from the built-in profile with "extends": "builtin".'
        return [
            Finding(rule="missing-key", path="", found=f"The profile has no {listed(missing)}", hint=hint)
        ]
    ours = builtin_profile().source
    findings = [each for name in _SECTIONS for each in _check_section(merged[name], ours[name], f"/{name}")]
    findings = findings or list(_check_fighter(merged["fighter"], ours["fighter"]))
    findings += _check_inputs(merged["inputs"], ours["inputs"])
    findings += check_rig(merged["rig"])
    declared = [
        (each, f"/{key}/{n}") for key in ("blocks", "nodes") for n, each in enumerate(merged.get(key, ()))
    ]
    findings += _check_unique([(each["type"], f"{path}/type") for each, path in declared])
    for block, path in declared:
        findings += _check_block(block, path, merged)
    return list(dict.fromkeys(findings)) or list(check_bindings(profile_from_json(merged)))


def _wrong(path: str, found: str, hint: str, allowed: str | None = None) -> Finding:
    return Finding(rule="bad-profile", path=path, found=found, hint=hint, allowed=allowed)


def _check_section(value: Any, ours: Any, path: str) -> Iterator[Finding]:
    """The gate and the simulation read these by name, so they have the shape of the built-in ones."""
    if type(value) is not type(ours) or (type(value) is int and not 0 <= value < 2**31):
        like = (
            f"like {quoted(ours)}" if isinstance(ours, int | str) else "of the same shape as the built-in one"
        )
        yield _wrong(path, quoted(value), f"Write a value {like}. Numbers are whole, in stored units.")
    elif isinstance(ours, dict):
        for key in sorted(ours.keys() - value.keys()):
            yield _wrong(
                path, f'"{key}" is missing', f"Add it. In the built-in profile it is {quoted(ours[key])}."
            )
        for key, each in value.items():
            if key in ours:
                yield from _check_section(each, ours[key], path + pointer(key))
            else:
                yield _wrong(path + pointer(key), f"Unknown key {quoted(key)}", choose(key, ours))


def _check_fighter(fighter: Json, ours: Json) -> Iterator[Finding]:
    for key, usual in ours.items():
        least, most = usual // _FIGHTER_SCALE, usual * _FIGHTER_SCALE
        if not least <= fighter[key] <= most:
            hint = f"Write it in stored units. In the built-in profile it is {usual}."
            yield _wrong(pointer("fighter", key), str(fighter[key]), hint, f"from {least} to {most}")


def _check_inputs(inputs: Json, ours: Json) -> Iterator[Finding]:
    """The simulation works out an input by its name, so one of our names must mean what it does in ours."""
    for kind in KINDS:
        if kind not in inputs:
            yield _wrong(
                "/inputs", f'"{kind}" is missing', f'Add "{kind}": {{}}, with its inputs if it has any.'
            )
        for name, declared in inputs.get(kind, {}).items():
            usual = ours[kind].get(name, declared)
            for key in ("unit", "ids", "having"):
                if declared.get(key) != usual.get(key):
                    found = f"The {key} of the input {name} must be {json.dumps(usual.get(key))}"
                    yield _wrong(
                        pointer("inputs", kind, name), found, "Keep it so, or give the input another name."
                    )


def _check_unique(names: Iterable[tuple[str, str]]) -> Iterator[Finding]:
    seen = set()
    for name, path in names:
        if name in seen:
            yield _wrong(path, f"{quoted(name)} is declared twice", "Rename one of the two, or delete it.")
        seen.add(name)


def _check_block(block: Json, path: str, merged: Json) -> Iterator[Finding]:
    modes = [(mode, path + pointer("modes", name)) for name, mode in block.get("modes", {}).items()]
    for layers in [[(block, path), mode] for mode in modes] or [[(block, path)]]:
        for key in ("params", "ports"):
            listing = (
                (each, f"{at}/{key}/{n}") for layer, at in layers for n, each in enumerate(layer.get(key, ()))
            )
            yield from _check_unique((each["name"], f"{at}/name") for each, at in listing)
    for layer, at in [(block, path), *modes]:
        common = block.get("params", ()) if layer is not block else ()
        yield from _check_relations(layer, [*common, *layer.get("params", ())], at)
        yield from _check_since([(layer, at), *_numbered(layer, "ports", at)], merged)
    tag = block.get("tag", "kind") if modes else None
    for param, at in declared_params(block, path):
        is_tag = param.get("name") == tag and at.removeprefix(path).count("/") == 2
        yield from _check_param({**param, "values": list(block["modes"])} if is_tag else param, at, merged)


def _numbered(owner: Json, key: str, path: str) -> list[tuple[Any, str]]:
    return [(each, f"{path}/{key}/{index}") for index, each in enumerate(owner.get(key, ()))]


def _check_since(declared: Iterable[tuple[Any, str]], merged: Json) -> Iterator[Finding]:
    for each, path in declared:
        if isinstance(each, dict) and each.get("since", 1) > merged["api"]:
            found = f"since is {each['since']}, and the profile's api is {merged['api']}"
            yield _wrong(f"{path}/since", found, f'Raise the profile\'s "api" to {each["since"]}.')


def _check_relations(owner: Json, params: Sequence[Json], path: str) -> Iterator[Finding]:
    by_name = {each["name"]: each for each in params}
    for (left, sign, right), at in _numbered(owner, "relations", path):
        if unknown := [name for name in (left, right) if name not in by_name]:
            yield _wrong(at, f"No parameter is called {quoted(unknown[0])}", choose(unknown[0], by_name))
            continue
        sorts = {(by_name[name]["type"], by_name[name].get("unit")) for name in (left, right)}
        if len(sorts) > 1 or (
            sign not in ("==", "!=") and by_name[left]["type"] not in ("quantity", "integer")
        ):
            yield _wrong(at, f"{left} and {right} cannot be compared", "Relate two numbers of the same unit.")


def _check_param(param: Json, path: str, merged: Json) -> Iterator[Finding]:
    type = param["type"]
    needed, allowed = _KEYS[type]
    for key in needed:
        if not param.get(key):
            yield _wrong(f"{path}/{key}", f'A parameter of the type {type} has no "{key}"', f'Add "{key}".')
    for key in sorted(param.keys() - _COMMON - {*needed, *allowed}):
        yield _wrong(f"{path}/{key}", f'"{key}" means nothing for the type {type}', "Delete it.")
    if param.get("name") in ("gore", "expr"):
        yield _wrong(f"{path}/name", f"{quoted(param['name'])} is a reserved word", "Choose another name.")
    variants = [(each, path + pointer("variants", name)) for name, each in param.get("variants", {}).items()]
    for owner, key, at in [(param, "fields", path), *((each, "params", at) for each, at in variants)]:
        yield from _check_unique((each["name"], f"{where}/name") for each, where in _numbered(owner, key, at))
        yield from _check_relations(owner, owner.get(key, ()), at)
    yield from _check_since([(param, path), *variants, *_numbered(param, "values", path)], merged)
    yield from _check_unique((name, f"{path}/values") for name in names_of(param.get("values", ())))
    yield from _check_bounds(param, path)
    inputs = [name for by_name in merged["inputs"].values() for name in by_name]
    for key, known in (("inputs", inputs), ("to", _targets(type, merged) if "to" in param else [])):
        for name, at in _numbered(param, key, path):
            if name not in known:
                yield _wrong(at, f"The profile has no {quoted(name)}", choose(name, known))


def _check_bounds(param: Json, path: str) -> Iterator[Finding]:
    stored = {}
    for key in (key for key in ("min", "max", "grid") if key in param):
        if param["type"] in ("quantity", "point"):
            try:
                stored[key] = parse_quantity(str(param[key]), param.get("unit", "length"))
            except Refusal as refusal:
                yield _wrong(f"{path}/{key}", refusal.findings[0].found or "", refusal.findings[0].hint)
        elif type(param[key]) is int:
            stored[key] = param[key]
        else:
            yield _wrong(f"{path}/{key}", quoted(param[key]), "Write a whole number.")
    if stored.get("grid", 1) <= 0:
        yield _wrong(f"{path}/grid", quoted(param["grid"]), "Write a step above zero.")
    if "min" in stored and "max" in stored and stored["min"] > stored["max"]:
        yield _wrong(f"{path}/max", "max is less than min", "Swap them.")


def _targets(type: str, merged: Json) -> list[str]:
    if type == "asset":
        return ["sound", "image", "font", "take"]
    return [
        *("block", "node", "joint"),
        *(f"item:{kind}" for kind in KINDS),
        *(f"builtin:{group}" for group in merged.get("builtins", ())),
        *(f"{key[:-1]}:{each['type']}" for key in ("blocks", "nodes") for each in merged.get(key, ())),
    ]
