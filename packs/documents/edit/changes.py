"""Finds what differs between two sources of a document, in terms of what a transaction can name."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

# A part of a document, as the steps that lead to it:
# ("title",), ("assets", NAME), ("block", ID), ("block", ID, "p", PARAM) or ("wire", "FROM -> TO").
Thing = tuple[str, ...]
# The order of the blocks and nodes.
ORDER: Thing = ("order",)


class Change(NamedTuple):
    """One part of a document that differs. `before` is None if it was added, and `after` if it was removed."""

    thing: Thing
    before: Any
    after: Any

    def to_json(self) -> dict[str, Any]:
        if self.before is None:
            action = "added"
        elif self.after is None:
            action = "removed"
        else:
            action = "changed"
        return {
            "subject": describe_thing(self.thing),
            "action": action,
            "before": self.before,
            "after": self.after,
        }


def changes_between(old: Any, new: Any) -> list[Change]:
    """Return the changes between two documents, given as plain JSON values.

    Comments and layout are not changes. A new order of the blocks that both have is one change.
    """
    old_index = _index_document(old)
    new_index = _index_document(new)
    changes = list(_compare((), old_index, new_index))
    old_blocks = old_index.get("block", {})
    new_blocks = new_index.get("block", {})
    old_order = [block_id for block_id in old_blocks if block_id in new_blocks]
    new_order = [block_id for block_id in new_blocks if block_id in old_blocks]
    if old_order != new_order:
        changes.append(Change(ORDER, old_order, new_order))
    return changes


def overlapping(ours: Iterable[Thing], theirs: Iterable[Thing]) -> list[Thing]:
    """Return those of `theirs` that equal one of `ours`, are inside one, or contain one."""
    our_things = set(ours)
    ours_and_parents: set[Thing] = set()
    for thing in our_things:
        ours_and_parents.add(thing)
        ours_and_parents.update(_parents(thing))
    overlaps = []
    for thing in theirs:
        if thing in ours_and_parents or our_things.intersection(_parents(thing)):
            overlaps.append(thing)
    return overlaps


def describe_thing(thing: Thing) -> str:
    """Return the name by which a message calls a part of a document: "block ladder.y1", "assets.hit"."""
    match thing:
        case ("block", block_id, _, param):
            return f"block {block_id}.{param}"
        case ("block", *steps):
            return "block " + ".".join(steps)
        case ("wire", *_):
            return " ".join(thing)
        case _:
            return ".".join(thing)


def _parents(thing: Thing) -> list[Thing]:
    """Return every part of the document that contains this one."""
    return [thing[:length] for length in range(1, len(thing))]


def _index_document(document: Any) -> dict[str, Any]:
    """Rearrange a document so that its keys are the steps of a `Thing`: blocks by id, and wires by their ends."""
    if not isinstance(document, dict):
        return {}
    logic = document.get("logic")
    if not isinstance(logic, dict):
        logic = {}
    blocks = {}
    for block in _list_or_empty(document.get("blocks")) + _list_or_empty(logic.get("nodes")):
        if isinstance(block, dict):
            blocks[str(block.get("id"))] = {"p": {}, **block}
    wires = {}
    for wire in _list_or_empty(logic.get("wires")):
        name = " -> ".join(map(str, _list_or_empty(wire)))
        wires[name] = wire
    other_keys = {key: value for key, value in document.items() if key not in ("blocks", "logic")}
    return {"assets": {}, "deps": {}, **other_keys, "block": blocks, "wire": wires}


def _compare(parent: Thing, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[Change]:
    """Yield the changes between two versions of the object at `parent`."""
    for key in {**old, **new}:
        thing = (*parent, key)
        before = old.get(key)
        after = new.get(key)
        if _is_compared_by_key(thing) and isinstance(before, dict) and isinstance(after, dict):
            yield from _compare(thing, before, after)
        # In Python, True equals 1.
        elif before != after or isinstance(before, bool) != isinstance(after, bool):
            yield Change(thing, before, after)


def _is_compared_by_key(thing: Thing) -> bool:
    """Return whether each key of this object is a change of its own: a top-level table, a block or its `p`."""
    match thing:
        case (_,) | ("block", _) | ("block", _, "p"):
            return True
        case _:
            return False


def _list_or_empty(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return []
