"""Describes a block, a node or a wire in a sentence."""

import re
from collections.abc import Mapping, Set

from packs.analysis.content_facts import (
    written_params,
)
from packs.base.hints import counted
from packs.engine.behaviours import BEHAVIOURS
from packs.engine.specs import Param
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.model.document import Wire
from packs.model.graph import ports_of
from packs.model.tile_rows import read_rows
from packs.review.behaviour_templates import CLAUSE_TEMPLATES
from packs.review.format_values import (
    ALL_ITEMS,
    DEFAULT_MAX_ITEMS,
    fields_in_words,
    join_words,
    type_and_mode,
    value_in_words,
)
from packs.review.unused_slots import find_unused_slots

# A placeholder in a template. `behaviour_templates` explains each form.
_PLACEHOLDER = re.compile(r"\{(?P<slot>\w+)(?P<mark>[!?]?)(?:=(?P<expected>\w*))?\}")


class Describer:
    """Describes the blocks, nodes and wires of one pack.

    With `in_full`, a sentence holds every value that the author set. Without it, long lists are cut short, and
    cues and transitions are left to the caller.
    """

    def __init__(self, content: Content, *, in_full: bool = False) -> None:
        self._in_full = in_full
        self.max_items = DEFAULT_MAX_ITEMS
        if in_full:
            self.max_items = ALL_ITEMS
        self._blocks_by_id = {block.id: block for block in (*content.blocks, *content.nodes)}
        self._node_ids = {node.id for node in content.nodes}
        # By id: the parameters that the author set, and the ports that a wire goes to.
        self._authored_params = written_params(content)
        self._wired_inputs: dict[str, set[str]] = {block_id: set() for block_id in self._blocks_by_id}
        for wire in content.document.wires:
            self._wired_inputs[wire.target.owner].add(wire.target.port)

    def describe_block(self, block: BoundBlock) -> str:
        """Say what the behaviours of a block or node do, and then list the other parameters that are set."""
        clauses = []
        mentioned_params = {block.spec.tag}
        unused_params: set[str] = set()
        for behaviour in block.behaviours:
            unused: set[str] = set()
            for slot_names, _ in find_unused_slots(block, behaviour, self._wired_inputs[block.id]):
                unused.update(slot_names)
            unused_params.update(_params_behind(behaviour, unused))
            for template in self._templates_for(block, behaviour):
                slots = {placeholder["slot"] for placeholder in _PLACEHOLDER.finditer(template)}
                if slots.isdisjoint(unused) and _template_applies(template, behaviour):
                    clauses.append(_fill_template(template, block, behaviour, self.max_items))
                    if self._in_full:
                        slots -= _slots_only_tested(template, behaviour)
                    mentioned_params.update(_params_behind(behaviour, slots))
        tiling = block.behaviour("tiling")
        if tiling and not self._in_full and isinstance(tiling.slots["rows"], tuple):
            clauses.append(_count_tiles(tiling.slots["rows"]))
            mentioned_params.update(_params_behind(tiling, {"rows"}))
        if block.gore:
            clauses.append(f"shows only at {join_words(block.gore)} gore")

        text = f"{block.id} ({type_and_mode(block)})"
        if clauses:
            distinct_clauses = dict.fromkeys(clauses)
            text += f" {join_words(distinct_clauses)}."
        else:
            text += f": {block.spec.help}"
        other_values = self._authored_values(block, block.p.keys() - mentioned_params - unused_params)
        if other_values:
            text += f" Set: {other_values}."
        unused_values = self._authored_values(block, unused_params)
        if unused_values:
            text += f" Set, to no effect: {unused_values}."
        return text

    def describe_wire(self, wire: Wire) -> str:
        """Say what a wire does, in words that suit its signal."""
        if wire.target.owner in self._node_ids:
            return f"{wire.source} feeds {wire.target}."
        source_ports = ports_of(self._blocks_by_id[wire.source.owner])
        match source_ports[wire.source.port].signal:
            case "level":
                return f"While {wire.source} is on, so is {wire.target}."
            case "pulse":
                return f"When {wire.source} fires, it triggers {wire.target}."
            case "number":
                return f"The number {wire.source} goes to {wire.target}."

    def _authored_values(self, block: BoundBlock, names: Set[str]) -> str:
        """Return, in words, those of the named parameters that the author set."""
        values = {name: block.p[name] for name in self._authored_params[block.id] if name in names}
        return fields_in_words(block.spec.params, values, max_items=self.max_items)

    def _templates_for(self, block: BoundBlock, behaviour: BoundBehaviour) -> tuple[str, ...]:
        """Return a behaviour's templates. Two behaviours are described differently when they are wired."""
        wired_inputs = self._wired_inputs[block.id]
        if behaviour.name == "compare" and behaviour.ports.get("b") in wired_inputs:
            return ("compares a with b by {is}",)
        if behaviour.name == "power" and behaviour.ports.get("on") in wired_inputs:
            return (f"follows the wire to its {behaviour.ports['on']} input",)
        return CLAUSE_TEMPLATES.get(behaviour.name, ())


