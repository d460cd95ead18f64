"""Runs a document's own tests: a script, and the values to expect along the way."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.base.units import format_quantity, parse_quantity
from packs.model.scenario import Expectation, Scenario
from packs.playtest.script import (
    MAX_SCRIPT_TICKS,
    Actions,
    Command,
    mistake,
    parse_script,
    quit_tick,
    whole_number,
)

# A speed is rounded when it is stored, so a quantity `equals` another to within one part in this many.
_TOLERANCE = 1000
# The rules that say how a scenario turned out, and not that it is wrongly written.
_OUTCOME_RULES = ("scenario-failed", "scenario-too-long", "map-too-complex")
# A scenario or a script is checked no further after this many mistakes. Each hint searches every block's name.
MAX_MISTAKES = 10


@dataclass(frozen=True, slots=True)
class Reading:
    """A value that a script gets. `unit` is a quantity's, or None for a flag, a count or a name."""

    value: int | bool | str
    unit: str | None = None

    @property
    def written(self) -> str | int | bool:
        """The value as an author would write it."""
        if self.unit:
            return format_quantity(int(self.value), self.unit)
        return self.value


class ScenarioRun(Protocol):
    """Content that is running under a script."""

    def run_to(self, tick: int) -> None:
        """Let time pass until a tick."""

    def act(self, command: Command) -> None:
        """Carry out a command. Raises a Refusal for a name that the content lacks."""

    def read(self, target: str) -> Reading:
        """Return the value named "BLOCK.VALUE". Raises a Refusal for a name that the content lacks."""

    def timing(self, target: str) -> str:
        """Return a hint about time, for when a value that has been read is not as expected."""


class ScenarioHost(Protocol):
    """Where one document's scenarios run, each from the start."""

    @property
    def actions(self) -> Actions: ...

    def stage(self, ticks: int) -> ScenarioRun:
        """Start a run of this length. Raises a Refusal if that is too much work."""


class _Step(NamedTuple):
    """A command or an expectation, with its place in the order of a run."""

    tick: int
    # An expectation's index. A command has -1, so that at any one tick the commands come first.
    number: int
    what: Command | Expectation


def run_scenario(host: ScenarioHost, scenario: Scenario, path: str) -> Iterator[Finding]:
    """Run one scenario, and yield a finding for each mistake in it and each expectation that fails."""
    if not scenario.expect:
        yield Finding(
            rule="scenario-expects-nothing",
            path=path,
            found=f"The scenario {quoted(scenario.name)} expects nothing, so it shows nothing",
            hint='Add to its "expect" something like {"at": "2s", "get": "door-a.opened", "equals": true}.',
        )
        return
    yield from _until_too_many_mistakes(_run_until(host, scenario, path, MAX_SCRIPT_TICKS))


def mistakes_in(host: ScenarioHost, scenario: Scenario, path: str) -> list[Finding]:
    """Return what keeps a scenario from being judged, such as an unknown name. No time passes, so this is quick."""
    findings = _until_too_many_mistakes(_run_until(host, scenario, path, last_tick=0))
    return [finding for finding in findings if finding.rule not in _OUTCOME_RULES]


def mistakes_in_commands(run: ScenarioRun, commands: Iterable[Command]) -> list[Finding]:
    """Return the first few different mistakes in these commands. It tries them on the run, with no time passing."""
    findings: list[Finding] = []
    for command in commands:
        try:
            if command.acts:
                run.act(command)
            elif command.action == "get":
                run.read(command.arguments[0])
        except Refusal as refusal:
            findings += [finding for finding in refusal.findings if finding not in findings]
        if len(findings) >= MAX_MISTAKES:
            break
    return findings


