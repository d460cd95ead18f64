"""Splits a CSV file into cells, and finds which of a table's columns each heading names."""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.hints import choose, listed, quoted
from packs.engine.specs import Param

_SEPARATORS = ",;\t|"
# How far down the headings may be, under a title and notes.
_MAX_ROWS_ABOVE_HEADINGS = 50
_UNIT_IN_HEADING = re.compile(r"[(\[\uff08]([^()\[\]\uff08]*)[)\]\uff09]\Z")
# A column whose heading starts with this is the author's own, and is not read.
_NOTE_MARK = "#"
_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


class Heading(NamedTuple):
    """Where a table's column is in the file, counted from 0, and the unit that its heading gives."""

    position: int
    unit: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Sheet:
    """The cells of a file. Rows are numbered from 1, as a spreadsheet shows them."""

    separator: str
    heading_row: int
    # By the column's name in the table.
    headings: Mapping[str, Heading]
    # The rows under the headings that are not empty, by number.
    rows: Mapping[int, Sequence[str]]


def read_sheet(text: str, columns: Mapping[str, Param]) -> Sheet:
    """Return a file's cells. Raises a Refusal if it is not CSV, or its headings do not fit the columns."""
    separator, heading_row = _find_headings(text, columns)
    all_rows = list(_split(text, separator))
    titles = all_rows[heading_row - 1]
    headings = _match_headings(titles, heading_row, columns)
    rows = {}
    for number, cells in enumerate(all_rows[heading_row:], start=heading_row + 1):
        if cells != titles and any(map(str.strip, cells)):
            _require_headings(cells, number, titles)
            rows[number] = cells
    return Sheet(separator=separator, heading_row=heading_row, headings=headings, rows=rows)


def at_cell(finding: Finding, row: int, index: int | None = None, name: str = "") -> Finding:
    """Return the finding placed at a row, and at a column if `index` is given, as a spreadsheet names them."""
    place = f"Row {row}"
    column = 1
    if index is not None:
        column = index + 1
        place += f", column {_column_letters(index)}"
    if name:
        place += f" ({name})"
    return replace(finding, found=f"{place}: {finding.found}", line=row, column=column, path=None, file=None)


def _column_letters(index: int) -> str:
    before, last = divmod(index, len(_LETTERS))
    if before:
        return _column_letters(before - 1) + _LETTERS[last]
    return _LETTERS[last]


def _split(text: str, separator: str, *, strict: bool = True) -> Iterator[list[str]]:
    """Yield the cells of each row. Raises a Refusal at a row whose quotes are wrong."""
    reader = csv.reader(
        io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True, strict=strict
    )
    number = 1
    try:
        for cells in reader:
            yield cells
            number += 1
    except csv.Error as error:
        hint = "Close the cell's quotes, and write a quote inside it twice. Or save the file as CSV again."
        finding = Finding(rule="broken-csv", found=f"This is not CSV ({error})", hint=hint)
        raise Refusal(at_cell(finding, number)) from None


def _find_headings(text: str, columns: Mapping[str, Param]) -> tuple[str, int]:
    """Return the separator and the number of the row that name the most columns."""
    best = None
    best_count = 0
    for separator in _SEPARATORS:
        first_rows = islice(_split(text, separator, strict=False), _MAX_ROWS_ABOVE_HEADINGS + 1)
        for number, cells in enumerate(first_rows, start=1):
            count = len({_column_named(cell, columns) for cell in cells} - {None})
            if count > best_count:
                best = separator, number
                best_count = count
    if best is None:
        hint = "Put the columns' names in the first row. `studio export csv` writes such a file."
        raise Refusal(
            Finding(rule="csv-columns", found="No row has headings", allowed=listed(columns), hint=hint)
        )
    return best


def _column_named(title: str, columns: Mapping[str, Param]) -> str | None:
    """Return the column that a heading names. Its unit, case, spaces, hyphens and underscores do not count."""
    name = _UNIT_IN_HEADING.sub("", title.strip()).strip()
    if name in columns:
        return name
    simplified = _simplify(name)
    for column in columns:
        if _simplify(column) == simplified:
            return column
    return None


def _simplify(name: str) -> str:
    return re.sub(r"[\s_\ufeff-]", "", name).casefold()


def _match_headings(titles: Sequence[str], row: int, columns: Mapping[str, Param]) -> dict[str, Heading]:
    """Return where each column is. Raises a Refusal for headings that are unknown, repeated or missing."""
    headings: dict[str, Heading] = {}
    findings = []
    for index, title in enumerate(map(str.strip, titles)):
        if not title or title.startswith(_NOTE_MARK):
            continue
        name = _column_named(title, columns)
        if name is None:
            hint = f'{choose(title, columns)} To keep a column of your own, start its heading with "{_NOTE_MARK}".'
            findings.append(
                at_cell(_wrong_columns(f"The table has no column {quoted(title)}", hint), row, index)
            )
        elif name in headings:
            findings.append(
                at_cell(_wrong_columns(f"{name} is there twice", "Delete one of the two."), row, index)
            )
        else:
            unit = _UNIT_IN_HEADING.search(title)
            headings[name] = Heading(index, unit[1].strip().lower() if unit else "")
    for name, column in columns.items():
        if column.required and name not in headings:
            findings.append(
                at_cell(_wrong_columns(f'The column "{name}" is missing', f"Add it. {column.help}"), row)
            )
    if findings:
        raise Refusal(*findings)
    return headings


def _require_headings(cells: Sequence[str], row: int, titles: Sequence[str]) -> None:
    """Raise a Refusal for a value with no heading above it. Often a separator in a cell has shifted the row."""
    for index, cell in enumerate(cells):
        has_heading = index < len(titles) and titles[index].strip()
        if cell.strip() and not has_heading:
            hint = f'Add a heading, such as "{_NOTE_MARK} notes", or quote the cell that holds a separator.'
            raise Refusal(at_cell(_wrong_columns(f"{quoted(cell)} is under no heading", hint), row, index))


def _wrong_columns(found: str, hint: str) -> Finding:
    return Finding(rule="csv-columns", found=found, hint=hint)
