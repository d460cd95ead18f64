"""Runs a document's own tests: a script, and the values to expect along the way."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.base.units import format_quantity, parse_quantity
from packs.model.scenario import Expectation, Scenario
from packs.playtest.script import MAX_SCRIPT_TICKS, Actions, Command, mistake, parse_script, whole_number

# A speed is rounded when it is stored, so a quantity `equals` another to within one part in this many.
_TOLERANCE = 1000
_OUTCOMES = ("scenario-failed", "scenario-too-long", "map-too-complex")


@dataclass(frozen=True, slots=True)
class Reading:
    """`unit` is a quantity's, or None for a flag, a count or a name."""

    value: int | bool | str
    unit: str | None = None

    @property
    def written(self) -> str | int | bool:
        """As an author would write it."""
        return format_quantity(int(self.value), self.unit) if self.unit else self.value


class ScenarioRun(Protocol):
    """Content that is running. `act` and `read` raise a Refusal for a name that it lacks."""

    def run_to(self, tick: int) -> None: ...

    def act(self, command: Command) -> None: ...

    def read(self, target: str) -> Reading: ...

    def timing(self, target: str) -> str:
        """What to know about time when a value that has been read is not as expected."""


class ScenarioHost(Protocol):
    """Where one document's scenarios run, each from the start."""

    @property
    def actions(self) -> Actions: ...

    def stage(self, ticks: int) -> ScenarioRun:
        """For a run of this length. It may refuse one that is too much work."""


def run_scenario(theatre: ScenarioHost, scenario: Scenario, path: str) -> Iterator[Finding]:
    if not scenario.expect:
        yield Finding(
            rule="scenario-expects-nothing",
            path=path,
            found=f"The scenario {quoted(scenario.name)} expects nothing, so it shows nothing",
            hint='Add to its "expect" something like {"at": "2s", "get": "door-a.opened", "equals": true}.',
        )
        return
    yield from _findings(theatre, scenario, path, MAX_SCRIPT_TICKS)


def mistakes_in(theatre: ScenarioHost, scenario: Scenario, path: str) -> list[Finding]:
    """What keeps a scenario from being judged, such as an unknown name. No time passes, so this is quick."""
    return [each for each in _findings(theatre, scenario, path, 0) if each.rule not in _OUTCOMES]


def _findings(theatre: ScenarioHost, scenario: Scenario, path: str, last: int) -> Iterator[Finding]:
    try:
        yield from _play(theatre, scenario, path, last)
    except Refusal as refusal:
        yield from (replace(finding, path=f"{path}/commands") for finding in refusal.findings)


def _play(theatre: ScenarioHost, scenario: Scenario, path: str, last: int) -> Iterator[Finding]:
    """The clock stops at the tick `last`."""
    commands = parse_script(scenario.commands, theatre.actions)
    end = next((command.tick for command in commands if command.action == "quit"), MAX_SCRIPT_TICKS)
    # At any one tick, the commands come before the expectations.
    steps: list[tuple[int, int, Command | Expectation]] = [(each.tick, -1, each) for each in commands]
    steps += [(each.tick, number, each) for number, each in enumerate(scenario.expect)]
    steps.sort(key=lambda step: step[:2])
    stage = theatre.stage(min(steps[-1][0] if steps else 0, end, last))
    for tick, number, step in steps:
        stage.run_to(min(tick, end, last))
        if isinstance(step, Expectation):
            yield from _judge(stage, step, end, scenario.name, f"{path}/expect/{number}")
        elif step.acts:
            stage.act(step)
        elif step.action == "get":
            stage.read(step.arguments[0])


def _judge(stage: ScenarioRun, expected: Expectation, end: int, name: str, path: str) -> Iterator[Finding]:
    at = format_quantity(expected.tick, "time")
    try:
        if expected.tick > end:
            raise mistake(
                f"The script has ended by {at}",
                f"Expect it by {format_quantity(end, 'time')}, or quit later.",
            )
        reading = stage.read(expected.get)
        if _holds(reading, expected):
            return
    except Refusal as refusal:
        yield from (replace(finding, path=path) for finding in refusal.findings)
        return
    yield Finding(
        rule="scenario-failed",
        path=path,
        found=f"In {quoted(name)}, {expected.get} is {quoted(reading.written)} at {at}",
        allowed=f"{expected.comparison} {quoted(expected.value)}",
        hint=f"Mend the document, or the expectation if this value is right. {stage.timing(expected.get)}",
    )


def _holds(reading: Reading, expected: Expectation) -> bool:
    if isinstance(reading.value, str):
        if expected.comparison != "equals":
            raise mistake(f"{expected.get} is a name", 'Compare it with "equals".')
        return reading.value == expected.value
    text = str(expected.value)
    wanted = parse_quantity(text, reading.unit) if reading.unit else whole_number(text)
    if wanted is None:
        kind = "true or false" if isinstance(reading.value, bool) else "a whole number"
        raise mistake(f"{expected.get} cannot be compared with {quoted(text)}", f"Write {kind}.")
    slack = abs(wanted) // _TOLERANCE if reading.unit else 0
    outcomes = {
        "equals": abs(reading.value - wanted) <= slack,
        "above": reading.value > wanted,
        "below": reading.value < wanted,
    }
    return outcomes[expected.comparison]
