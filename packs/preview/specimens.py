"""Draws the translations of one language in their fonts, since one still of a pack cannot show them all."""

import math
from dataclasses import replace

from packs.base.hints import counted
from packs.base.language_tags import parse_tag
from packs.model.content import Content
from packs.preview.languages import font_file
from packs.preview.lettering import text_size
from packs.preview.scene import Camera, Scene, Shape, Text
from packs.runtime.languages import texts_with_translations

# The picture is measured in rows. With many texts it has more of them, and then more columns.
_MIN_ROWS = 6
_MAX_ROWS = 16
_MAX_COLUMNS = 3
_TEXT_SIZE = 0.6
_PAPER = "#f7f5f0"
_INK = "#22252b"


def specimen_scene(content: Content, language: str, aspect: float) -> Scene:
    """Return a page with a line for each of the first translations in a language."""
    texts = _translated_texts(content, language)
    max_texts = _MAX_ROWS * _MAX_COLUMNS
    if len(texts) > max_texts:
        more = f"and {counted(len(texts) - max_texts + 1, 'more text')}"
        texts = [*texts[: max_texts - 1], Text(more, (0, 0), _TEXT_SIZE, _INK)]
    columns = max(1, math.ceil(len(texts) / _MAX_ROWS))
    rows = math.ceil(len(texts) / columns)
    height = max(_MIN_ROWS, rows) + 1
    column_width = height * aspect / columns

    shapes: list[Shape] = []
    for index, text in enumerate(texts):
        column, row = divmod(index, rows)
        at = (column - (columns - 1) / 2) * column_width, (rows - 1) / 2 - row
        width_in_ems, _ = text_size(text.text, 1, text.font)
        shapes.append(replace(text, at=at, size=min(_TEXT_SIZE, 0.95 * column_width / width_in_ems)))
    return Scene(camera=Camera((0, 0), height), background=_PAPER, shapes=tuple(shapes))


def _translated_texts(content: Content, language: str) -> list[Text]:
    """Return each translation that players see in a language, once, on one line."""
    texts = []
    for shown, translations in texts_with_translations(content).items():
        for translation in translations:
            if parse_tag(translation.language) == parse_tag(language):
                font = font_file(content, translation.font or shown.font)
                line = translation.text.replace("\n", " ")
                texts.append(Text(line, (0, 0), _TEXT_SIZE, _INK, font=font, language=language))
    return list(dict.fromkeys(texts))
