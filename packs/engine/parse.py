"""Builds specs from a profile's JSON. The JSON is trusted here: `packs.engine.checks` is what checks it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from packs.base.findings import pointer
from packs.engine.specs import EASES, Binding, BlockSpec, Param, Port, Relation, Variant

Json = Mapping[str, Any]

# The name of the parameter that chooses a mode or a variant, unless the declaration has a "tag".
DEFAULT_TAG = "kind"
# The keys of a parameter's declaration that go into its `Param` unchanged.
_COPIED_KEYS = ("help", "unit", "grid", "min", "max", "default", "optional", "effect", "expr", "since", "tag")
_KEYFRAME_AT = Param(
    name="at", type="quantity", unit="time", min="0s", help="When the track reaches this value."
)
_KEYFRAME_EASE = Param(
    name="ease", type="enum", values=EASES, default="linear", help="How it moves into this key."
)


class Specs(Mapping[str, BlockSpec]):
    """A profile's block or node specs, by type. Each is built on first use, because a document uses few of them."""

    def __init__(self, declared: Iterable[Json]) -> None:
        self._declared = {block["type"]: block for block in declared}
        self._built: dict[str, BlockSpec] = {}

    def __getitem__(self, block_type: str) -> BlockSpec:
        if block_type not in self._built:
            self._built[block_type] = _parse_block(self._declared[block_type])
        return self._built[block_type]

    def __iter__(self) -> Iterator[str]:
        return iter(self._declared)

    def __len__(self) -> int:
        return len(self._declared)

    def required_in(self, kind: str) -> list[BlockSpec]:
        """Return the specs of the blocks that every document of this kind must have."""
        required = []
        for block_type, block in self._declared.items():
            if block.get("minCount") and kind in block["kinds"]:
                required.append(self[block_type])
        return required


def entry_names(entries: Iterable[str | Json]) -> tuple[str, ...]:
    """Return the names in an enum's values or a group of built-ins.

    Each entry is a name, or an object with a `name` and a `since`.
    """
    names = []
    for entry in entries:
        if isinstance(entry, str):
            names.append(entry)
        else:
            names.append(entry["name"])
    return tuple(names)


def since_by_entry_name(entries: Iterable[str | Json]) -> dict[str, int]:
    """Return the `since` of each enum value or built-in that declares one."""
    since_by_name = {}
    for entry in entries:
        if not isinstance(entry, str):
            since_by_name[entry["name"]] = entry["since"]
    return since_by_name


def _parse_block(block: Json) -> BlockSpec:
    """Return the spec of a block or node, with a complete spec for each of its modes."""
    if not block.get("modes"):
        params = _parse_params(block.get("params", ()))
        return _make_spec(block, mode={}, params=params)

    block = {**block, "tag": block.get("tag", DEFAULT_TAG)}
    common_params = _parse_common_params(block)
    modes = {}
    for name, mode in block["modes"].items():
        mode_params = _parse_params(mode.get("params", ()))
        modes[name] = _make_spec(block, mode=mode, params=common_params | mode_params)
    spec = _make_spec(block, mode={}, params=common_params)
    return replace(spec, modes=modes)


def _parse_common_params(block: Json) -> dict[str, Param]:
    """Return the parameters that all modes of a block share. The first is the tag, as an enum of the modes."""
    tag = {"name": block["tag"], "type": "enum", "help": "Which form this block takes."}
    others = []
    for param in block.get("params", ()):
        if param["name"] == block["tag"]:
            # A profile declares the tag itself only to give it its own help, or a default.
            tag.update(param)
        else:
            others.append(param)
    tag["values"] = list(block["modes"])
    return _parse_params([tag, *others])


def _make_spec(block: Json, *, mode: Json, params: Mapping[str, Param]) -> BlockSpec:
    """Return the spec of a block in one mode. `mode` is empty for the block itself.

    A mode replaces the block's help, example, status and cost. It adds to its relations, ports and behaviours.
    """
    overridden = {**block, **mode}
    ports = [*block.get("ports", ()), *mode.get("ports", ())]
    bindings = [*block.get("behaviours", ()), *mode.get("behaviours", ())]
    return BlockSpec(
        type=block["type"],
        kinds=tuple(block["kinds"]),
        help=overridden["help"],
        example=overridden["example"],
        example_with=overridden.get("exampleWith", {}),
        effect=block["effect"],
        status=overridden["status"],
        params=params,
        relations=_parse_relations(block) + _parse_relations(mode),
        ports={port["name"]: Port(**port) for port in ports},
        behaviours=tuple(map(_parse_binding, bindings)),
        cost=overridden.get("cost", {}),
        min_count=block.get("minCount", 0),
        max_count=block.get("maxCount"),
        since=max(block.get("since", 1), mode.get("since", 1)),
        tag=block.get("tag"),
    )


