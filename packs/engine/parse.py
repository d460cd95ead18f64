"""From a profile's JSON to its specs. The JSON is taken on trust: `checking` is what judges it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from packs.base.findings import pointer
from packs.engine.specs import EASES, Binding, BlockSpec, Param, Port, Variant

Json = Mapping[str, Any]

_AS_WRITTEN = ("help", "unit", "grid", "min", "max", "default", "optional", "effect", "expr", "since", "tag")
_AT = Param(name="at", type="quantity", unit="time", min="0s", help="When the track reaches this value.")
_EASE = Param(name="ease", type="enum", values=EASES, default="linear", help="How it moves into this key.")


class Specs(Mapping[str, BlockSpec]):
    """Specs by type, each built when it is first asked for: a document uses few of them."""

    def __init__(self, declared: Iterable[Json]) -> None:
        self._declared = {each["type"]: each for each in declared}
        self._built: dict[str, BlockSpec] = {}

    def __getitem__(self, type: str) -> BlockSpec:
        if type not in self._built:
            self._built[type] = _block(self._declared[type])
        return self._built[type]

    def __iter__(self) -> Iterator[str]:
        return iter(self._declared)

    def __len__(self) -> int:
        return len(self._declared)

    def required_in(self, kind: str) -> list[BlockSpec]:
        """The blocks that every document of this kind must have."""
        return [
            self[type]
            for type, each in self._declared.items()
            if each.get("minCount") and kind in each["kinds"]
        ]


def names_of(declared: Iterable[str | Json]) -> tuple[str, ...]:
    """An enum's values or a group of built-ins. Each is a name, or an object with a `name` and a `since`."""
    return tuple(each if isinstance(each, str) else each["name"] for each in declared)


def since_of(declared: Iterable[str | Json]) -> dict[str, int]:
    return {each["name"]: each["since"] for each in declared if not isinstance(each, str)}


def _block(declared: Json) -> BlockSpec:
    modes = declared.get("modes", {})
    if not modes:
        return _spec(declared, {}, {}, {})
    tag = {"name": declared.get("tag", "kind"), "type": "enum", "help": "Which form this block takes."}
    common = [each for each in declared.get("params", ()) if each["name"] != tag["name"]]
    # A profile declares the tag itself only to give it its own help, or a default.
    tag |= next((each for each in declared.get("params", ()) if each["name"] == tag["name"]), {})
    shared = _params([{**tag, "values": list(modes)}, *common])
    declared = {**declared, "tag": tag["name"]}
    built = {name: _spec(declared, mode, shared, {}) for name, mode in modes.items()}
    return _spec(declared, {}, shared, built)


def _spec(
    declared: Json, mode: Json, shared: Mapping[str, Param], modes: Mapping[str, BlockSpec]
) -> BlockSpec:
    either = {**declared, **mode}

    def both(key: str) -> list[Any]:
        return [*declared.get(key, ()), *mode.get(key, ())]

    return BlockSpec(
        type=declared["type"],
        kinds=tuple(declared["kinds"]),
        help=either["help"],
        example=either["example"],
        example_with=either.get("exampleWith", {}),
        effect=declared["effect"],
        status=either["status"],
        params={**shared, **_params(mode.get("params", ()))} if shared else _params(both("params")),
        relations=tuple(map(tuple, both("relations"))),
        ports={port["name"]: Port(**port) for port in both("ports")},
        behaviours=tuple(map(_binding, both("behaviours"))),
        cost=either.get("cost", {}),
        min_count=declared.get("minCount", 0),
        max_count=declared.get("maxCount"),
        since=max(declared.get("since", 1), mode.get("since", 1)),
        tag=declared.get("tag"),
        modes=modes,
    )


def _binding(declared: Json) -> Binding:
    slots = declared.get("slots", {})
    return Binding(
        use=declared["use"],
        params={slot: name for slot, name in slots.items() if isinstance(name, str)},
        constants={slot: _frozen(each["const"]) for slot, each in slots.items() if not isinstance(each, str)},
        ports=declared.get("ports", {}),
    )


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(each) for key, each in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _params(declared: Iterable[Json]) -> dict[str, Param]:
    return {each["name"]: param_from_json(each) for each in declared}


def param_from_json(declared: Json, name: str = "value") -> Param:
    """`name` is for a list's items and a track's values, which have none of their own."""
    type, name = declared["type"], declared.get("name", name)
    of = (
        param_from_json(declared["of"], "value" if type == "keyframes" else name)
        if "of" in declared
        else None
    )
    fields = _params(declared.get("fields", ()))
    if type == "keyframes" and of is not None:
        fields = {"at": _AT, "value": of, "ease": _EASE}
    written = {key: declared[key] for key in _AS_WRITTEN if key in declared}
    if type == "point":
        written.setdefault("unit", "length")
    return Param(
        name=name,
        type=type,
        inputs=tuple(declared.get("inputs", ())),
        values=names_of(declared.get("values", ())),
        values_since=since_of(declared.get("values", ())),
        of=of,
        fields=fields,
        relations=tuple(map(tuple, declared.get("relations", ()))),
        variants=_variants(declared),
        to=tuple(declared.get("to", ())),
        modelled=declared.get("modelled", True),
        **written,
    )


def _variants(declared: Json) -> dict[str, Variant]:
    """Each variant's parameters begin with the tag, as each mode's do."""
    variants = declared.get("variants", {})
    if not variants:
        return {}
    name = declared.get("tag", "kind")
    tag = Param(name=name, type="enum", values=tuple(variants), help="Which form this takes.")
    return {
        case: Variant(
            help=each.get("help", ""),
            params={name: tag, **_params(each.get("params", ()))},
            relations=tuple(map(tuple, each.get("relations", ()))),
            since=each.get("since", 1),
        )
        for case, each in variants.items()
    }


def declared_params(owner: Json, path: str) -> Iterator[tuple[Json, str]]:
    """Every parameter under a block's declaration, at any depth, with its path in the profile."""
    inner = [
        (each, f"{path}/{key}/{n}")
        for key in ("params", "fields")
        for n, each in enumerate(owner.get(key, ()))
    ]
    for each, at in [*inner, (owner["of"], f"{path}/of")] if "of" in owner else inner:
        yield each, at
        yield from declared_params(each, at)
    for key in ("modes", "variants"):
        for name, each in owner.get(key, {}).items():
            yield from declared_params(each, path + pointer(key, name))
