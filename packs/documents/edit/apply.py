"""A transaction's commands, carried out on a document's text. Only the caller validates, and only at the end."""

import re
from collections.abc import Iterable

from packs.base.hints import choose, quoted
from packs.base.jsonc.edit_tree import Member, Tree
from packs.base.jsonc.source import Source
from packs.documents.compiler.blocks import BLOCK_KEYS
from packs.documents.edit.changes import Thing
from packs.documents.edit.rename import rename
from packs.documents.edit.text_edits import Editor
from packs.documents.edit.transaction import Command
from packs.documents.edit.typed_walk import block_members
from packs.engine.profile import Profile

# More than a document may nest, and it bounds the work on a path.
_MAX_STEPS = 32
_INDEX = re.compile(r"\[([^][]*)\]")


def apply_commands(source: Source, commands: Iterable[Command], profile: Profile) -> bytes:
    """Raises Refusal, with a path in the transaction, at the first command that cannot be carried out."""
    applier = _Applier(Editor(source), profile)
    for command in commands:
        getattr(applier, command.op)(command)
    return applier.editor.to_bytes()


def things_named(command: Command) -> list[Thing]:
    """What a command is about, whether or not it changes it."""
    words = command.words
    if command.op in ("wire", "unwire"):
        return [("wire", f"{words['from']} -> {words['to']}")]
    if command.op != "set":
        return [("block", words[key]) for key in ("block", "to") if key in words]
    return [
        ("block", words["block"], *_steps(command)[:2]) if "block" in words else tuple(_steps(command)[:2])
    ]


def _steps(command: Command) -> list[str]:
    if "param" in command.words:
        return ["p", *_split(command.words["param"])]
    first, _, name = command.words["key"].partition(".")
    # The names of assets and items may hold dots.
    return [first, name] if first in ("assets", "deps") and name else _split(command.words["key"])


def _split(path: str) -> list[str]:
    """`keys[4].value` and `keys.4.value` are one path."""
    return _INDEX.sub(r".\1", path).split(".", _MAX_STEPS)


def _instead_of_item(holder: Tree | None) -> str:
    if holder and holder.is_list and holder.members:
        return f"Use an index from 0 to {len(holder.members) - 1}. To add an item, set the whole list."
    return "Set the whole value instead: the document has no items here."


class _Applier:
    def __init__(self, editor: Editor, profile: Profile) -> None:
        self.editor, self.root, self.profile = editor, editor.root, profile

    def set(self, command: Command) -> None:
        """A value of null takes the key out, which gives a parameter its default again."""
        assert command.value is not None
        tree = self._block(command, "block")[1].value if "block" in command.words else self.root
        *outer, last = steps = _steps(command)
        word = "param" if "param" in command.words else "key"
        if "block" in command.words and steps == ["id"]:
            raise command.refusal(word, "bad-command", "A block's id cannot be set", "Use the op rename.")
        if "block" in command.words and steps[0] not in BLOCK_KEYS and command.value.value is not None:
            found = f"A block has no key {quoted(steps[0])}"
            hint = 'Write "param" in place of "key" to set a parameter. A block\'s own keys are type, gore and p.'
            raise command.refusal(word, "bad-command", found, hint)
        inner: Tree | None = tree
        for step in steps:
            # Objects are made on the way, and lists are not.
            can_set = (inner.is_object or inner.member(step)) if inner else not step.isdecimal()
            if not can_set:
                hint = _instead_of_item(inner)
                raise command.refusal(word, "bad-command", f"There is no {quoted(step)} to set here", hint)
            inner = inner and inner.get(step)
        if command.value.value is not None:
            self.editor.put(tree, steps, command.value)
        elif (parent := tree.get(*outer) if outer else tree) and (member := parent.member(last)):
            self.editor.remove(parent, member)

    def add(self, command: Command) -> None:
        assert command.value is not None
        self._require_free(command, "block")
        is_node = command.value.string("type") in self.profile.nodes
        listing = self._list(command, *(("logic", "nodes") if is_node else ("blocks",)))
        index = len(listing.members)
        if "after" in command.words:
            holder, member = self._block(command, "after")
            index = listing.members.index(member) + 1 if holder is listing else index
        self.editor.insert(listing, index, command.value)

    def remove(self, command: Command) -> None:
        """Its wires go with it. Anything else that names it is left for validation to find."""
        self.editor.remove(*self._block(command, "block"))
        prefix = command.words["block"] + "."
        for wire in list(self.root.items("logic", "wires")):
            if any(str(end.value.value).startswith(prefix) for end in wire.value.members):
                self.editor.remove(self._list(command, "logic", "wires"), wire)

    def rename(self, command: Command) -> None:
        self._block(command, "block")
        self._require_free(command, "to")
        rename(self.root, command.words["block"], command.words["to"], self.profile)

    def wire(self, command: Command) -> None:
        if self._wire(command) is None:
            wires = self._list(command, "logic", "wires")
            self.editor.insert(
                wires, len(wires.members), Tree.holding([command.words["from"], command.words["to"]])
            )

    def unwire(self, command: Command) -> None:
        wire = self._wire(command)
        if wire is None:
            found = f"No wire runs from {quoted(command.words['from'])} to {quoted(command.words['to'])}"
            raise command.refusal("from", "bad-command", found, "`studio observe DOC` lists the wires.")
        self.editor.remove(self._list(command, "logic", "wires"), wire)

    def _wire(self, command: Command) -> Member | None:
        ends = [command.words["from"], command.words["to"]]
        return next((wire for wire in self.root.items("logic", "wires") if wire.value.value == ends), None)

    def _list(self, command: Command, *steps: str) -> Tree:
        listing = self.editor.list_at(*steps)
        if listing is None:
            found = f"The document's {'.'.join(steps)} is not a list"
            raise command.refusal(
                "op", "bad-command", found, "Mend that first: `studio validate DOC` says how."
            )
        return listing

    def _block(self, command: Command, key: str) -> tuple[Tree, Member]:
        """The block or node that an argument names, and the list that holds it."""
        id = command.words[key]
        for listing in (self.root.get("blocks"), self.root.get("logic", "nodes")):
            for member in listing.members if listing and listing.is_list else ():
                if listing and member.value.string("id") == id:
                    return listing, member
        hint = choose(id, self._ids())
        raise command.refusal(key, "unknown-reference", f"No block or node is called {quoted(id)}", hint)

    def _require_free(self, command: Command, key: str) -> None:
        if command.words[key] in self._ids():
            found = f"{quoted(command.words[key])} is already the id of a block or node"
            raise command.refusal(key, "duplicate-id", found, "Choose another id.")

    def _ids(self) -> list[str]:
        return [id for member in block_members(self.root) if (id := member.value.string("id"))]
