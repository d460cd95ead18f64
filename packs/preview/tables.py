"""Draws a data document: the top left corner of its first table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from packs.base.hints import counted
from packs.base.units import format_quantity
from packs.engine.specs import Param
from packs.engine.tables import ROWS, columns_of
from packs.model.content import BoundBlock, Content
from packs.model.tables import tables_of
from packs.model.texts import shown_texts
from packs.preview.languages import with_translation
from packs.preview.reel import Options, Reel
from packs.preview.scene import Camera, Scene, Shape, Text, box
from packs.runtime.languages import Phrasebook

_MAX_ROWS = 12
_MAX_COLUMNS = 7
_MAX_CELL_CHARACTERS = 14
_MAX_HEADING_CHARACTERS = 80
# The picture is measured in rows.
_WIDTH = 28
_HEIGHT = _MAX_ROWS + 3
_TEXT_SIZE = 0.48
_PADDING = 0.2
_PAPER = "#f7f5f0"
_STRIPE = "#e9e5db"
_INK = "#22252b"


def table_reel(content: Content, options: Options) -> Reel:
    """Return a reel whose one scene shows the first table."""
    heading = content.item
    shapes: list[Shape] = []
    tables = tables_of(content)
    if tables:
        table = tables[0]
        heading = f"{table.id}: {counted(len(table.p[ROWS]), 'row')}"
        shapes.extend(_grid(content, table, options.language))
    if len(tables) > 1:
        heading += f", and {counted(len(tables) - 1, 'more table')}"
    shapes.append(Text(_cut(heading, _MAX_HEADING_CHARACTERS), (_PADDING, 0.8), 0.8, _INK, align="left"))
    camera = Camera.fitting(-0.5, 2 - _HEIGHT - 0.5, _WIDTH + 0.5, 2, aspect=options.aspect)
    scene = Scene(camera=camera, background=_PAPER, shapes=tuple(shapes))
    return Reel(length=1, poster=0, scene=lambda _tick: scene)


def _grid(content: Content, table: BoundBlock, language: str | None) -> Iterator[Shape]:
    """Yield the header and the first rows, from y = 0 downwards."""
    columns = list(columns_of(table.spec).values())[:_MAX_COLUMNS]
    rows = table.p[ROWS][:_MAX_ROWS]
    phrasebook = Phrasebook(content)
    translatable_paths = {shown.path for shown in shown_texts(content, "medium")}
    yield box(0, -1, _WIDTH, 0, _INK)
    for number in range(2, len(rows) + 1, 2):
        yield box(0, -number - 1, _WIDTH, -number, _STRIPE)
    for index, column in enumerate(columns):
        x = index * _WIDTH / len(columns) + _PADDING
        yield Text(_cut(column.name, _MAX_CELL_CHARACTERS), (x, -0.5), _TEXT_SIZE, _PAPER, align="left")
        for number, row in enumerate(rows, start=1):
            text = _cell_text(column, row[column.name])
            cell = Text(text, (x, -number - 0.5), _TEXT_SIZE, _INK, align="left")
            if f"{table.path}/p/{ROWS}/{number - 1}/{column.name}" in translatable_paths:
                cell = with_translation(cell, content, phrasebook.translate(text, language))
            if cell.text:
                yield replace(cell, text=_cut(cell.text, _MAX_CELL_CHARACTERS))


def _cell_text(column: Param, value: Any) -> str:
    """Return a stored value as an author would read it. A list or a record is only counted."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | str):
        return counted(len(value), "value")
    if column.type == "quantity":
        return format_quantity(int(value), column.unit or "plain")
    if column.type == "reference":
        return str(value).removeprefix("builtin:")
    return str(value)


def _cut(text: str, length: int) -> str:
    """Return the text on one line, cut short with dots if it is longer than `length`."""
    line = " ".join(text.split())
    if len(line) <= length:
        return line
    return line[: length - 2] + ".."