def _until_too_many_mistakes(findings: Iterator[Finding]) -> Iterator[Finding]:
    """Yield a run's findings, and end the run at the last mistake that is worth reporting."""
    mistake_count = 0
    for finding in findings:
        if finding.rule not in _OUTCOME_RULES:
            mistake_count += 1
        if mistake_count == MAX_MISTAKES:
            note = "The rest of this scenario is not checked, so look there for the same mistakes."
            yield replace(finding, hint=f"{finding.hint} {note}")
            return
        yield finding


def _run_until(host: ScenarioHost, scenario: Scenario, path: str, last_tick: int) -> Iterator[Finding]:
    """Yield the findings of a run whose clock stops at `last_tick`. A mistake in the script ends the run."""
    try:
        commands = parse_script(scenario.commands, host.actions)
        script_end = quit_tick(commands)
        steps = _steps_in_order(commands, scenario)
        last_step = max((step.tick for step in steps), default=0)
        clock_limit = min(last_step, script_end, last_tick)
        run = host.stage(clock_limit)
        for tick, number, step in steps:
            run.run_to(min(tick, clock_limit))
            if isinstance(step, Expectation):
                yield from _check_expectation(run, step, script_end, scenario.name, f"{path}/expect/{number}")
            elif step.acts:
                run.act(step)
            elif step.action == "get":
                run.read(step.arguments[0])
    except Refusal as refusal:
        yield from _pointed_at(refusal, f"{path}/commands")


def _steps_in_order(commands: list[Command], scenario: Scenario) -> list[_Step]:
    steps = [_Step(command.tick, -1, command) for command in commands]
    for number, expectation in enumerate(scenario.expect):
        steps.append(_Step(expectation.tick, number, expectation))
    return sorted(steps, key=lambda step: (step.tick, step.number))


def _pointed_at(refusal: Refusal, path: str) -> Iterator[Finding]:
    """Yield a refusal's findings, each with this path."""
    for finding in refusal.findings:
        yield replace(finding, path=path)


def _check_expectation(
    run: ScenarioRun, expected: Expectation, script_end: int, scenario_name: str, path: str
) -> Iterator[Finding]:
    """Yield a finding if an expectation does not hold now, or cannot be judged."""
    time = format_quantity(expected.tick, "time")
    try:
        if expected.tick > script_end:
            hint = f"Expect it by {format_quantity(script_end, 'time')}, or quit later."
            raise mistake(f"The script has ended by {time}", hint)
        reading = run.read(expected.get)
        if _is_as_expected(reading, expected):
            return
    except Refusal as refusal:
        yield from _pointed_at(refusal, path)
        return
    yield Finding(
        rule="scenario-failed",
        path=path,
        found=f"In {quoted(scenario_name)}, {expected.get} is {quoted(reading.written)} at {time}",
        allowed=f"{expected.comparison} {quoted(expected.value)}",
        hint=f"Mend the document, or the expectation if this value is right. {run.timing(expected.get)}",
    )


def _is_as_expected(reading: Reading, expected: Expectation) -> bool:
    """Compare a reading with an expectation. Raises a Refusal if the two are not of one sort."""
    if isinstance(reading.value, str):
        if expected.comparison != "equals":
            raise mistake(f"{expected.get} is a name", 'Compare it with "equals".')
        return reading.value == expected.value

    wanted = _expected_number(reading, expected)
    if expected.comparison == "above":
        return reading.value > wanted
    if expected.comparison == "below":
        return reading.value < wanted
    if reading.unit:
        return abs(reading.value - wanted) <= abs(wanted) // _TOLERANCE
    return reading.value == wanted


def _expected_number(reading: Reading, expected: Expectation) -> int:
    """Return an expectation's value in the reading's unit."""
    text = str(expected.value)
    if reading.unit:
        return parse_quantity(text, reading.unit)
    number = whole_number(text)
    if number is not None:
        return number
    found = f"{expected.get} cannot be compared with {quoted(text)}"
    if isinstance(reading.value, bool):
        raise mistake(found, "Write true or false.")
    raise mistake(found, "Write a whole number.")
