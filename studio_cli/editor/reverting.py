"""Writes the commands that turn one version of a document into another.

Undo needs them when someone else has saved since the edit: as commands, it can be merged like any other edit.
"""

from typing import Any

from packs.documents.edit.changes import Change, changes_between

# Wires must go before their blocks do, and come after them.
_ORDER_OF_OPS = ("unwire", "remove", "add", "set", "wire")


def commands_between(old: dict[str, Any], new: dict[str, Any]) -> list[dict[str, Any]]:
    """Return the commands that give `old` the values of `new`. Both are a document's JSON."""
    commands = [_command_for(change, new) for change in changes_between(old, new)]
    return sorted(commands, key=lambda command: _ORDER_OF_OPS.index(command["op"]))


def _command_for(change: Change, new: dict[str, Any]) -> dict[str, Any]:
    match change.thing:
        case ("wire", _):
            source, target = change.after or change.before
            return {"op": "wire" if change.after else "unwire", "from": source, "to": target}
        case ("block", block_id) if change.after is None:
            return {"op": "remove", "block": block_id}
        case ("block", block_id):
            return _add_in_place(block_id, new)
        case ("block", block_id, "p", param):
            return {"op": "set", "block": block_id, "param": param, "value": change.after}
        case ("block", block_id, key):
            return {"op": "set", "block": block_id, "key": key, "value": change.after}
        case _:
            return {"op": "set", "key": ".".join(change.thing), "value": change.after}


def _add_in_place(block_id: str, document: dict[str, Any]) -> dict[str, Any]:
    """Return the command that adds a document's block after the one that comes before it there."""
    blocks = document["blocks"] + document.get("logic", {}).get("nodes", [])
    index = [block["id"] for block in blocks].index(block_id)
    command = {"op": "add", "block": blocks[index]}
    if index > 0:
        command["after"] = blocks[index - 1]["id"]
    return command
