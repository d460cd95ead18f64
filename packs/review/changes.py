"""Defines one change between two packs, and finds the changes inside a block's parameters."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from packs.engine.specs import Effect, Param
from packs.model.formula import Formula
from packs.review.exact_text import name_changed_characters, quote
from packs.review.format_values import ALL_ITEMS, value_in_words

Area = Literal["document", "block", "logic", "asset", "pin"]
Action = Literal["added", "removed", "changed", "renamed"]


@dataclass(frozen=True, slots=True)
class Change:
    """One difference between two packs, with a sentence that describes it."""

    area: Area
    action: Action
    # An id, a wire, or a parameter such as "ladder.y1" or "spawns.points[2]".
    subject: str
    sentence: str
    affects_play: bool = False
    before: str | None = None
    after: str | None = None
    # For a pin that moved: the changes between the two packs that it has pinned.
    inside: tuple["Change", ...] = ()

    @property
    def is_of_list_item(self) -> bool:
        """Whether a list gained or lost an item. Only the subject says where in the list."""
        return self.action in ("added", "removed") and self.subject.endswith("]")


def value_change(area: Area, subject: str, before: str, after: str, *, affects_play: bool = False) -> Change:
    """Return the change of one value to another, both given in words."""
    return Change(
        area, "changed", subject, f"{subject}: {before} is now {after}.", affects_play, before, after
    )


def text_change(area: Area, subject: str, old: str, new: str, *, affects_play: bool = False) -> Change:
    """Return the change of one text to another. It names the characters that changed, if they may look alike."""
    change = value_change(area, subject, quote(old), quote(new), affects_play=affects_play)
    sentence = f"{change.sentence} {name_changed_characters(old, new)}"
    return replace(change, sentence=sentence.strip())


def compare_fields(
    area: Area,
    subject: str,
    params: Mapping[str, Param],
    old: Mapping[str, Any],
    new: Mapping[str, Any],
    effect: Effect,
) -> Iterator[Change]:
    """Yield the changes between two versions of a block's parameters, or of a record's fields."""
    for name, param in params.items():
        # A parameter that only the newer profile has is taken to be at its default on the older side.
        if name in old and name in new:
            field_subject = f"{subject}.{name}"
            yield from _compare_values(
                area, field_subject, param, old[name], new[name], param.effect or effect
            )


def _compare_values(
    area: Area, subject: str, param: Param, old: Any, new: Any, effect: Effect
) -> Iterator[Change]:
    """Yield the changes between two versions of a value, going into records and lists where both have them."""
    if old == new:
        return
    are_objects = isinstance(old, Mapping) and isinstance(new, Mapping)
    if are_objects and param.fields_of(old) is param.fields_of(new):
        yield from compare_fields(area, subject, param.fields_of(new), old, new, effect)
    elif param.of and isinstance(old, tuple) and isinstance(new, tuple):
        yield from _compare_lists(area, subject, param, old, new, effect)
    elif param.type == "text" and isinstance(old, str) and isinstance(new, str):
        yield text_change(area, subject, old, new, affects_play=effect == "sim")
    else:
        before = value_in_words(param, old, max_items=ALL_ITEMS)
        after = value_in_words(param, new, max_items=ALL_ITEMS)
        if before == after:
            before += f" (stored as {_as_stored(old)})"
            after += f" (stored as {_as_stored(new)})"
        # A material is declared as a look, but a fighter slides on ice.
        changes_grip = param.name == "material" and "ice" in (old, new)
        yield value_change(area, subject, before, after, affects_play=effect == "sim" or changes_grip)


def _as_stored(value: Any) -> str:
    """Return a value with what its words leave out, such as a formula's bounds or a reference's `builtin:`."""
    if isinstance(value, Formula):
        return json.dumps(value.to_json())
    return str(value)


def _compare_lists(
    area: Area, subject: str, param: Param, old: Sequence[Any], new: Sequence[Any], effect: Effect
) -> Iterator[Change]:
    """Yield the items that changed, came or went between two versions of a list or a track of keyframes."""
    assert param.of is not None
    item_param = param.of
    if param.type != "list":
        # A keyframe is a record of the fields that its track declares.
        item_param = Param(name=param.name, type="record", fields=param.fields)
    # If the length changed, the items that both lists end with have only moved along.
    if len(old) != len(new):
        while old and new and old[-1] == new[-1]:
            old = old[:-1]
            new = new[:-1]

    affects_play = effect == "sim"
    for index in range(max(len(old), len(new))):
        item = f"{subject}[{index}]"
        if index >= len(old):
            words = value_in_words(item_param, new[index], max_items=ALL_ITEMS)
            yield Change(area, "added", item, f"{subject} gains {words}.", affects_play, after=words)
        elif index >= len(new):
            words = value_in_words(item_param, old[index], max_items=ALL_ITEMS)
            yield Change(area, "removed", item, f"{subject} loses {words}.", affects_play, before=words)
        else:
            yield from _compare_values(area, item, item_param, old[index], new[index], effect)
