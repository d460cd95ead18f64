"""One sentence for a block, a node or a wire."""

import re
from collections.abc import Mapping, Set
from typing import Any

from packs.engine.behaviours import BEHAVIOURS
from packs.engine.specs import Param
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.model.document import Wire
from packs.model.graph import ports_of
from packs.review.behaviour_templates import PHRASES
from packs.review.format_values import fields_in_words, joined, sort_of, value_in_words
from packs.review.unused_slots import idle_slots

_SLOT = re.compile(r"\{(\w+)([!?]?)(?:=(\w*))?\}")


class Speaker:
    def __init__(self, content: Content) -> None:
        document = content.document
        self._parts = {part.id: part for part in (*content.blocks, *content.nodes)}
        self._nodes = {node.id for node in content.nodes}
        self._written = {block.id: block.p for block in (*document.blocks, *document.nodes)}
        self._wired: dict[str, set[str]] = {id: set() for id in self._parts}
        for wire in document.wires:
            self._wired[wire.target.owner].add(wire.target.port)

    def part(self, part: BoundBlock) -> str:
        """What its behaviours do, and then every other parameter that its author set."""
        clauses: list[str] = []
        said = {part.spec.tag}
        idle: set[str] = set()
        for bound in part.behaviours:
            slots = idle_slots(part, bound, self._wired[part.id])
            idle.update(bound.params[slot] for slot in slots if slot in bound.params)
            for phrase in self._phrases(part, bound):
                if any(match[1] in slots for match in _SLOT.finditer(phrase)):
                    continue
                if clause := _clause(phrase, part, bound):
                    clauses.append(clause)
                    said.update(bound.params.get(match[1], "") for match in _SLOT.finditer(phrase))
        if part.gore:
            clauses.append(f"shows only at {joined(part.gore)} gore")
        rest, ignored = (self._values(part, names) for names in (part.p.keys() - said - idle, idle))
        does = f" {joined(dict.fromkeys(clauses))}." if clauses else f": {part.spec.help}"
        return f"{part.id} ({sort_of(part)}){does}" + "".join(
            f" {label}: {values}."
            for label, values in (("Set", rest), ("Set, to no effect", ignored))
            if values
        )

    def _values(self, part: BoundBlock, names: Set[str]) -> str:
        """Those of the named parameters that its author set."""
        return fields_in_words(part.spec.params, {n: part.p[n] for n in self._written[part.id] if n in names})

    def _phrases(self, part: BoundBlock, bound: BoundBehaviour) -> tuple[str, ...]:
        if bound.name == "compare" and bound.ports.get("b") in self._wired[part.id]:
            return ("compares a with b by {is}",)
        if bound.name == "power" and bound.ports.get("on") in self._wired[part.id]:
            return (f"follows the wire to its {bound.ports['on']} input",)
        return PHRASES.get(bound.name, ())

    def wire(self, wire: Wire) -> str:
        if wire.target.owner in self._nodes:
            return f"{wire.source} feeds {wire.target}."
        signal = ports_of(self._parts[wire.source.owner])[wire.source.port].signal
        return {
            "level": f"While {wire.source} is on, so is {wire.target}.",
            "pulse": f"When {wire.source} fires, it triggers {wire.target}.",
            "number": f"The number {wire.source} goes to {wire.target}.",
        }[signal]


def _clause(phrase: str, part: BoundBlock, bound: BoundBehaviour) -> str | None:
    if not all(
        _holds(bound.slots[slot], mark, wanted)
        for slot, mark, wanted in map(re.Match.groups, _SLOT.finditer(phrase))
    ):
        return None

    def fill(match: re.Match[str]) -> str:
        slot, mark, wanted = match.groups()
        return "" if mark == "?" or wanted is not None else _slot_in_words(part, bound, slot)

    return _SLOT.sub(fill, phrase)


def _holds(value: Any, mark: str, wanted: str | None) -> bool:
    if wanted is not None:
        return str(value) == (wanted or "None")
    return value is not None if mark == "!" else bool(value)


def _slot_in_words(part: BoundBlock, bound: BoundBehaviour, slot: str) -> str:
    if slot in bound.params:
        return value_in_words(part.spec.params[bound.params[slot]], bound.slots[slot])
    declared, value = BEHAVIOURS[bound.name].slots[slot], bound.slots[slot]
    # A profile's constant list or record comes with no declaration to read it by.
    if declared.type != "point" and isinstance(value, tuple | Mapping):
        return "the game's own"
    return value_in_words(Param(name=slot, type=declared.type, unit=declared.unit), value)
