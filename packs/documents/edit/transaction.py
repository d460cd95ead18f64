"""Reads and checks a transaction: `{"format": 1, "baseHash": H, "commands": [...]}`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from packs.base.findings import Finding, Refusal
from packs.base.jsonc.edit_tree import Tree
from packs.base.jsonc.source import BROKEN, Source
from packs.documents.compiler.assets_and_deps import HASH_PATTERN
from packs.documents.compiler.document import check_format
from packs.documents.compiler.scope import Scope
from packs.engine.profile import Profile

MAX_COMMANDS = 256
_FORMAT = 1


class _OpKeys(NamedTuple):
    """The keys that a command with one op takes. Each required key has an example of its value."""

    required: Mapping[str, str]
    optional: tuple[str, ...] = ()


_TRANSACTION_KEYS = {
    "format": str(_FORMAT),
    "baseHash": "the hash from `studio observe DOC`",
    "commands": '[{"op": "set", ...}]',
}
_WIRE_KEYS = _OpKeys({"from": '"plate.pressed"', "to": '"door.open"'})
_KEYS_BY_OP = {
    "set": _OpKeys({"value": '"3.5m"'}, optional=("block", "param", "key")),
    "add": _OpKeys({"block": '{"id": "ledge", "type": "map.solid", "p": {...}}'}, optional=("after",)),
    "remove": _OpKeys({"block": '"ledge"'}),
    "rename": _OpKeys({"block": '"ledge"', "to": '"high-ledge"'}),
    "wire": _WIRE_KEYS,
    "unwire": _WIRE_KEYS,
}
# The combinations of keys with which `set` can say what it sets.
_SET_TARGETS = ({"block", "param"}, {"block", "key"}, {"key"})


@dataclass(frozen=True, slots=True, kw_only=True)
class Command:
    """One command of a transaction."""

    op: str
    # The arguments that are text: `block`, `param`, `key`, `after`, `from` and `to`.
    arguments: Mapping[str, str]
    # What `set` or `add` writes, with its numbers as they were written.
    value: Tree | None
    # The JSON Pointer to the command in its transaction.
    path: str

    def refusal(self, argument: str, rule: str, found: str, hint: str) -> Refusal:
        """Return a refusal that points at one of this command's arguments."""
        return Refusal(Finding(rule=rule, path=f"{self.path}/{argument}", found=found, hint=hint))


@dataclass(frozen=True, slots=True)
class Transaction:
    """Commands to carry out together, and the hash of the source that they were written for."""

    base_hash: str
    commands: tuple[Command, ...]


def read_transaction(source: Source, profile: Profile) -> Transaction:
    """Check a transaction's shape and return it. Raise Refusal with findings whose paths are in it."""
    scope = Scope(profile, source.findings)
    given = scope.check_object(source.root.value, "", _TRANSACTION_KEYS)
    if given is BROKEN:
        raise Refusal(*scope.findings)
    check_format(scope, given["format"], _FORMAT)
    base_hash = given["baseHash"]
    if not (isinstance(base_hash, str) and re.fullmatch(HASH_PATTERN, base_hash)):
        scope.report_wrong_type("/baseHash", base_hash, _TRANSACTION_KEYS["baseHash"])
    _check_commands(scope, given["commands"])
    if scope.findings:
        raise Refusal(*scope.findings)
    commands = []
    for index, member in enumerate(Tree.of(source).items("commands")):
        commands.append(_build_command(member.value, f"/commands/{index}"))
    return Transaction(base_hash, tuple(commands))


def _check_commands(scope: Scope, raw: Any) -> None:
    """Report a list of commands that is empty or too long. Otherwise check each command."""
    if isinstance(raw, list) and not 1 <= len(raw) <= MAX_COMMANDS:
        rule = "too-many" if raw else "too-few"
        allowed = f"1 to {MAX_COMMANDS} commands"
        scope.report("/commands", rule, f"{len(raw)} commands", f"Give a transaction {allowed}.", allowed)
        return
    for index, command in enumerate(scope.check_list(raw, "/commands", _TRANSACTION_KEYS["commands"])):
        _check_command(scope, command, f"/commands/{index}")


def _check_command(scope: Scope, raw: Any, path: str) -> None:
    """Report the mistakes in one command's op, keys and types of value."""
    if not isinstance(raw, dict) or "op" not in raw:
        example = '{"op": "set", "block": "ladder", "param": "y1", "value": "3.5m"}'
        scope.report_wrong_type(path, raw, 'a command with an "op"', example)
        return
    op = scope.check_choice(raw["op"], f"{path}/op", _KEYS_BY_OP)
    if op is BROKEN:
        return
    keys = _KEYS_BY_OP[op]
    given = scope.check_object(raw, path, keys.required, ("op", *keys.optional))
    for key, value in given.items():
        example = keys.required.get(key, "")
        if op == "add" and key == "block":
            if not (isinstance(value, dict) and isinstance(value.get("id"), str)):
                scope.report_wrong_type(f"{path}/block", value, "a whole block with its id", example)
        elif key != "value" and not (isinstance(value, str) and value):
            scope.report_wrong_type(f"{path}/{key}", value, "a name in quotes", example)
    target_keys = given.keys() & {"block", "param", "key"}
    if op == "set" and target_keys not in _SET_TARGETS:
        hint = (
            'Give "block" and "param". For the document\'s own keys give "key" alone, as in "key": "title".'
        )
        scope.report(path, "bad-command", "It is not clear what this sets", hint)


def _build_command(tree: Tree, path: str) -> Command:
    """Turn a command that has passed its checks into a Command."""
    given = tree.value
    op = given["op"]
    arguments = {key: value for key, value in given.items() if key not in ("op", "value")}
    if op == "add":
        arguments["block"] = given["block"]["id"]
        return Command(op=op, arguments=arguments, value=tree.get("block"), path=path)
    return Command(op=op, arguments=arguments, value=tree.get("value"), path=path)
