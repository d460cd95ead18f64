"""What a document's formulas, wires and gore levels make its blocks depend on."""

from collections.abc import Iterator, Mapping
from typing import Any

from packs.model.content import BoundBlock, Content
from packs.model.document import ByGore
from packs.model.formula import Formula, formulas_in


def formulas_of(content: Content) -> Iterator[Formula]:
    """Yield every formula in a pack's own blocks."""
    for block in content.blocks:
        yield from formulas_in(block.p)


def inputs_read(content: Content) -> set[str]:
    """Return the names of the inputs, such as "alive" or "tier", that a formula or a wire reads."""
    names: set[str] = set()
    for formula in formulas_of(content):
        names.update(read.name for read in formula.inputs)

    outputs = wired_outputs(content)
    for node in content.nodes:
        match = node.behaviour("match")
        if match:
            names.update(name for name, port in match.ports.items() if f"{node.id}.{port}" in outputs)
    return names


def wired_outputs(content: Content) -> set[str]:
    """Return the "id.port" of each output from which a wire starts."""
    return {str(wire.source) for wire in content.document.wires}


def wired_ids(content: Content) -> set[str]:
    """Return the ids of the blocks and nodes that are at either end of a wire."""
    ids: set[str] = set()
    for wire in content.document.wires:
        ids.update((wire.source.owner, wire.target.owner))
    return ids


def connected_ids(content: Content) -> set[str]:
    """Return the ids of the blocks and nodes that have a wire or a formula, or that a formula reads."""
    ids = wired_ids(content)
    for block in content.blocks:
        for formula in formulas_in(block.p):
            ids.add(block.id)
            for read in formula.inputs:
                ids.update(read.ids)
    return ids


def written_params(content: Content) -> dict[str, Mapping[str, Any]]:
    """Return, by id, the parameters of each block and node that differ from their defaults."""
    document = content.document
    return {block.id: block.p for block in (*document.blocks, *document.nodes)}


def differs_by_gore(block: BoundBlock) -> bool:
    """Return whether a block is only for some gore levels, or has a value for each level."""
    return bool(block.gore) or has_value_by_gore(block.p)


def has_value_by_gore(value: Any) -> bool:
    """Return whether a value, or anything inside it, is written once for each gore level."""
    if isinstance(value, Mapping):
        return any(map(has_value_by_gore, value.values()))
    if isinstance(value, tuple):
        return any(map(has_value_by_gore, value))
    return isinstance(value, ByGore)
