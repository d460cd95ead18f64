"""A document's `tests`. Only their shape is checked here: what they name is known once the map runs."""

from typing import Any

from packs.base.hints import quoted
from packs.base.jsonc.source import BROKEN
from packs.documents.compiler import scalars
from packs.documents.compiler.scope import Scope
from packs.engine.specs import Param
from packs.model.scenario import Expectation, Scenario

COMPARISONS = ("equals", "above", "below")
MAX_EXPECTATIONS = 256

_NAME = Param(name="name", type="text", min=1, max=200)
_COMMANDS = Param(name="commands", type="text", default="0.5s:press:switch-a")
_AT = Param(name="at", type="quantity", unit="time", min="0s")
_GET = Param(name="get", type="text", min=1, max=200, default="door.open")
_EXPECT = Param(name="expect", type="list", max=MAX_EXPECTATIONS)


def compile_scenarios(scope: Scope, raw: Any) -> tuple[Scenario, ...]:
    items = scope.items(raw, "/tests", '[{"name": "...", "commands": "...", "expect": [...]}]')
    counted = Param(name="tests", type="list", max=scope.profile.limit("scenariosPerDocument"))
    scalars.has_allowed_length(scope, counted, len(items), "scenarios", "/tests")
    scenarios = (_scenario(scope, each, f"/tests/{index}") for index, each in enumerate(items))
    return tuple(scenario for scenario in scenarios if scenario is not BROKEN)


def _scenario(scope: Scope, raw: Any, path: str) -> Any:
    given = scope.object(raw, path, {"name": '"the door opens"'}, ("commands", "expect"))
    if given is BROKEN:
        return BROKEN
    name = scalars.text(scope, _NAME, given["name"], f"{path}/name")
    commands = scalars.text(scope, _COMMANDS, given.get("commands", ""), f"{path}/commands")
    example = '[{"at": "1s", "get": "door.open", "equals": true}]'
    items = scope.items(given.get("expect", []), f"{path}/expect", example)
    scalars.has_allowed_length(scope, _EXPECT, len(items), "expectations", f"{path}/expect")
    expect = tuple(_expectation(scope, each, f"{path}/expect/{index}") for index, each in enumerate(items))
    return (
        BROKEN
        if BROKEN in (name, commands, *expect)
        else Scenario(name=name, commands=commands, expect=expect)
    )


def _expectation(scope: Scope, raw: Any, path: str) -> Any:
    given = scope.object(raw, path, {"at": '"1s"', "get": '"door.open"'}, COMPARISONS)
    if given is BROKEN:
        return BROKEN
    tick = scalars.quantity(scope, _AT, given["at"], f"{path}/at")
    get = scalars.text(scope, _GET, given["get"], f"{path}/get")
    chosen = [key for key in COMPARISONS if key in given]
    if len(chosen) != 1:
        found = f"{len(chosen) or 'No'} comparisons for {quoted(get) if get is not BROKEN else 'this value'}"
        hint = 'Give exactly one of "equals", "above" and "below". For a range, write two expectations.'
        return scope.report(path, "bad-expectation", found, hint)
    comparison: Any = chosen[0]
    value = given[comparison]
    if not isinstance(value, str | int | float):
        return scope.wrong_type(
            f"{path}/{comparison}", value, "a quantity, a number, true or false", '"90deg"'
        )
    if BROKEN in (tick, get):
        return BROKEN
    written = value if isinstance(value, str | bool) else repr(value)
    return Expectation(tick=tick, get=get, comparison=comparison, value=written)
