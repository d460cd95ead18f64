"""Every value inside a compiled block, beside the parameter that declares it."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from packs.engine.specs import Param
from packs.model.document import ByGore


class Visit(NamedTuple):
    param: Param
    value: Any
    # A JSON Pointer into the source.
    path: str


def walk(params: Mapping[str, Param], values: Mapping[str, Any], path: str) -> Iterator[Visit]:
    """Outer values before inner ones, each gore level by itself, and nothing that is left out."""
    for name, value in values.items():
        if value is not None:
            yield from _walk(params[name], value, f"{path}/{name}")


def _walk(param: Param, value: Any, path: str) -> Iterator[Visit]:
    if isinstance(value, ByGore):
        for level, each in value.levels.items():
            yield from _walk(param, each, f"{path}/gore/{level}")
        return
    yield Visit(param, value, path)
    if param.type == "record":
        yield from walk(param.fields, value, path)
    elif param.type == "union":
        yield from walk(param.variants[value[param.tag]].params, value, path)
    elif param.of is not None:
        for index, each in enumerate(value):
            where = f"{path}/{index}"
            yield from (
                _walk(param.of, each, where) if param.type == "list" else walk(param.fields, each, where)
            )


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """The same shape, with `change` applied to all that is not a container."""
    if isinstance(value, ByGore):
        return ByGore(mapped(value.levels, change))
    if isinstance(value, Mapping):
        return {key: mapped(each, change) for key, each in value.items()}
    return tuple(mapped(each, change) for each in value) if isinstance(value, tuple) else change(value)