def _count_tiles(rows: tuple[str, ...]) -> str:
    """Return the clause that stands for a tile layer's rows, which are too long to read."""
    tiles = sum(len(cells) - cells.count(None) for cells in read_rows(rows))
    return f"has {counted(tiles, 'tile')} in {counted(len(rows), 'row')}"


def _params_behind(behaviour: BoundBehaviour, slots: Set[str]) -> set[str]:
    """Return the block's parameters that fill these slots. A slot with a constant value has none."""
    return {param for slot, param in behaviour.params.items() if slot in slots}


def _template_applies(template: str, behaviour: BoundBehaviour) -> bool:
    """Return whether every placeholder in the template passes its test."""
    for placeholder in _PLACEHOLDER.finditer(template):
        value = behaviour.slots[placeholder["slot"]]
        if placeholder["expected"] is not None:
            passes = str(value) == (placeholder["expected"] or "None")
        elif placeholder["mark"] == "!":
            passes = value is not None
        else:
            passes = bool(value)
        if not passes:
            return False
    return True


def _slots_only_tested(template: str, behaviour: BoundBehaviour) -> set[str]:
    """Return the slots whose values the template's words do not give away: it only tests that they are set."""
    slots = set()
    for placeholder in _PLACEHOLDER.finditer(template):
        is_flag = isinstance(behaviour.slots[placeholder["slot"]], bool)
        if placeholder["mark"] == "?" and not is_flag:
            slots.add(placeholder["slot"])
    return slots


def _fill_template(template: str, block: BoundBlock, behaviour: BoundBehaviour, max_items: int) -> str:
    """Replace each placeholder with its slot's value, or with nothing if it is only a test."""

    def fill(placeholder: re.Match[str]) -> str:
        if placeholder["mark"] == "?" or placeholder["expected"] is not None:
            return ""
        return _slot_in_words(block, behaviour, placeholder["slot"], max_items)

    return _PLACEHOLDER.sub(fill, template)


def _slot_in_words(block: BoundBlock, behaviour: BoundBehaviour, slot_name: str, max_items: int) -> str:
    """Return a slot's value in words, in the units of the parameter that fills it or else of the slot."""
    value = behaviour.slots[slot_name]
    if slot_name in behaviour.params:
        param = block.spec.params[behaviour.params[slot_name]]
        return value_in_words(param, value, max_items=max_items)
    slot = BEHAVIOURS[behaviour.name].slots[slot_name]
    # A profile's constant list or record has no declaration that says how to read it.
    if slot.type != "point" and isinstance(value, tuple | Mapping):
        return "the game's own"
    return value_in_words(Param(name=slot_name, type=slot.type, unit=slot.unit), value)
