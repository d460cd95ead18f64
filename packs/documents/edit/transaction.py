"""Reads and checks a transaction: `{"format": 1, "baseHash": H, "commands": [...]}`.

A transaction for many documents has `"documents": [{"baseHash": H, "commands": [...]}, ...]` in place of `baseHash`.
"""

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
# As many as one release may hold.
MAX_DOCUMENTS = 1000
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
_MANY_DOCUMENTS_KEYS = {"format": str(_FORMAT), "documents": '[{"baseHash": HASH}, ...]'}
_DOCUMENT_KEYS = {"baseHash": _TRANSACTION_KEYS["baseHash"]}
_WIRE_KEYS = _OpKeys({"from": '"plate.pressed"', "to": '"door.open"'})
_KEYS_BY_OP = {
    "set": _OpKeys({"value": '"3.5m"'}, optional=("block", "param", "key")),
    "add": _OpKeys({"block": '{"id": "ledge", "type": "map.solid", "p": {...}}'}, optional=("after",)),
    "remove": _OpKeys({"block": '"ledge"'}),
    "rename": _OpKeys({"block": '"ledge"', "to": '"high-ledge"'}),
    "wire": _WIRE_KEYS,
    "unwire": _WIRE_KEYS,
    "move": _OpKeys({"block": '"ledge"'}, optional=("after",)),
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
    # The JSON Pointer to the object that holds `baseHash`.
    path: str = ""


def read_transaction(source: Source, profile: Profile) -> Transaction:
    """Check a transaction's shape and return it. Raise Refusal with findings whose paths are in it."""
    scope = Scope(profile, source.findings)
    given = scope.check_object(source.root.value, "", _TRANSACTION_KEYS)
    if given is BROKEN:
        raise Refusal(*scope.findings)
    check_format(scope, given["format"], _FORMAT)
    _check_base_hash(scope, given["baseHash"], "/baseHash")
    _check_commands(scope, given["commands"], "/commands")
    if scope.findings:
        raise Refusal(*scope.findings)
    return Transaction(given["baseHash"], _build_commands(Tree.of(source), ""))


def is_for_many_documents(source: Source) -> bool:
    """Return whether a transaction has a list of `documents`, and so is for `read_document_transactions`."""
    return source.find("/documents") is not None


def read_document_transactions(source: Source, profile: Profile) -> list[Transaction]:
    """Check a transaction for many documents, and return each document's part of it.

    A part has the commands that are for every document, and then its own. Raises Refusal as `read_transaction` does.
    """
    scope = Scope(profile, source.findings)
    given = scope.check_object(source.root.value, "", _MANY_DOCUMENTS_KEYS, ("commands",))
    check_format(scope, given["format"], _FORMAT)
    if "commands" in given:
        _check_commands(scope, given["commands"], "/commands")
    _check_documents(scope, given["documents"], has_shared_commands="commands" in given)
    if scope.findings:
        raise Refusal(*scope.findings)

    tree = Tree.of(source)
    shared_commands: tuple[Command, ...] = ()
    if "commands" in given:
        shared_commands = _build_commands(tree, "")
    parts = []
    for index, member in enumerate(tree.items("documents")):
        path = f"/documents/{index}"
        entry = given["documents"][index]
        commands = shared_commands
        if "commands" in entry:
            commands += _build_commands(member.value, path)
        parts.append(Transaction(entry["baseHash"], commands, path))
    return parts


def _check_documents(scope: Scope, raw: Any, *, has_shared_commands: bool) -> None:
    """Report a list of documents that is empty or too long. Otherwise check each entry."""
    if not _check_length(scope, raw, "/documents", "documents", MAX_DOCUMENTS):
        return
    required_keys = dict(_DOCUMENT_KEYS)
    optional_keys = ["commands"]
    if not has_shared_commands:
        required_keys["commands"] = _TRANSACTION_KEYS["commands"]
        optional_keys = []
    for index, entry in enumerate(scope.check_list(raw, "/documents", _MANY_DOCUMENTS_KEYS["documents"])):
        path = f"/documents/{index}"
        given = scope.check_object(entry, path, required_keys, optional_keys)
        if given is BROKEN:
            continue
        _check_base_hash(scope, given["baseHash"], f"{path}/baseHash")
        if "commands" in given:
            _check_commands(scope, given["commands"], f"{path}/commands")


def _check_base_hash(scope: Scope, raw: Any, path: str) -> None:
    if not (isinstance(raw, str) and re.fullmatch(HASH_PATTERN, raw)):
        scope.report_wrong_type(path, raw, _TRANSACTION_KEYS["baseHash"])


def _check_length(scope: Scope, raw: Any, path: str, noun: str, most: int) -> bool:
    """Report a list that is empty or has more than `most` entries. Return False if it was reported."""
    if not isinstance(raw, list) or 1 <= len(raw) <= most:
        return True
    rule = "too-many" if raw else "too-few"
    allowed = f"1 to {most:,} {noun}"
    scope.report(path, rule, f"{len(raw)} {noun}", f"Give a transaction {allowed}.", allowed)
    return False


def _check_commands(scope: Scope, raw: Any, path: str) -> None:
    """Report a list of commands that is empty or too long. Otherwise check each command."""
    if not _check_length(scope, raw, path, "commands", MAX_COMMANDS):
        return
    for index, command in enumerate(scope.check_list(raw, path, _TRANSACTION_KEYS["commands"])):
        _check_command(scope, command, f"{path}/{index}")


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


def _build_commands(owner: Tree, owner_path: str) -> tuple[Command, ...]:
    """Return the checked `commands` of the object at this pointer."""
    commands = []
    for index, member in enumerate(owner.items("commands")):
        commands.append(_build_command(member.value, f"{owner_path}/commands/{index}"))
    return tuple(commands)


def _build_command(tree: Tree, path: str) -> Command:
    """Turn a command that has passed its checks into a Command."""
    given = tree.value
    op = given["op"]
    arguments = {key: value for key, value in given.items() if key not in ("op", "value")}
    if op == "add":
        arguments["block"] = given["block"]["id"]
        return Command(op=op, arguments=arguments, value=tree.get("block"), path=path)
    return Command(op=op, arguments=arguments, value=tree.get("value"), path=path)
