"""How a script writes buttons: `none`, or names joined by `+`, as in `right+jump`."""

from packs.base.hints import choose, listed, quoted
from packs.playtest.script import Command, mistake
from packs.runtime.fighters.buttons import BY_NAME, NONE

_NO_BUTTONS = "none"


def parse_buttons(text: str) -> int:
    """Return the buttons that an `input` command names. Raises a Refusal for an unknown one."""
    if text == _NO_BUTTONS:
        return NONE
    buttons = NONE
    for name in text.split("+"):
        name = name.strip()
        if name not in BY_NAME:
            allowed = f"{_NO_BUTTONS}, or any of {listed(BY_NAME)} joined by +"
            raise mistake(f"{quoted(name)} in {quoted(text)} is no button", choose(name, BY_NAME), allowed)
        buttons |= BY_NAME[name]
    return buttons


def format_buttons(buttons: int) -> str:
    names = [name for name, button in BY_NAME.items() if buttons & button]
    return "+".join(names) or _NO_BUTTONS


def input_command(tick: int, spawn: int, buttons: int) -> Command:
    """Return the command that has a spawn's fighter hold these buttons from a tick on."""
    arguments = str(spawn), format_buttons(buttons)
    return Command(tick, "input", arguments, f"{tick}t:input:{spawn}:{arguments[1]}")
