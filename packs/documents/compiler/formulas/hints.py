"""Holds the hints for what authors write in other languages, but formulas do not have."""

SIGNAL_HINT = (
    'A formula reads a signal only through a counter. Add a logic.counter with "min": 0 and "max": 1, wire the '
    "pulse that turns the signal on (a switch's pressed, or logic.edge's rose) to its up and the one that turns it "
    "off to its down, and write lerp(WHEN_OFF, WHEN_ON, counter(ID))."
)
_CONDITIONS = (
    "There are no comparisons or conditions. step(edge, x) is 1 where x >= edge, and otherwise 0, so "
    "lerp(a, b, step(edge, x)) chooses between a and b."
)
_WAVES = (
    'For a wave, add a block {"id": "wave", "type": "curve", "p": {"repeat": "back-and-forth", "keys": '
    '[{"at": "0s", "value": -1}, {"at": "1s", "value": 1, "ease": "inOut"}]}} and write curve(wave).'
)
_POWERS = "There are no powers or roots. Multiply instead, x * x, or draw the shape as a curve block."
# What to write for the functions of other languages.
FUNCTION_HINTS = {
    **dict.fromkeys(("sin", "cos", "tan", "wave", "pingpong"), f"There is no trigonometry. {_WAVES}"),
    **dict.fromkeys(("mod", "fmod", "fract", "frac"), 'To repeat, read a curve block with "repeat": "loop".'),
    **dict.fromkeys(("pow", "sqrt", "exp", "log"), _POWERS),
    **dict.fromkeys(
        ("floor", "ceil", "round"), "There is no rounding. Add up a step(edge, x) for each stair."
    ),
    **dict.fromkeys(("if", "select"), _CONDITIONS),
    "mix": "Write lerp(a, b, t).",
}
# What to write for symbols that formulas lack. A key holds all the symbols that share its hint.
SYMBOL_HINTS = {
    "<>=!?:&|": _CONDITIONS,
    "^": _POWERS,
    "×·": "Write multiplication as *.",
    "÷": "Write division as /.",
    "−–—": "Write minus as a plain hyphen, -.",
    ",": "Write decimals with a point, 1.5, and use commas only between an operation's arguments.",
}
