"""Reading a transaction: `{"format": 1, "baseHash": H, "commands": [...]}`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.base.jsonc.edit_tree import Tree
from packs.base.jsonc.source import BROKEN, Source
from packs.documents.compiler.assets_and_deps import HASH
from packs.documents.compiler.scope import Scope
from packs.engine.profile import Profile

MAX_COMMANDS = 256

_ENDS = {"from": '"plate.pressed"', "to": '"door.open"'}
# For each op: the keys that it must have, each with an example, and those that it may.
_OPS: Mapping[str, tuple[Mapping[str, str], tuple[str, ...]]] = {
    "set": ({"value": '"3.5m"'}, ("block", "param", "key")),
    "add": ({"block": '{"id": "ledge", "type": "map.solid", "p": {...}}'}, ("after",)),
    "remove": ({"block": '"ledge"'}, ()),
    "rename": ({"block": '"ledge"', "to": '"high-ledge"'}, ()),
    "wire": (_ENDS, ()),
    "unwire": (_ENDS, ()),
}
# The ways in which `set` can say what it sets.
_SET_TARGETS = ({"block", "param"}, {"block", "key"}, {"key"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Command:
    op: str
    # Its arguments that are text: `block`, `param`, `key`, `after`, `from` and `to`.
    words: Mapping[str, str]
    # What `set` or `add` writes, with its numbers as they were written.
    value: Tree | None
    path: str

    def refusal(self, key: str, rule: str, found: str, hint: str) -> Refusal:
        return Refusal(Finding(rule=rule, path=f"{self.path}/{key}", found=found, hint=hint))


@dataclass(frozen=True, slots=True)
class Transaction:
    base_hash: str
    commands: tuple[Command, ...]


def read_transaction(source: Source, profile: Profile) -> Transaction:
    """Raises Refusal with findings whose paths are in the transaction."""
    scope = Scope(profile, source.findings)
    required = {
        "format": "1",
        "baseHash": "the hash from `studio observe DOC`",
        "commands": '[{"op": "set", ...}]',
    }
    given = scope.object(source.root.value, "", required)
    if given is BROKEN:
        raise Refusal(*scope.findings)
    if given["format"] is not BROKEN and (given["format"] != 1 or given["format"] is True):
        scope.report("/format", "unknown-format", quoted(given["format"]), 'Write "format": 1.', "1")
    base_hash, commands = given["baseHash"], given["commands"]
    if not (isinstance(base_hash, str) and re.fullmatch(HASH, base_hash)):
        scope.wrong_type("/baseHash", base_hash, required["baseHash"])
    if isinstance(commands, list) and not 1 <= len(commands) <= MAX_COMMANDS:
        rule, allowed = "too-many" if commands else "too-few", f"1 to {MAX_COMMANDS} commands"
        scope.report(
            "/commands", rule, f"{len(commands)} commands", f"Give a transaction {allowed}.", allowed
        )
    else:
        for index, raw in enumerate(scope.items(commands, "/commands", required["commands"])):
            _check_command(scope, raw, f"/commands/{index}")
    if scope.findings:
        raise Refusal(*scope.findings)
    trees = enumerate(Tree.of(source).items("commands"))
    return Transaction(base_hash, tuple(_command(each.value, f"/commands/{index}") for index, each in trees))


def _check_command(scope: Scope, raw: Any, path: str) -> None:
    if not isinstance(raw, dict) or "op" not in raw:
        example = '{"op": "set", "block": "ladder", "param": "y1", "value": "3.5m"}'
        scope.wrong_type(path, raw, 'a command with an "op"', example)
        return
    op = scope.one_of(raw["op"], f"{path}/op", _OPS)
    if op is BROKEN:
        return
    required, optional = _OPS[op]
    given = scope.object(raw, path, required, ("op", *optional))
    for key, value in given.items():
        if (op, key) == ("add", "block"):
            if not (isinstance(value, dict) and isinstance(value.get("id"), str)):
                scope.wrong_type(f"{path}/block", value, "a whole block with its id", required["block"])
        elif key != "value" and not (isinstance(value, str) and value):
            scope.wrong_type(f"{path}/{key}", value, "a name in quotes", required.get(key, ""))
    if op == "set" and (given.keys() & {"block", "param", "key"}) not in _SET_TARGETS:
        hint = (
            'Give "block" and "param". For the document\'s own keys give "key" alone, as in "key": "title".'
        )
        scope.report(path, "bad-command", "It is not clear what this sets", hint)


def _command(tree: Tree, path: str) -> Command:
    words = {key: value for key, value in tree.value.items() if key != "value" and isinstance(value, str)}
    value = tree.get("block" if words["op"] == "add" else "value")
    if value and words["op"] == "add":
        words["block"] = value.value["id"]
    return Command(op=words.pop("op"), words=words, value=value, path=path)