def _parse_relations(owner: Json) -> tuple[Relation, ...]:
    return tuple(map(tuple, owner.get("relations", ())))


def _parse_binding(binding: Json) -> Binding:
    params = {}
    constants = {}
    for slot, source in binding.get("slots", {}).items():
        if isinstance(source, str):
            params[slot] = source
        else:
            constants[slot] = _lists_to_tuples(source["const"])
    return Binding(use=binding["use"], params=params, constants=constants, ports=binding.get("ports", {}))


def _lists_to_tuples(value: Any) -> Any:
    """Return a JSON value with tuples in place of its lists at every depth, as compiled values have."""
    if isinstance(value, dict):
        return {key: _lists_to_tuples(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return tuple(map(_lists_to_tuples, value))
    return value


def _parse_params(declared: Iterable[Json]) -> dict[str, Param]:
    return {param["name"]: param_from_json(param) for param in declared}


def param_from_json(declared: Json, name: str = "value") -> Param:
    """Return the parameter that this JSON declares.

    `name` is used if the declaration has none, as is the case for a list's items and a track's values.
    """
    param_type = declared["type"]
    name = declared.get("name", name)

    item = None
    fields = _parse_params(declared.get("fields", ()))
    if "of" in declared and param_type == "keyframes":
        item = param_from_json(declared["of"], "value")
        fields = {"at": _KEYFRAME_AT, "value": item, "ease": _KEYFRAME_EASE}
    elif "of" in declared:
        item = param_from_json(declared["of"], name)

    copied = {key: declared[key] for key in _COPIED_KEYS if key in declared}
    if param_type == "point":
        copied.setdefault("unit", "length")
    return Param(
        name=name,
        type=param_type,
        inputs=tuple(declared.get("inputs", ())),
        values=entry_names(declared.get("values", ())),
        values_since=since_by_entry_name(declared.get("values", ())),
        of=item,
        fields=fields,
        relations=_parse_relations(declared),
        variants=_parse_variants(declared),
        to=tuple(declared.get("to", ())),
        modelled=declared.get("modelled", True),
        only_with=declared.get("onlyWith"),
        **copied,
    )


def _parse_variants(union: Json) -> dict[str, Variant]:
    """Return the variants of a union, by name. The first parameter of each is the tag, as in a block's modes."""
    if not union.get("variants"):
        return {}
    tag_name = union.get("tag", DEFAULT_TAG)
    tag = Param(name=tag_name, type="enum", values=tuple(union["variants"]), help="Which form this takes.")

    variants = {}
    for name, variant in union["variants"].items():
        variants[name] = Variant(
            help=variant.get("help", ""),
            params={tag_name: tag} | _parse_params(variant.get("params", ())),
            relations=_parse_relations(variant),
            since=variant.get("since", 1),
        )
    return variants


def declared_params(owner: Json, path: str) -> Iterator[tuple[Json, str]]:
    """Yield the JSON of every parameter inside a declaration, at any depth, with its path in the profile."""
    children = items_with_paths(owner, "params", path) + items_with_paths(owner, "fields", path)
    if "of" in owner:
        children.append((owner["of"], f"{path}/of"))
    for param, param_path in children:
        yield param, param_path
        yield from declared_params(param, param_path)

    for key in ("modes", "variants"):
        for case, case_path in values_with_paths(owner, key, path):
            yield from declared_params(case, case_path)


def items_with_paths(owner: Json, key: str, path: str) -> list[tuple[Any, str]]:
    """Return each item of the optional list `owner[key]`, with its path. `path` is the owner's path."""
    return [(item, f"{path}/{key}/{index}") for index, item in enumerate(owner.get(key, ()))]


def values_with_paths(owner: Json, key: str, path: str) -> list[tuple[Any, str]]:
    """Return each value of the optional object `owner[key]`, with its path. `path` is the owner's path."""
    return [(value, path + pointer(key, name)) for name, value in owner.get(key, {}).items()]
