"""Visits or transforms every value inside a compiled block, at any depth."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from packs.engine.specs import Param
from packs.model.document import ByGore


class Visit(NamedTuple):
    """A value inside a block, with the parameter that declares it."""

    param: Param
    value: Any
    # A JSON Pointer into the source.
    path: str


def walk(params: Mapping[str, Param], values: Mapping[str, Any], path: str) -> Iterator[Visit]:
    """Yield every value in `values`, each before the values inside it. `path` is the path of `values`.

    A value that differs by gore level is visited once for each level. A parameter that is left out is skipped.
    Raises KeyError for a name that `params` does not declare.
    """
    for name, value in values.items():
        if value is not None:
            yield from _walk_value(params[name], value, f"{path}/{name}")


def _walk_value(param: Param, value: Any, path: str) -> Iterator[Visit]:
    """Yield one value, and then the values inside it."""
    if isinstance(value, ByGore):
        for level, level_value in value.levels.items():
            yield from _walk_value(param, level_value, f"{path}/gore/{level}")
        return

    yield Visit(param, value, path)
    if param.type in ("record", "union"):
        yield from walk(param.fields_of(value), value, path)
    elif param.type == "keyframes":
        for index, key in enumerate(value):
            yield from walk(param.fields, key, f"{path}/{index}")
    elif param.of is not None:
        for index, item in enumerate(value):
            yield from _walk_value(param.of, item, f"{path}/{index}")


def map_leaf_values(value: Any, change: Callable[[Any], Any]) -> Any:
    """Return a copy of a compiled value, with `change` applied to everything in it that is not a container."""
    if isinstance(value, ByGore):
        return ByGore(map_leaf_values(value.levels, change))
    if isinstance(value, Mapping):
        return {key: map_leaf_values(inner, change) for key, inner in value.items()}
    if isinstance(value, tuple):
        return tuple(map_leaf_values(item, change) for item in value)
    return change(value)
