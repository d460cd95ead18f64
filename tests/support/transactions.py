"""A document with every sort of reference, and short ways to edit it with `studio apply`."""

import json
from pathlib import Path

from tests.support.content_folder import write
from tests.support.studio import ok, studio

VAULT = """// The vault
{
  "format": 1, "kind": "map", "id": "vault", "title": "plate",
  "blocks": [
    {"id": "frame", "type": "map.frame", "p": {"x0": "-10m", "y0": "-3m", "x1": "10m", "y1": "9m"}},
    // Triggers
    {"id": "plate", "type": "map.plate", "p": {"at": ["0m", "0m"],   "hold": "2s"}}, // on the floor
    {"id": "plate-b", "type": "map.plate", "p": {"at": ["2m", "0m"]}},
    {"id": "paint", "type": "palette.set", "p": {"colours": [{"name": "red", "colour": "#f00"}]}},
    {"id": "door", "type": "map.door", "p": {
      "x0": "4m", "y0": "0m", "x1": "5m", "y1": "3m", /* tall */
      "time": {"expr": "distance(plate, plate-b) / 2m/s + counter(count) * 1s", "else": "1s"},
      "colour": {"gore": {"low": {"use": "paint.red"}, "medium": "#000", "extreme": "#000"}},
    }},
  ],
  "logic": {
    "nodes": [{"id": "count", "type": "logic.counter"}],
    "wires": [["plate.down", "count.up"], ["plate-b.pressed", "door.open"]]
  },
  "tests": [{"name": "plate", "commands": "1s:press:plate; 2s:get:plate.pressed;3s:screenshot:plate.png",
             "expect": [{"at": "2s", "get": "plate.pressed", "equals": true}]}]
}
"""
DOC = Path("doc.json")
LEDGE = {"id": "ledge", "type": "map.solid", "p": {"x0": "0m", "y0": "6m", "x1": "2m", "y1": "7m"}}


def set_(block, param, value):
    return {"op": "set", "block": block, "param": param, "value": value}


def rename(block, to):
    return {"op": "rename", "block": block, "to": to}


def transaction(base, commands):
    return json.dumps({"format": 1, "baseHash": base, "commands": list(commands)}, indent=1)


def apply(*commands, base=None, flags=()):
    return studio("apply", DOC, write("tx.json", transaction(base or observed(), commands)), *flags)


def observed():
    return ok("observe", DOC)["hash"]


def text():
    return DOC.read_bytes().decode()
