"""Puts a release's additions to the built-in profile into a profile that adopts them.

Additions are declared without `since`, because each game chooses the `api` at which its app has them. Whatever the
game declares itself is never overwritten. No function here changes its arguments.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from packs.engine.parse import Json, entry_names

# The keys under which a block or a parameter lists declarations, each with a `name`.
_LISTS_OF_DECLARATIONS = ("params", "fields", "ports")
# The keys under which it holds declarations by name.
_TABLES_OF_DECLARATIONS = ("modes", "variants")


class _Misfit(Exception):
    """A game's own form of a block lacks what an addition builds on, or has taken one of the addition's names."""


def with_missing_keys(value: Any, defaults: Any) -> Any:
    """Return `value`, with the keys that its objects lack taken from `defaults`. Objects are copied."""
    if not isinstance(defaults, dict) or not isinstance(value, dict):
        return value
    result = {}
    for key, inner in (defaults | value).items():
        result[key] = with_missing_keys(inner, defaults.get(key, {}))
    return result


def with_additions(profile: Json, additions: Json, api: int) -> dict[str, Any]:
    """Return a profile's JSON with one release's blocks, nodes, built-ins and inputs, all `since` this api."""
    result = dict(profile)
    for section in ("blocks", "nodes"):
        new_declarations = _not_declared_in(profile, additions.get(section, ()))
        declarations = list(profile.get(section, ()))
        for declaration in new_declarations:
            declarations.append({**declaration, "since": api})
        for growth in additions.get("grow", ()):
            declarations = [_grow_if_it_fits(declaration, growth, api) for declaration in declarations]
        result[section] = declarations

    builtins = dict(profile.get("builtins", {}))
    for group, names in additions.get("builtins", {}).items():
        builtins[group] = _with_names(builtins.get(group, ()), names, api)
    result["builtins"] = builtins

    inputs = dict(profile.get("inputs", {}))
    for kind, new_inputs in additions.get("inputs", {}).items():
        inputs[kind] = dict(inputs.get(kind, {}))
        for name, declaration in new_inputs.items():
            inputs[kind].setdefault(name, {**declaration, "since": api})
    result["inputs"] = inputs
    return result


def _not_declared_in(profile: Json, declarations: Iterable[Json]) -> list[Json]:
    """Return the declarations whose type is neither a block nor a node of the profile."""
    taken_types: set[str] = set()
    for section in ("blocks", "nodes"):
        taken_types.update(declaration["type"] for declaration in profile.get(section, ()))
    return [declaration for declaration in declarations if declaration["type"] not in taken_types]


def _with_names(entries: Sequence[Any], new_names: Iterable[str], api: int) -> list[Any]:
    """Return an enum's values or a group of built-ins, followed by those of the new names that it lacks."""
    known_names = entry_names(entries)
    new_entries = [{"name": name, "since": api} for name in new_names if name not in known_names]
    return [*entries, *new_entries]


def _grow_if_it_fits(block: Json, growth: Json, api: int) -> Json:
    """Return a block with all that an entry of `grow` adds to it, or with none of it if some does not fit."""
    if block["type"] != growth["type"]:
        return block
    try:
        return _grow(block, growth, api)
    except _Misfit:
        return block


def _grow(owner: Json, growth: Json, api: int) -> Json:
    """Return a block, mode, parameter or variant with what `growth` adds to it. Raises _Misfit."""
    grown = dict(owner)
    for key in _LISTS_OF_DECLARATIONS:
        if key in growth:
            by_name = _grow_each(_by_name(owner.get(key, ())), _by_name(growth[key]), api)
            grown[key] = list(by_name.values())
    for key in _TABLES_OF_DECLARATIONS:
        if key in growth:
            grown[key] = _grow_each(_required(owner, key), growth[key], api)
    if "of" in growth:
        grown["of"] = _grow(_required(owner, "of"), growth["of"], api)
    if "values" in growth:
        grown["values"] = _with_names(_required(owner, "values"), growth["values"], api)
    if "relations" in growth:
        grown["relations"] = [*owner.get("relations", ()), *growth["relations"]]
    if "behaviours" in growth:
        grown["behaviours"] = _grow_bindings(owner.get("behaviours", ()), growth["behaviours"])
    return grown


def _grow_each(declared: Mapping[str, Json], growths: Mapping[str, Json], api: int) -> dict[str, Json]:
    """Return declarations by name, with more. A growth that has `help` is new, and any other adds to its namesake."""
    result = dict(declared)
    for name, growth in growths.items():
        if "help" not in growth:
            result[name] = _grow(_required(declared, name), growth, api)
        elif name in declared:
            raise _Misfit
        else:
            result[name] = {**growth, "since": api}
    return result


def _grow_bindings(bindings: Iterable[Json], growths: Iterable[Json]) -> list[Json]:
    """Return a block's bindings with more. One of a behaviour that the block binds already adds slots and ports."""
    result = list(bindings)
    for growth in growths:
        behaviours = [binding["use"] for binding in result]
        if growth["use"] in behaviours:
            index = behaviours.index(growth["use"])
            result[index] = with_missing_keys(result[index], growth)
        else:
            result.append(growth)
    return result


def _by_name(declarations: Iterable[Json]) -> dict[str, Json]:
    return {declaration["name"]: declaration for declaration in declarations}


def _required(owner: Json, key: str) -> Any:
    """Return `owner[key]`. Raises _Misfit if there is none."""
    if key not in owner:
        raise _Misfit
    return owner[key]
