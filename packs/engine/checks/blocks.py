"""Checks the JSON that declares a profile's blocks and nodes, with their parameters, ports and relations."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.hints import choose, quoted
from packs.base.units import parse_quantity
from packs.engine.kinds import KINDS
from packs.engine.parse import (
    DEFAULT_TAG,
    Json,
    declared_params,
    entry_names,
    items_with_paths,
    values_with_paths,
)
from packs.engine.specs import ASSET_TYPES


class _TypeKeys(NamedTuple):
    """The keys that one type of parameter has, besides the common ones."""

    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()


_COMMON_KEYS = ("name", "type", "help", "default", "optional", "effect", "since", "modelled", "onlyWith")
_NUMBER_KEYS = ("min", "max", "grid", "expr", "inputs")
_KEYS_BY_TYPE: Mapping[str, _TypeKeys] = {
    "quantity": _TypeKeys(required=("unit",), optional=_NUMBER_KEYS),
    "integer": _TypeKeys(optional=_NUMBER_KEYS),
    "bool": _TypeKeys(),
    "enum": _TypeKeys(required=("values",)),
    "text": _TypeKeys(optional=("min", "max")),
    "colour": _TypeKeys(),
    "point": _TypeKeys(optional=("unit", "min", "max", "grid")),
    "list": _TypeKeys(required=("of",), optional=("min", "max")),
    "record": _TypeKeys(required=("fields",), optional=("relations",)),
    "union": _TypeKeys(required=("variants",), optional=("tag",)),
    "reference": _TypeKeys(required=("to",)),
    "asset": _TypeKeys(required=("to",)),
    "keyframes": _TypeKeys(required=("of",), optional=("min", "max")),
}
# An object with one of these keys is read as a value by gore level or as a formula, so no field may have the name.
_RESERVED_NAMES = ("gore", "expr")


def bad_profile(path: str, found: str, hint: str, allowed: str | None = None) -> Finding:
    """Return the finding for a mistake in a profile."""
    return Finding(rule="bad-profile", path=path, found=found, hint=hint, allowed=allowed)


def check_blocks(merged: Json) -> Iterator[Finding]:
    """Check every block and node that a merged profile declares. A finding may be reported more than once."""
    blocks = items_with_paths(merged, "blocks", "") + items_with_paths(merged, "nodes", "")
    yield from _check_unique(blocks, "type")
    for block, path in blocks:
        yield from _check_block(block, path, merged)


def _check_block(block: Json, path: str, merged: Json) -> Iterator[Finding]:
    """Check one block or node, its modes, and its parameters at every depth."""
    modes = values_with_paths(block, "modes", path)
    yield from _check_param_and_port_names(block, path)

    common_params = block.get("params", [])
    yield from _check_relations(block, common_params, path)
    yield from _check_since([(block, path), *items_with_paths(block, "ports", path)], merged["api"])
    for mode, mode_path in modes:
        yield from _check_relations(mode, common_params + mode.get("params", []), mode_path)
        yield from _check_since(
            [(mode, mode_path), *items_with_paths(mode, "ports", mode_path)], merged["api"]
        )

    yield from _check_only_with(block, path)

    tag_paths = _find_tag_paths(block, path)
    for param, param_path in declared_params(block, path):
        if param_path in tag_paths:
            # The tag is an enum that lists no values, because its values are the block's modes.
            param = {**param, "values": list(block["modes"])}
        yield from _check_param(param, param_path, merged)


def _check_only_with(block: Json, path: str) -> Iterator[Finding]:
    """Check that each `onlyWith` is on one of the block's own parameters, and names another that comes with it."""
    common = items_with_paths(block, "params", path)
    common_names = [param["name"] for param, _ in common]
    names_by_path = {param_path: common_names for _, param_path in common}
    for mode, mode_path in values_with_paths(block, "modes", path):
        own = items_with_paths(mode, "params", mode_path)
        names = common_names + [param["name"] for param, _ in own]
        names_by_path |= {param_path: names for _, param_path in own}
    for param, param_path in declared_params(block, path):
        others = [name for name in names_by_path.get(param_path, ()) if name != param["name"]]
        if "onlyWith" in param and param["onlyWith"] not in others:
            found = f"{quoted(param['onlyWith'])} is no other parameter of the block"
            hint = "Name one. A field or an item inside a parameter cannot have onlyWith."
            yield bad_profile(f"{param_path}/onlyWith", found, hint, ", ".join(others) or None)


