"""Scripts: `TIME:ACTION[:ARGS]` joined by `;`, as in `0.5s:press:switch-a;2s:get:wheel-a.angle;3s:quit`."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from packs.base.findings import Finding, Refusal
from packs.base.hints import choose, listed, meant, quoted
from packs.base.units import TICKS_PER_SECOND, parse_quantity

MAX_SCRIPT_TICKS = 600 * TICKS_PER_SECOND
MAX_COMMANDS = 1000
_WORDS = {"true": 1, "on": 1, "false": 0, "off": 0}
# Each action, with the arguments that it takes.
Actions = Mapping[str, tuple[str, ...]]
# Those that any kind of content has. They change nothing.
_LOOKS_ONLY: Actions = {"get": ("BLOCK.VALUE",), "screenshot": ("FILE",), "quit": ()}


@dataclass(frozen=True, slots=True)
class Command:
    tick: int
    action: str
    arguments: tuple[str, ...]
    text: str

    @property
    def acts(self) -> bool:
        return self.action not in _LOOKS_ONLY


def parse_script(script: str, actions: Actions) -> list[Command]:
    """In order of time. Raises a Refusal with every mistake."""
    texts = [text.strip() for text in script.replace("\n", ";").split(";") if text.strip()]
    if len(texts) > MAX_COMMANDS:
        raise mistake(f"The script has {len(texts):,} commands", "Split it up.", f"at most {MAX_COMMANDS:,}")
    commands: list[Command] = []
    findings: list[Finding] = []
    for text in texts:
        try:
            commands.append(_command(text, {**actions, **_LOOKS_ONLY}))
        except Refusal as refusal:
            findings += refusal.findings
    if findings:
        raise Refusal(*findings)
    return sorted(commands, key=lambda command: command.tick)


def parse_time(text: str) -> int:
    try:
        tick = 0 if text == "0" else parse_quantity(text, "time")
    except Refusal as refusal:
        raise mistake(
            f"{quoted(text)} is not a time", refusal.findings[0].hint, "such as 1.5s, 250ms or 72t"
        ) from None
    if not 0 <= tick <= MAX_SCRIPT_TICKS:
        raise mistake(f"{quoted(text)} is out of range", "Use a time within ten minutes.", "0s to 600s")
    return tick


def whole_number(text: str) -> int | None:
    """True and on are 1, and false and off are 0."""
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else _WORDS.get(text.lower())


def mistake(found: str, hint: str, allowed: str | None = None) -> Refusal:
    return Refusal(Finding(rule="bad-script", found=found, allowed=allowed, hint=hint))


def no_such_value(id: str, name: str, names: Collection[str]) -> Refusal:
    """The hint has every name, since a wrong one is more often a guess than a slip."""
    guess = meant(name, names)
    hint = f"Use one of: {listed(names)}." + (f' The nearest is "{guess}".' if guess else "")
    return mistake(f"{id} has no value {quoted(name)}", hint, listed(names))


def _command(text: str, actions: Actions) -> Command:
    time, action, rest = (part.strip() for part in (*text.split(":", 2), "", "")[:3])
    if not action:
        raise mistake(
            f"{quoted(text)} is not a command", 'Write a time and an action: "3s:quit".', "TIME:ACTION[:ARGS]"
        )
    if action not in actions:
        raise mistake(
            f"{quoted(action)} in {quoted(text)} is not an action", choose(action, actions), listed(actions)
        )
    wanted = actions[action]
    # A file's name may hold a colon.
    arguments = tuple(part.strip() for part in rest.split(":", max(len(wanted) - 1, 0))) if rest else ()
    if len(arguments) != len(wanted) or not all(arguments):
        form = ":".join((time, action, *wanted))
        raise mistake(f"{quoted(text)} has the wrong arguments", f"Write it as {quoted(form)}.")
    return Command(parse_time(time), action, arguments, text)
