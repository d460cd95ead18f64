"""Compiles a document's `tests`.

Only their shape is checked here. Whether the things that they name exist is known once the document runs.
"""

from typing import Any

from packs.base.hints import quoted
from packs.base.jsonc.source import BROKEN
from packs.documents.compiler.scalars import check_length, compile_quantity, compile_text
from packs.documents.compiler.scope import Scope
from packs.engine.specs import Param
from packs.model.scenario import Expectation, Scenario

COMPARISONS = ("equals", "above", "below")
MAX_EXPECTATIONS = 256

# The defaults here serve only as the examples in hints.
_NAME = Param(name="name", type="text", min=1, max=200)
_COMMANDS = Param(name="commands", type="text", default="0.5s:press:switch-a")
_AT = Param(name="at", type="quantity", unit="time", min="0s")
_GET = Param(name="get", type="text", min=1, max=200, default="door.open")
_EXPECT = Param(name="expect", type="list", max=MAX_EXPECTATIONS)


def compile_scenarios(scope: Scope, raw: Any) -> tuple[Scenario, ...]:
    """Compile the list of tests, and return the scenarios that have no mistake."""
    items = scope.check_list(raw, "/tests", '[{"name": "...", "commands": "...", "expect": [...]}]')
    tests_param = Param(name="tests", type="list", max=scope.profile.limit("scenariosPerDocument"))
    check_length(scope, tests_param, len(items), "scenarios", "/tests")
    scenarios = []
    for index, item in enumerate(items):
        scenario = _compile_scenario(scope, item, f"/tests/{index}")
        if scenario is not BROKEN:
            scenarios.append(scenario)
    return tuple(scenarios)


def _compile_scenario(scope: Scope, raw: Any, path: str) -> Any:
    """Return one test as a Scenario, or BROKEN."""
    given = scope.check_object(raw, path, {"name": '"the door opens"'}, ("commands", "expect"))
    if given is BROKEN:
        return BROKEN
    name = compile_text(scope, _NAME, given["name"], f"{path}/name")
    commands = compile_text(scope, _COMMANDS, given.get("commands", ""), f"{path}/commands")
    example = '[{"at": "1s", "get": "door.open", "equals": true}]'
    items = scope.check_list(given.get("expect", []), f"{path}/expect", example)
    check_length(scope, _EXPECT, len(items), "expectations", f"{path}/expect")
    expectations = []
    for index, item in enumerate(items):
        expectations.append(_compile_expectation(scope, item, f"{path}/expect/{index}"))
    if name is BROKEN or commands is BROKEN or BROKEN in expectations:
        return BROKEN
    return Scenario(name=name, commands=commands, expect=tuple(expectations))


def _compile_expectation(scope: Scope, raw: Any, path: str) -> Any:
    """Return one item of a test's `expect` as an Expectation, or BROKEN."""
    given = scope.check_object(raw, path, {"at": '"1s"', "get": '"door.open"'}, COMPARISONS)
    if given is BROKEN:
        return BROKEN
    tick = compile_quantity(scope, _AT, given["at"], f"{path}/at")
    subject = compile_text(scope, _GET, given["get"], f"{path}/get")
    comparisons = [key for key in COMPARISONS if key in given]
    if len(comparisons) != 1:
        subject_in_words = "this value" if subject is BROKEN else quoted(subject)
        found = f"{len(comparisons) or 'No'} comparisons for {subject_in_words}"
        hint = 'Give exactly one of "equals", "above" and "below". For a range, write two expectations.'
        return scope.report(path, "bad-expectation", found, hint)
    comparison: Any = comparisons[0]
    value = given[comparison]
    if not isinstance(value, str | int | float):
        allowed = "a quantity, a number, true or false"
        return scope.report_wrong_type(f"{path}/{comparison}", value, allowed, '"90deg"')
    if tick is BROKEN or subject is BROKEN:
        return BROKEN
    if not isinstance(value, str | bool):
        value = repr(value)
    return Expectation(tick=tick, get=subject, comparison=comparison, value=value)