def _find_tag_paths(block: Json, path: str) -> list[str]:
    """Return where a block declares the parameter that chooses its mode. Most blocks leave it undeclared."""
    if "modes" not in block:
        return []
    tag = block.get("tag", DEFAULT_TAG)
    tag_paths = []
    for param, param_path in items_with_paths(block, "params", path):
        if param["name"] == tag:
            tag_paths.append(param_path)
    return tag_paths


def _check_param_and_port_names(block: Json, path: str) -> Iterator[Finding]:
    """Check that no two parameters or ports share a name. Each mode is checked together with the block's own."""
    modes = values_with_paths(block, "modes", path)
    if not modes:
        for key in ("params", "ports"):
            yield from _check_unique(items_with_paths(block, key, path), "name")
    for mode, mode_path in modes:
        for key in ("params", "ports"):
            declarations = items_with_paths(block, key, path) + items_with_paths(mode, key, mode_path)
            yield from _check_unique(declarations, "name")


def _check_unique(declarations: Iterable[tuple[Json, str]], key: str) -> Iterator[Finding]:
    """Report each declaration whose `key` repeats an earlier one's. The declarations come with their paths."""
    seen = set()
    for declaration, path in declarations:
        name = declaration[key]
        if name in seen:
            yield _declared_twice(name, f"{path}/{key}")
        seen.add(name)


def _declared_twice(name: str, path: str) -> Finding:
    return bad_profile(path, f"{quoted(name)} is declared twice", "Rename one of the two, or delete it.")


def _check_since(declarations: Iterable[tuple[Any, str]], api: int) -> Iterator[Finding]:
    """Report each declaration whose `since` is above the profile's `api`. The declarations come with their paths."""
    for declaration, path in declarations:
        if not isinstance(declaration, dict):
            continue  # This is an enum value that is only a name.
        since = declaration.get("since", 1)
        if since > api:
            found = f"since is {since}, and the profile's api is {api}"
            yield bad_profile(f"{path}/since", found, f'Raise the profile\'s "api" to {since}.')


def _check_relations(owner: Json, params: Sequence[Json], path: str) -> Iterator[Finding]:
    """Check that each of the owner's relations names two of `params` that can be compared."""
    params_by_name = {param["name"]: param for param in params}
    for relation, relation_path in items_with_paths(owner, "relations", path):
        left, sign, right = relation
        unknown = [name for name in (left, right) if name not in params_by_name]
        if unknown:
            found = f"No parameter is called {quoted(unknown[0])}"
            yield bad_profile(relation_path, found, choose(unknown[0], params_by_name))
        elif not _can_compare(params_by_name[left], sign, params_by_name[right]):
            found = f"{left} and {right} cannot be compared"
            yield bad_profile(relation_path, found, "Relate two numbers of the same unit.")


def _can_compare(left: Json, sign: str, right: Json) -> bool:
    """Return whether two parameters have the same type and unit, and are numbers if the sign needs an order."""
    if left["type"] != right["type"] or left.get("unit") != right.get("unit"):
        return False
    return sign in ("==", "!=") or left["type"] in ("quantity", "integer")


