"""Lays out a document's logic for `GET /logic`: boxes in columns, so that signals run from left to right."""

from typing import Any

from packs.model.content import Content
from packs.model.graph import ports_of


def logic_diagram(content: Content) -> dict[str, Any]:
    """Return the wires, and a box for each logic node and each wired block. A box lists only its wired ports."""
    wires = content.document.wires
    wired_ports: dict[str, set[str]] = {}
    for wire in wires:
        for end in (wire.source, wire.target):
            wired_ports.setdefault(end.owner, set()).add(end.port)
    blocks = [block for block in content.blocks if block.id in wired_ports]
    blocks += content.nodes

    sources: dict[str, set[str]] = {block.id: set() for block in blocks}
    for wire in wires:
        sources[wire.target.owner].add(wire.source.owner)
    columns = _assign_columns(sources)

    boxes = []
    for block in blocks:
        ports = []
        for port in ports_of(block).values():
            if port.name in wired_ports.get(block.id, ()):
                ports.append({"name": port.name, "direction": port.direction, "signal": port.signal})
        boxes.append({"id": block.id, "type": block.spec.type, "column": columns[block.id], "ports": ports})
    return {"boxes": boxes, "wires": [[str(wire.source), str(wire.target)] for wire in wires]}


def _assign_columns(sources: dict[str, set[str]]) -> dict[str, int]:
    """Return each box's column, to the right of its `sources`: the boxes that have a wire into it.

    A loop is cut at the box that waits for the fewest others.
    """
    columns: dict[str, int] = {}

    def count_unplaced_sources(box: str) -> int:
        return len(sources[box].difference(columns))

    unplaced = list(sources)
    while unplaced:
        box = min(unplaced, key=count_unplaced_sources)
        unplaced.remove(box)
        source_columns = [columns[source] for source in sources[box] if source in columns]
        columns[box] = max(source_columns, default=-1) + 1
    return columns
