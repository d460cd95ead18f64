"""Finds the texts of a pack that players read, and that can therefore be translated."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from packs.base.findings import pointer
from packs.engine.specs import GoreLevel, Param
from packs.engine.tables import ROWS, is_table, key_column
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.model.document import ByGore

TITLE_PATH = "/title"
MAX_TITLE_CHARACTERS = 200
# The behaviours whose slot `text` players read.
_SHOWING_BEHAVIOURS = ("lettering", "words", "sign", "occasion")


class ShownText(NamedTuple):
    """A text that a player may read, as it is written."""

    text: str
    # The JSON Pointer to where it is written.
    path: str
    # A name for that place, which stays when the text changes: "title", a block's id, or "weapons.rifle.name".
    place: str
    # The name of a font asset, or None for the game's own font.
    font: str | None = None
    max_characters: int | None = None


def at_gore(value: Any, gore: GoreLevel) -> Any:
    """Return a value as it is at one gore level. It does not look inside lists and records."""
    if isinstance(value, ByGore):
        return value.levels[gore]
    return value


def shows_text(behaviour: BoundBehaviour) -> bool:
    """Return whether players read the behaviour's slot `text`."""
    return behaviour.name in _SHOWING_BEHAVIOURS


def shown_texts(content: Content, gore: GoreLevel) -> list[ShownText]:
    """Return the title, and each text that the blocks show at one gore level."""
    texts = [ShownText(content.document.title, TITLE_PATH, "title", max_characters=MAX_TITLE_CHARACTERS)]
    for block in content.blocks:
        if not block.is_for(gore):
            continue
        if is_table(block.spec):
            texts += _texts_in_cells(block, gore)
        else:
            texts += _texts_of_behaviours(block, gore)
            texts += _texts_for_the_game(block, gore)
    return [text for text in dict.fromkeys(texts) if text.text.strip()]


def _texts_of_behaviours(block: BoundBlock, gore: GoreLevel) -> Iterator[ShownText]:
    """Yield the texts that Packhouse knows how to draw."""
    for behaviour in filter(shows_text, block.behaviours):
        text = at_gore(behaviour.slots["text"], gore) or ""
        font = at_gore(behaviour.slots.get("font"), gore)
        name = behaviour.params.get("text")
        if name is None:
            yield ShownText(text, block.path, block.id, font)
        else:
            path = block.path + pointer("p", name)
            yield ShownText(text, path, block.id, font, _max_characters(block.spec.params[name]))


def _texts_for_the_game(block: BoundBlock, gore: GoreLevel) -> Iterator[ShownText]:
    """Yield the `look` texts that feed no behaviour. The game's own code shows those."""
    bound_names: set[str] = set()
    for behaviour in block.behaviours:
        bound_names.update(behaviour.params.values())
    for name, param in block.spec.params.items():
        if name not in bound_names:
            path = block.path + pointer("p", name)
            yield from _look_texts(param, block.p[name], block.spec.effect, path, f"{block.id}.{name}", gore)


def _texts_in_cells(table: BoundBlock, gore: GoreLevel) -> Iterator[ShownText]:
    """Yield the texts in a table's `look` columns. A row's key is never translated."""
    rows = table.spec.params[ROWS]
    assert rows.of is not None
    effect = rows.of.effect or rows.effect or table.spec.effect
    key = key_column(table.spec)
    for index, row in enumerate(table.p[ROWS]):
        for name, column in rows.of.fields.items():
            if name != key:
                path = f"{table.path}/p/{ROWS}/{index}/{name}"
                yield from _look_texts(column, row[name], effect, path, f"{table.id}.{row[key]}.{name}", gore)


def _look_texts(
    param: Param, value: Any, effect: str, path: str, place: str, gore: GoreLevel
) -> Iterator[ShownText]:
    """Yield each text in a value, at any depth, that does not change play."""
    value = at_gore(value, gore)
    effect = param.effect or effect
    if value is None:
        return
    if param.type == "text" and effect == "look":
        yield ShownText(value, path, place, max_characters=_max_characters(param))
    elif param.type == "list" and param.of is not None:
        for index, item in enumerate(value):
            yield from _look_texts(param.of, item, effect, f"{path}/{index}", f"{place}.{index}", gore)
    elif param.type == "keyframes":
        for index, key in enumerate(value):
            key_path = f"{path}/{index}/value"
            yield from _look_texts(
                param.fields["value"], key["value"], effect, key_path, f"{place}.{index}", gore
            )
    elif param.type in ("record", "union"):
        for name, field in param.fields_of(value).items():
            yield from _look_texts(field, value[name], effect, f"{path}/{name}", f"{place}.{name}", gore)


def _max_characters(param: Param) -> int | None:
    if param.max is None:
        return None
    return int(param.max)