def _check_param(param: Json, path: str, merged: Json) -> Iterator[Finding]:
    """Check one parameter's declaration. The parameters inside it are checked by calls of their own."""
    yield from _check_keys(param, path)
    if param.get("name") in _RESERVED_NAMES:
        yield bad_profile(
            f"{path}/name", f"{quoted(param['name'])} is a reserved word", "Choose another name."
        )

    variants = values_with_paths(param, "variants", path)
    yield from _check_members(param, "fields", path)
    for variant, variant_path in variants:
        yield from _check_members(variant, "params", variant_path)

    enum_values = items_with_paths(param, "values", path)
    yield from _check_since([(param, path), *variants, *enum_values], merged["api"])
    yield from _check_enum_values_unique(param, path)
    yield from _check_bounds(param, path)

    if "inputs" in param:
        yield from _check_names_exist(param, "inputs", path, _input_names(merged))
    if "to" in param:
        yield from _check_names_exist(param, "to", path, _possible_targets(param["type"], merged))


def _check_keys(param: Json, path: str) -> Iterator[Finding]:
    """Check that a parameter has the keys that its type needs, and none that its type does not use."""
    param_type = param["type"]
    keys = _KEYS_BY_TYPE[param_type]
    for key in keys.required:
        if not param.get(key):
            found = f'A parameter of the type {param_type} has no "{key}"'
            yield bad_profile(f"{path}/{key}", found, f'Add "{key}".')

    known_keys = _COMMON_KEYS + keys.required + keys.optional
    for key in sorted(param):
        if key not in known_keys:
            yield bad_profile(
                f"{path}/{key}", f'"{key}" means nothing for the type {param_type}', "Delete it."
            )


def _check_members(owner: Json, key: str, path: str) -> Iterator[Finding]:
    """Check the names of a record's `fields` or a variant's `params`, and the relations between them."""
    yield from _check_unique(items_with_paths(owner, key, path), "name")
    yield from _check_relations(owner, owner.get(key, ()), path)


def _check_enum_values_unique(param: Json, path: str) -> Iterator[Finding]:
    seen = set()
    for name in entry_names(param.get("values", ())):
        if name in seen:
            yield _declared_twice(name, f"{path}/values")
        seen.add(name)


def _check_bounds(param: Json, path: str) -> Iterator[Finding]:
    """Check that `min`, `max` and `grid` can be read, `grid` is above zero, and `min` is not above `max`."""
    stored = {}
    for key in ("min", "max", "grid"):
        if key not in param:
            continue
        if param["type"] in ("quantity", "point"):
            try:
                stored[key] = parse_quantity(str(param[key]), param.get("unit", "length"))
            except Refusal as refusal:
                cause = refusal.findings[0]
                yield bad_profile(f"{path}/{key}", cause.found or "", cause.hint)
        elif type(param[key]) is int:
            stored[key] = param[key]
        else:
            yield bad_profile(f"{path}/{key}", quoted(param[key]), "Write a whole number.")

    if "grid" in stored and stored["grid"] <= 0:
        yield bad_profile(f"{path}/grid", quoted(param["grid"]), "Write a step above zero.")
    if "min" in stored and "max" in stored and stored["min"] > stored["max"]:
        yield bad_profile(f"{path}/max", "max is less than min", "Swap them.")


def _check_names_exist(param: Json, key: str, path: str, known: Sequence[str]) -> Iterator[Finding]:
    """Report each name in the list `param[key]` that is not among the known ones."""
    for name, name_path in items_with_paths(param, key, path):
        if name not in known:
            yield bad_profile(name_path, f"The profile has no {quoted(name)}", choose(name, known))


def _input_names(merged: Json) -> list[str]:
    """Return the names of the formula inputs of every kind."""
    names: list[str] = []
    for inputs in merged["inputs"].values():
        names.extend(inputs)
    return names


def _possible_targets(param_type: str, merged: Json) -> list[str]:
    """Return all that the `to` of an asset or a reference may list."""
    if param_type == "asset":
        return list(ASSET_TYPES)
    targets = ["block", "node", "joint"]
    for kind in KINDS:
        targets.append(f"item:{kind}")
    for group in merged.get("builtins", ()):
        targets.append(f"builtin:{group}")
    for block in merged.get("blocks", ()):
        targets.append(f"block:{block['type']}")
    for node in merged.get("nodes", ()):
        targets.append(f"node:{node['type']}")
    return targets
