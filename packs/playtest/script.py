"""Reads scripts: `TIME:ACTION[:ARGS]` joined by `;`, as in `0.5s:press:switch-a;2s:get:wheel-a.angle;3s:quit`."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from packs.base.findings import Finding, Refusal
from packs.base.hints import choose, guess_intended_name, listed, quoted
from packs.base.units import TICKS_PER_SECOND, parse_quantity

MAX_SCRIPT_TICKS = 600 * TICKS_PER_SECOND
MAX_COMMANDS = 1000
_NUMBER_WORDS = {"true": 1, "on": 1, "false": 0, "off": 0}
# Each action, with the names of the arguments that it takes.
Actions = Mapping[str, tuple[str, ...]]
# The actions that any kind of content has. They change nothing.
_PASSIVE_ACTIONS: Actions = {"get": ("BLOCK.VALUE",), "screenshot": ("FILE",), "quit": ()}


@dataclass(frozen=True, slots=True)
class Command:
    """One step of a script. `text` is the step as it was written."""

    tick: int
    action: str
    arguments: tuple[str, ...]
    text: str

    @property
    def acts(self) -> bool:
        """Whether it changes the content, and does not only look at it."""
        return self.action not in _PASSIVE_ACTIONS


def parse_script(script: str, actions: Actions, max_commands: int = MAX_COMMANDS) -> list[Command]:
    """Return a script's commands in order of time. Raises a Refusal with every mistake."""
    texts = []
    for text in script.replace("\n", ";").split(";"):
        if text.strip():
            texts.append(text.strip())
    if len(texts) > max_commands:
        raise mistake(f"The script has {len(texts):,} commands", "Split it up.", f"at most {max_commands:,}")

    all_actions = {**actions, **_PASSIVE_ACTIONS}
    commands: list[Command] = []
    findings: list[Finding] = []
    for text in texts:
        try:
            commands.append(_parse_command(text, all_actions))
        except Refusal as refusal:
            findings.extend(refusal.findings)
    if findings:
        raise Refusal(*findings)
    return sorted(commands, key=lambda command: command.tick)


def parse_time(text: str) -> int:
    """Return the tick that a time such as "1.5s" names. Raises a Refusal if it is no time, or too late."""
    if text == "0":
        return 0
    try:
        tick = parse_quantity(text, "time")
    except Refusal as refusal:
        hint = refusal.findings[0].hint
        raise mistake(f"{quoted(text)} is not a time", hint, "such as 1.5s, 250ms or 72t") from None
    if not 0 <= tick <= MAX_SCRIPT_TICKS:
        raise mistake(f"{quoted(text)} is out of range", "Use a time within ten minutes.", "0s to 600s")
    return tick


def quit_tick(commands: Iterable[Command]) -> int:
    """Return the tick of a script's first `quit`, or the latest possible tick if it has none."""
    for command in commands:
        if command.action == "quit":
            return command.tick
    return MAX_SCRIPT_TICKS


def commands_by_tick(commands: Iterable[Command], end: int) -> Iterator[tuple[int, list[Command]]]:
    """Yield every tick from 0 to `end`, with the commands that are due at it."""
    due = defaultdict(list)
    for command in commands:
        due[command.tick].append(command)
    for tick in range(end + 1):
        yield tick, due.get(tick, [])


def whole_number(text: str) -> int | None:
    """Return the number that a script's value stands for, or None. True and on are 1, and false and off are 0."""
    if re.fullmatch(r"-?[0-9]{1,9}", text):
        return int(text)
    return _NUMBER_WORDS.get(text.lower())


def mistake(found: str, hint: str, allowed: str | None = None) -> Refusal:
    """Return the refusal to raise for a mistake in a script."""
    return Refusal(Finding(rule="bad-script", found=found, allowed=allowed, hint=hint))


def no_such_value(owner: str, name: str, names: Collection[str]) -> Refusal:
    """Return the refusal for a `get` of a value that a block lacks.

    The hint lists every name, since a wrong one is more often a guess than a typo.
    """
    hint = f"Use one of: {listed(names)}."
    guess = guess_intended_name(name, names)
    if guess:
        hint += f' The nearest is "{guess}".'
    return mistake(f"{owner} has no value {quoted(name)}", hint, listed(names))


def _parse_command(text: str, actions: Actions) -> Command:
    time, _, after_time = text.partition(":")
    action, _, after_action = after_time.partition(":")
    time = time.strip()
    action = action.strip()
    if not action:
        hint = 'Write a time and an action: "3s:quit".'
        raise mistake(f"{quoted(text)} is not a command", hint, "TIME:ACTION[:ARGS]")
    if action not in actions:
        found = f"{quoted(action)} in {quoted(text)} is not an action"
        raise mistake(found, choose(action, actions), listed(actions))

    argument_names = actions[action]
    arguments = _split_arguments(after_action, len(argument_names))
    if len(arguments) != len(argument_names) or "" in arguments:
        right_form = ":".join((time, action, *argument_names))
        raise mistake(f"{quoted(text)} has the wrong arguments", f"Write it as {quoted(right_form)}.")
    return Command(parse_time(time), action, arguments, text)


def _split_arguments(text: str, count: int) -> tuple[str, ...]:
    """Split a command's arguments at its colons. The last keeps any further ones, since a file's name may hold one."""
    if not text.strip():
        return ()
    return tuple(argument.strip() for argument in text.split(":", max(count - 1, 0)))
