"""Values with no parts: numbers, truth values, enums, text and colours."""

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


def wrong_type(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    return scope.wrong_type(path, raw, describe(param), sample_json(param))


def quantity(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    if not isinstance(raw, str | int | float) or isinstance(raw, bool):
        return wrong_type(scope, param, raw, path)
    try:
        value = units.parse_quantity(raw if isinstance(raw, str) else repr(raw), param.unit or "plain")
    except Refusal as refusal:
        return scope.refused(path, refusal)
    return _in_bounds(scope, param, raw, value, path)


def integer(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    if not isinstance(raw, int | float) or isinstance(raw, bool):
        return wrong_type(scope, param, raw, path)
    try:
        numerator, denominator = units.exact_quantity(repr(raw), "plain")
    except Refusal:
        return wrong_type(scope, param, raw, path)
    value, fraction = divmod(numerator, denominator * units.PLAIN_ONE)
    return wrong_type(scope, param, raw, path) if fraction else _in_bounds(scope, param, raw, value, path)


def boolean(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    return raw if isinstance(raw, bool) else scope.wrong_type(path, raw, "true or false, without quotes")


def enum(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    return scope.one_of(raw, path, param.values)


def text(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    if not isinstance(raw, str):
        return wrong_type(scope, param, raw, path)
    value = composed(raw).replace("\r\n", "\n")
    if not value.isprintable() and (control := re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", value)):
        found = f"{quoted(value)} holds the control character U+{ord(control[0]):04X}"
        return scope.report(path, "control-character", found, "Delete that character.")
    return value if has_allowed_length(scope, param, len(value), "characters", path) else BROKEN


def colour(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    if not isinstance(raw, str):
        return wrong_type(scope, param, raw, path)
    digits = raw.lower().removeprefix("#")
    is_hex = len(digits) in (3, 4, 6, 8) and not digits.strip("0123456789abcdef")
    if not (is_hex and raw.startswith("#")):
        hint = f'Write "#{digits}".' if is_hex else 'Write red, green and blue in hex, such as "#ff8800".'
        return scope.report(path, "bad-colour", quoted(raw), hint, describe(param))
    return "#" + (digits if len(digits) > 4 else "".join(digit * 2 for digit in digits)).ljust(8, "f")


def composed(text: str) -> str:
    """NFC, so that the same text has the same bytes whichever system typed it."""
    if text.isascii():
        return text
    import unicodedata

    return unicodedata.normalize("NFC", text)


def has_allowed_length(scope: Scope, param: Param, length: int, noun: str, path: str) -> bool:
    fewest, most = bounds(param)
    if length < fewest:
        hint = f"Give it at least {fewest}."
        scope.report(path, "too-few", f"{length} {noun}", hint, f"{fewest} to {most} {noun}")
    elif length > most:
        hint = f"Cut it to {most} or fewer."
        scope.report(path, "too-many", f"{length} {noun}", hint, f"{fewest} to {most} {noun}")
    return fewest <= length <= most


def written(param: Param, value: int) -> str:
    """A compiled number as an author would write it."""
    return str(value) if param.type == "integer" else units.format_quantity(value, param.unit or "plain")


def _in_bounds(scope: Scope, param: Param, raw: Any, value: int, path: str) -> Any:
    low, high = bounds(param)
    if not low <= value <= high:
        span = f"from {written(param, low)} to {written(param, high)}"
        side = f"at least {written(param, low)}" if value < low else f"at most {written(param, high)}"
        return scope.report(path, "out-of-range", quoted(raw), f"Make it {side}.", span)
    if param.grid is not None and (nearest := _on_grid(param, value)) != value:
        hint = f"The nearest step is {written(param, nearest)}."
        return scope.report(path, "off-grid", quoted(raw), hint, f"steps of {param.grid}")
    return value


def _on_grid(param: Param, value: int) -> int:
    # The step stays a fraction: 15deg is not a whole number of stored units, yet three of them are 45deg.
    step, parts = (
        (param.grid, 1)
        if param.type == "integer"
        else units.exact_quantity(str(param.grid), param.unit or "plain")
    )
    return to_nearest(to_nearest(value * parts, step) * step, parts)
