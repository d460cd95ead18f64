"""Describes the cards of the page's logic graph: the nodes, and the blocks that take part."""

from typing import Any

from packs.model.content import BoundBlock
from packs.model.graph import is_state_node, node_behaviour, ports_of
from packs.review.format_values import fields_in_words
from packs.review.sentences import Describer
from studio_cli.editor.calls import Call

# The settings that the page needs to read a node's state.
_SLOTS_FOR_STATE = ("autostart", "by", "duration", "every", "repeat", "startOn", "states", "target", "times")


def get_cards(call: Call) -> list[dict[str, Any]]:
    """Return a card for each of the blocks and nodes named in `ids` that the document `file` has."""
    content = call.document().content
    wanted = {name for name in call.get("ids", list) if isinstance(name, str)}
    describer = Describer(content)
    authored_by_id = {node.id: set(node.p) for node in content.document.nodes}
    cards = []
    for block in (*content.blocks, *content.nodes):
        if block.id not in wanted:
            continue
        card: dict[str, Any] = {
            "id": block.id,
            "type": block.spec.type,
            "about": describer.describe_block(block),
            "ports": _describe_ports(block),
            "node": None,
        }
        if block.id in authored_by_id:
            card["node"] = _describe_node(block, authored_by_id[block.id])
        cards.append(card)
    return cards


def _describe_ports(block: BoundBlock) -> list[dict[str, str]]:
    """Return a block's ports. A port's `role`, such as "power.flip", is the same whatever a profile calls it."""
    roles = {}
    for behaviour in block.behaviours:
        for role, name in behaviour.ports.items():
            roles[name] = f"{behaviour.name}.{role}"
    ports = []
    for port in ports_of(block).values():
        ports.append(
            {
                "name": port.name,
                "direction": port.direction,
                "signal": port.signal,
                "help": port.help,
                "role": roles.get(port.name, ""),
            }
        )
    return ports


def _describe_node(node: BoundBlock, authored: set[str]) -> dict[str, Any]:
    """Return what only a node has. One that only the game can run has no behaviour."""
    described = {
        "behaviour": "",
        "slots": {},
        "remembers": is_state_node(node),
        "settings": _settings_in_words(node, authored),
    }
    behaviour = node_behaviour(node)
    if behaviour:
        described["behaviour"] = behaviour.name
        described["slots"] = {
            name: behaviour.slots[name] for name in _SLOTS_FOR_STATE if name in behaviour.slots
        }
    return described


def _settings_in_words(node: BoundBlock, authored: set[str]) -> str:
    """Return a node's settings, without the defaults that are zero, off or no limit at all."""
    values = {}
    for name, value in node.p.items():
        if name in authored or (value and name not in ("min", "max")):
            values[name] = value
    return fields_in_words(node.spec.params, values)
