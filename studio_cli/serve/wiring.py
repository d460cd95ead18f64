"""The logic graph laid out for the page: boxes in columns, so that signals run from left to right."""

from typing import Any

from packs.model.content import Content
from packs.model.graph import ports_of


def diagram(content: Content) -> dict[str, Any]:
    wires = content.document.wires
    wired = {(end.owner, end.port) for wire in wires for end in (wire.source, wire.target)}
    owners = {owner for owner, _ in wired}
    parts = [*(part for part in content.blocks if part.id in owners), *content.nodes]
    columns = _columns(
        [part.id for part in parts], [(wire.source.owner, wire.target.owner) for wire in wires]
    )
    boxes = [
        {
            "id": part.id,
            "type": part.spec.type,
            "column": columns[part.id],
            "ports": [
                {"name": port.name, "direction": port.direction, "signal": port.signal}
                for port in ports_of(part).values()
                if (part.id, port.name) in wired
            ],
        }
        for part in parts
    ]
    return {"boxes": boxes, "wires": [[str(wire.source), str(wire.target)] for wire in wires]}


def _columns(ids: list[str], arrows: list[tuple[str, str]]) -> dict[str, int]:
    """Each box goes to the right of those that feed it. A loop is cut at the box that waits for fewest."""
    feeders: dict[str, set[str]] = {id: set() for id in ids}
    for source, target in arrows:
        feeders[target].add(source)
    columns: dict[str, int] = {}
    while feeders:
        id = min(feeders, key=lambda id: sum(feeder not in columns for feeder in feeders[id]))
        columns[id] = 1 + max((columns.get(feeder, -1) for feeder in feeders.pop(id)), default=-1)
    return columns
