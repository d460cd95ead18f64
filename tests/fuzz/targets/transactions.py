"""Transactions, read and carried out on a document that has comments. What they leave can be compiled."""

import json
from collections.abc import Iterator
from typing import Any

from packs.base.jsonc.reader import read_json
from packs.documents.edit.apply import apply_commands, things_named
from packs.documents.edit.transaction import read_transaction
from tests.fuzz.target import ROOT, Target
from tests.fuzz.workshop import PROFILE, built_of

TRACED = ("packs.documents.edit.", "packs.base.jsonc.edit_tree")
_DOCUMENT = (ROOT / "tests/fuzz/seeds/edited.json").read_bytes()
_COMMANDS: tuple[dict[str, Any], ...] = (
    {"op": "set", "block": "spawns", "param": "points.0.1", "value": "3.5m"},
    {"op": "set", "block": "door", "param": "time", "value": None},
    {"op": "set", "key": "assets.a.b", "value": {"ios": "image"}},
    {"op": "add", "after": "door", "block": {"id": "n", "type": "logic.not", "p": {}}},
    {"op": "rename", "block": "door", "to": "gate"},
    {"op": "remove", "block": "switch"},
    {"op": "move", "block": "switch", "after": "door"},
    {"op": "wire", "from": "switch.pressed", "to": "door.toggle"},
    {"op": "unwire", "from": "switch.on", "to": "door.open"},
)


def run(data: bytes) -> None:
    commands = read_transaction(read_json(data), PROFILE).commands
    assert all(map(things_named, commands))
    edited = apply_commands(read_json(_DOCUMENT), commands, PROFILE)
    assert not read_json(edited).findings
    built_of(edited)


def seeds() -> Iterator[bytes]:
    for commands in (*([each] for each in _COMMANDS), _COMMANDS[:5]):
        yield json.dumps({"format": 1, "baseHash": "0" * 64, "commands": commands}).encode()


TARGET = Target(run=run, seeds=seeds)
