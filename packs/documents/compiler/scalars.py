"""Compiles values that have no parts: numbers, truth values, enums, text and colours.

Each `compile` function returns the compiled value, or reports the mistake and returns BROKEN.
"""

import re
from typing import Any

from packs.base import units
from packs.base.findings import Refusal
from packs.base.fixed import to_nearest
from packs.base.hints import quoted
from packs.base.jsonc.source import BROKEN
from packs.documents.compiler.scope import Scope
from packs.engine.param_help import describe, sample_json
from packs.engine.specs import Param, bounds

# Every control character except tab and line feed.
_CONTROL_CHARACTER_PATTERN = r"[\x00-\x08\x0b-\x1f\x7f-\x9f]"
# How many hex digits a colour has: #rgb and #rgba, or #rrggbb and #rrggbbaa.
_SHORT_COLOUR_LENGTHS = (3, 4)
_COLOUR_LENGTHS = (3, 4, 6, 8)


def report_wrong_type(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    """Report that `raw` is not of the parameter's type, with an example of a value that is."""
    return scope.report_wrong_type(path, raw, describe(param), sample_json(param))


def compile_quantity(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    """Compile a number with its unit, such as "1.5m", to a whole number of stored units."""
    if isinstance(raw, str):
        text = raw
    elif isinstance(raw, int | float) and not isinstance(raw, bool):
        text = repr(raw)
    else:
        return report_wrong_type(scope, param, raw, path)
    try:
        value = units.parse_quantity(text, param.unit or "plain")
    except Refusal as refusal:
        return scope.report_refusal(path, refusal)
    return _check_range_and_grid(scope, param, raw, value, path)


def compile_integer(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    """Compile a whole number. It may be written with a point, as 3.0."""
    if not isinstance(raw, int | float) or isinstance(raw, bool):
        return report_wrong_type(scope, param, raw, path)
    try:
        numerator, denominator = units.exact_quantity(repr(raw), "plain")
    except Refusal:
        return report_wrong_type(scope, param, raw, path)
    value, remainder = divmod(numerator, denominator * units.PLAIN_ONE)
    if remainder:
        return report_wrong_type(scope, param, raw, path)
    return _check_range_and_grid(scope, param, raw, value, path)


def compile_bool(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    if isinstance(raw, bool):
        return raw
    return scope.report_wrong_type(path, raw, "true or false, without quotes")


def compile_enum(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    return scope.check_choice(raw, path, param.values)


def compile_text(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    """Compile text to its stored form. Report a control character, or a wrong length."""
    if not isinstance(raw, str):
        return report_wrong_type(scope, param, raw, path)
    text = stored_text(raw)
    if not text.isprintable():
        control = re.search(_CONTROL_CHARACTER_PATTERN, text)
        if control:
            found = f"{quoted(text)} holds the control character U+{ord(control[0]):04X}"
            return scope.report(path, "control-character", found, "Delete that character.")
    if not check_length(scope, param, len(text), "characters", path):
        return BROKEN
    return text


def compile_colour(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    """Compile a hex colour to the form "#rrggbbaa", in lower case. Without an alpha it is opaque."""
    if not isinstance(raw, str):
        return report_wrong_type(scope, param, raw, path)
    digits = raw.lower().removeprefix("#")
    if len(digits) not in _COLOUR_LENGTHS or digits.strip("0123456789abcdef"):
        hint = 'Write red, green and blue in hex, such as "#ff8800".'
        return scope.report(path, "bad-colour", quoted(raw), hint, describe(param))
    if not raw.startswith("#"):
        return scope.report(path, "bad-colour", quoted(raw), f'Write "#{digits}".', describe(param))
    if len(digits) in _SHORT_COLOUR_LENGTHS:
        digits = "".join(digit * 2 for digit in digits)
    return "#" + digits.ljust(8, "f")


def stored_text(text: str) -> str:
    """Return a text as a pack stores it: composed, and with line feeds as its line endings."""
    return composed(text).replace("\r\n", "\n")


def composed(text: str) -> str:
    """Return the text in Unicode's NFC form, so that it has the same bytes whichever system typed it."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def check_length(scope: Scope, param: Param, length: int, noun: str, path: str) -> bool:
    """Report a text or list that is too short or too long. Return whether its length is allowed.

    `noun` is what the length counts, such as "characters".
    """
    shortest, longest = bounds(param)
    if shortest <= length <= longest:
        return True
    found = f"{length} {noun}"
    allowed = f"{shortest} to {longest} {noun}"
    if length < shortest:
        scope.report(path, "too-few", found, f"Give it at least {shortest}.", allowed)
    else:
        scope.report(path, "too-many", found, f"Cut it to {longest} or fewer.", allowed)
    return False


def format_stored_number(param: Param, value: int) -> str:
    """Return a compiled number as an author would write it."""
    if param.type == "integer":
        return str(value)
    return units.format_quantity(value, param.unit or "plain")


def _check_range_and_grid(scope: Scope, param: Param, raw: Any, value: int, path: str) -> Any:
    """Return the number if it is within the parameter's bounds and on its grid. Otherwise report it."""
    low, high = bounds(param)
    if not low <= value <= high:
        if value < low:
            hint = f"Make it at least {format_stored_number(param, low)}."
        else:
            hint = f"Make it at most {format_stored_number(param, high)}."
        allowed = f"from {format_stored_number(param, low)} to {format_stored_number(param, high)}"
        return scope.report(path, "out-of-range", quoted(raw), hint, allowed)
    if param.grid is not None:
        nearest = _round_to_grid(param, value)
        if nearest != value:
            hint = f"The nearest step is {format_stored_number(param, nearest)}."
            return scope.report(path, "off-grid", quoted(raw), hint, f"steps of {param.grid}")
    return value


def _round_to_grid(param: Param, value: int) -> int:
    """Return the step of the parameter's grid that is nearest to the value."""
    if param.type == "integer":
        step: int = param.grid
        return to_nearest(value, step) * step
    # The step stays a fraction: 15deg is not a whole number of stored units, yet three of them are 45deg.
    step_numerator, step_denominator = units.exact_quantity(str(param.grid), param.unit or "plain")
    step_count = to_nearest(value * step_denominator, step_numerator)
    return to_nearest(step_count * step_numerator, step_denominator)
