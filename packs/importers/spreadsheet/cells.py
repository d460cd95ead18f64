"""Converts one cell to the value that a document holds, and back."""

import json
from decimal import Decimal
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.base.jsonc.reader import read_json_strict
from packs.base.units import LARGEST, format_quantity, format_seconds, parse_quantity, usual_suffix
from packs.engine.param_help import describe, sample_json
from packs.engine.specs import Param
from packs.importers.spreadsheet.guarding import guard, unguard
from packs.importers.spreadsheet.numbers import read_number

NUMBER_TYPES = ("quantity", "integer")
# A cell of one of these types holds JSON.
_TYPES_WITH_PARTS = ("point", "list", "record", "union", "keyframes")
# A spreadsheet saves a truth value in its user's language.
_TRUE_WORDS = ("true", "yes", "y", "1", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar")
_FALSE_WORDS = ("false", "no", "n", "0", "falsch", "faux", "falso", "onwaar")
# What a spreadsheet saves in place of a formula that failed.
_FORMULA_ERRORS = ("#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#ERROR!")


def usual_unit(column: Param) -> str:
    """Return the unit that an exported column's heading names, such as "m". It is "" if the column has none."""
    if column.type != "quantity":
        return ""
    return usual_suffix(column.unit or "plain")


def write_cell(column: Param, value: Any) -> str:
    """Return the cell for a valid value, given as a document writes it. A quantity is in its `usual_unit`."""
    if column.type == "integer":
        return str(int(value))
    if column.type == "bool":
        return json.dumps(value)
    if column.type == "quantity":
        unit = column.unit or "plain"
        stored = parse_quantity(str(value), unit)
        text = format_seconds(stored) if unit == "time" else format_quantity(stored, unit)
        return text.removesuffix(usual_unit(column))
    if column.type in _TYPES_WITH_PARTS:
        return guard(json.dumps(value, ensure_ascii=False))
    return guard(value.replace("\r\n", "\n"))


def read_cell(column: Param, cell: str, *, heading_unit: str, decimal_mark: str | None) -> Any:
    """Return a cell's value as a document writes it, for the compiler to check. Raises a Refusal if it has none."""
    if cell.strip() in _FORMULA_ERRORS:
        hint = "Mend the formula in the spreadsheet, and save it again."
        raise Refusal(Finding(rule="wrong-type", found=f"The cell holds the error {cell.strip()}", hint=hint))
    text = unguard(cell)
    if column.type in NUMBER_TYPES:
        return _read_number_cell(column, text, heading_unit, decimal_mark)
    if column.type == "bool":
        if text.casefold() not in _TRUE_WORDS + _FALSE_WORDS:
            raise _wrong_type(column, text, "Write true or false.")
        return text.casefold() in _TRUE_WORDS
    if column.type == "enum" and text not in column.values:
        alike = [value for value in column.values if value.casefold() == text.casefold()]
        if len(alike) == 1:
            return alike[0]
    if column.type in _TYPES_WITH_PARTS:
        try:
            return read_json_strict(text.encode()).root.value
        except Refusal:
            raise _wrong_type(column, text, f"Write it as JSON, such as {sample_json(column)}.") from None
    return text


def _read_number_cell(column: Param, text: str, heading_unit: str, decimal_mark: str | None) -> int | str:
    """Return an integer, or a quantity with the unit that the cell or else its heading gives."""
    parts = read_number(text, decimal_mark)
    if parts is None:
        raise _wrong_type(column, text, "Write a number, with the same decimal mark as the others.")
    number, unit = parts
    if column.type == "integer":
        exact = Decimal(number)
        if unit or abs(exact) > LARGEST or exact != int(exact):
            raise _wrong_type(column, text, "Write a whole number in that range.")
        return int(exact)
    if not (unit or heading_unit) and usual_unit(column):
        hint = f'Write the unit in the cell, or in the heading: "{column.name} ({usual_unit(column)})".'
        raise Refusal(Finding(rule="missing-unit", found=f"{number} has no unit", hint=hint))
    return number + (unit or heading_unit)


def _wrong_type(column: Param, text: str, hint: str) -> Refusal:
    return Refusal(Finding(rule="wrong-type", found=quoted(text), allowed=describe(column), hint=hint))
