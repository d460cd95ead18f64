"""What differs between two sources of a document, in the things that a transaction can name."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

# ("title",), ("assets", NAME), ("block", ID), ("block", ID, "p", PARAM) or ("wire", "FROM -> TO").
Thing = tuple[str, ...]


class Change(NamedTuple):
    """`before` is None for what was added, and `after` for what was removed."""

    thing: Thing
    before: Any
    after: Any

    def to_json(self) -> dict[str, Any]:
        action = "added" if self.before is None else "removed" if self.after is None else "changed"
        return {
            "subject": describe_thing(self.thing),
            "action": action,
            "before": self.before,
            "after": self.after,
        }


def changes_between(old: Any, new: Any) -> list[Change]:
    """Of two documents as plain JSON values. Comments, layout and the order of blocks are not changes."""
    return list(_differences((), _by_thing(old), _by_thing(new)))


def overlapping(ours: Iterable[Thing], theirs: Iterable[Thing]) -> list[Thing]:
    """Those of theirs that are one of ours, or are a part of one, or have one as a part."""
    mine = set(ours)
    wholes = {thing[:length] for thing in mine for length in range(1, len(thing) + 1)}
    return [
        each for each in theirs if each in wholes or any(each[:length] in mine for length in range(len(each)))
    ]


def describe_thing(thing: Thing) -> str:
    if thing[0] == "block":
        return "block " + ".".join(thing[1:2] + thing[3:] if len(thing) == 4 else thing[1:])
    return " ".join(thing) if thing[0] == "wire" else ".".join(thing)


def _by_thing(document: Any) -> dict[str, Any]:
    if not isinstance(document, dict):
        return {}
    logic = document["logic"] if isinstance(document.get("logic"), dict) else {}
    blocks = [*_list(document.get("blocks")), *_list(logic.get("nodes"))]
    return {
        "assets": {},
        "deps": {},
        **{key: value for key, value in document.items() if key not in ("blocks", "logic")},
        "block": {str(each.get("id")): {"p": {}, **each} for each in blocks if isinstance(each, dict)},
        "wire": {" -> ".join(map(str, _list(each))): each for each in _list(logic.get("wires"))},
    }


def _differences(thing: Thing, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Change]:
    for key in {**old, **new}:
        inner, before, after = (*thing, key), old.get(key), new.get(key)
        has_parts = len(inner) == 1 or (inner[0] == "block" and inner[2:] in ((), ("p",)))
        if has_parts and isinstance(before, dict) and isinstance(after, dict):
            yield from _differences(inner, before, after)
        elif before != after or isinstance(before, bool) != isinstance(after, bool):
            yield Change(inner, before, after)


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
