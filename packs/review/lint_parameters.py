"""Finds parameters that are set, but do nothing as the rest of their block stands."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from packs.analysis.content_facts import (
    written_params,
)
from packs.base.findings import Finding, pointer
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.review.unused_slots import find_unused_slots

_SLOT_IN_BRACES = re.compile(r"\{(\w+)\}")


def lint_parameters(content: Content) -> Iterator[Finding]:
    """Yield a finding for each parameter that has no effect, or not the one that its name promises."""
    written = written_params(content)
    wired_inputs = defaultdict(set)
    for wire in content.document.wires:
        wired_inputs[wire.target.owner].add(wire.target.port)
    for block in (*content.blocks, *content.nodes):
        conditions = _find_unused_params(block, wired_inputs[block.id])
        for name in written[block.id]:
            if name in conditions:
                found = f"{block.id}.{name} does nothing {conditions[name]}"
                yield _finding(
                    block, name, found, f'Remove "{name}", or change {block.id} so that this is no longer so.'
                )
        yield from _find_cycle_with_no_end(block)
        yield from _find_unseen_decor(block)


def _find_unused_params(block: BoundBlock, wired_inputs: Collection[str]) -> dict[str, str]:
    """Return each parameter that has no effect, with the words that say when that is so."""
    conditions = {}
    active_params = set()
    for behaviour in block.behaviours:
        condition_by_slot: dict[str, str] = {}
        for unused in find_unused_slots(block, behaviour, wired_inputs):
            for slot in unused.slots:
                condition_by_slot.setdefault(slot, _name_params(unused.condition, behaviour))
        for slot, name in behaviour.params.items():
            if slot in condition_by_slot:
                conditions[name] = condition_by_slot[slot]
            else:
                active_params.add(name)
    # One parameter may be bound to several slots.
    for name in active_params:
        conditions.pop(name, None)
    for name, param in block.spec.params.items():
        if param.only_with and not block.p.get(param.only_with):
            conditions[name] = f'without "{param.only_with}"'
    return conditions


def _name_params(condition: str, behaviour: BoundBehaviour) -> str:
    """Replace each slot in braces with the name of its parameter."""
    return _SLOT_IN_BRACES.sub(lambda slot: f'"{behaviour.params.get(slot[1], slot[1])}"', condition)


def _find_cycle_with_no_end(block: BoundBlock) -> Iterator[Finding]:
    """Yield a finding for a block that has a time to be off but none to be on, so that it comes on for good."""
    cycle = block.behaviour("cycle")
    if cycle is None or not cycle.params.keys() >= {"on", "off"} or block.behaviour("drop"):
        return
    if cycle.slots["off"] and cycle.slots["on"] is None:
        on, off = cycle.params["on"], cycle.params["off"]
        found = f'{block.id} never cycles: with "{off}" and no "{on}", it waits once and then stays on'
        yield _finding(
            block, off, found, f'Add "{on}". For a single wait, write "delay" in place of "{off}".'
        )


def _find_unseen_decor(block: BoundBlock) -> Iterator[Finding]:
    decor = block.behaviour("decor")
    if decor is not None and "opacity" in decor.params and decor.slots["opacity"] == 0:
        name = decor.params["opacity"]
        found = f'{block.id} is never seen, because "{name}" is 0'
        yield _finding(block, name, found, "Raise it, or remove the block.")


def _finding(block: BoundBlock, param_name: str, found: str, hint: str) -> Finding:
    return Finding(
        rule="unused-parameter", path=block.path + pointer("p", param_name), found=found, hint=hint
    )
