"""Converts a table's rows to CSV, and a sheet to rows."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.reader import MAX_FINDINGS
from packs.engine.specs import Param
from packs.importers.spreadsheet.cells import NUMBER_TYPES, read_cell, usual_unit, write_cell
from packs.importers.spreadsheet.numbers import find_decimal_mark
from packs.importers.spreadsheet.sheet import Sheet, at_cell


class ReadRows(NamedTuple):
    """Rows as a document writes them, by their numbers in the file. A cell that has a finding is left out."""

    by_number: dict[int, dict[str, Any]]
    findings: list[Finding]


def write_csv(columns: Mapping[str, Param], rows: Sequence[Mapping[str, Any]]) -> bytes:
    """Return a CSV file of rows, given as a document writes them. Its byte order mark tells Excel that it is UTF-8."""
    titles = []
    for name, column in columns.items():
        unit = usual_unit(column)
        titles.append(f"{name} ({unit})" if unit else name)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(titles)
    for row in rows:
        writer.writerow(write_cell(columns[name], row[name]) if name in row else "" for name in columns)
    return text.getvalue().encode("utf-8-sig")


def read_rows(sheet: Sheet, columns: Mapping[str, Param], decimal_mark: str | None) -> ReadRows:
    """Convert each cell that is not empty. With no `decimal_mark`, the file's numbers decide it."""
    decimal_mark = decimal_mark or find_decimal_mark(_number_cells(sheet, columns), sheet.separator)
    read = ReadRows({}, [])
    for number, cells in sheet.rows.items():
        row = {}
        finding_count = len(read.findings)
        for name, column in columns.items():
            cell = _cell_under(name, cells, sheet)
            if not cell.strip():
                continue
            heading = sheet.headings[name]
            try:
                row[name] = read_cell(column, cell, heading_unit=heading.unit, decimal_mark=decimal_mark)
            except Refusal as refusal:
                read.findings.append(at_cell(refusal.findings[0], number, heading.position, name))
        if len(read.findings) >= MAX_FINDINGS:
            raise Refusal(*read.findings)
        # A row that holds only the author's notes is no row of the table.
        if row or len(read.findings) > finding_count:
            read.by_number[number] = row
    return read


def _cell_under(name: str, cells: Sequence[str], sheet: Sheet) -> str:
    """Return a row's cell in a column, or "" if the file or the row does not have that column."""
    heading = sheet.headings.get(name)
    if heading is None or heading.position >= len(cells):
        return ""
    return cells[heading.position]


def _number_cells(sheet: Sheet, columns: Mapping[str, Param]) -> list[str]:
    number_cells: list[str] = []
    for name, column in columns.items():
        if column.type in NUMBER_TYPES:
            number_cells.extend(_cell_under(name, cells, sheet) for cells in sheet.rows.values())
    return number_cells
