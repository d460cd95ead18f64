"""Carries out a transaction's commands on a document's text.

Nothing here validates the document. The caller does that once, after the last command.
"""

import re
from collections.abc import Iterable, Sequence

from packs.base.hints import choose, quoted
from packs.base.jsonc.edit_tree import Member, Tree
from packs.base.jsonc.source import Source
from packs.documents.compiler.blocks import BLOCK_KEYS
from packs.documents.edit.changes import ORDER, Thing
from packs.documents.edit.rename import rename_block
from packs.documents.edit.text_edits import Editor, insertion_index
from packs.documents.edit.transaction import Command
from packs.documents.edit.typed_walk import blocks_and_nodes
from packs.engine.profile import Profile

# This bounds the work on a path. It is deeper than a document may nest.
_MAX_STEPS = 32
# In place of an index, it stands for a new item after the last.
_END_OF_LIST = "-"
_INDEX_IN_BRACKETS = re.compile(r"\[([^][]*)\]")


def apply_commands(source: Source, commands: Iterable[Command], profile: Profile) -> bytes:
    """Return the document's bytes after all the commands.

    Raise Refusal, with a path in the transaction, at the first command that cannot be carried out.
    """
    editor = Editor(source)
    runner = _CommandRunner(editor, profile)
    handlers = {
        "set": runner.set_value,
        "add": runner.add_block,
        "remove": runner.remove_block,
        "rename": runner.rename_block,
        "wire": runner.add_wire,
        "unwire": runner.remove_wire,
        "move": runner.move_block,
    }
    for command in commands:
        handlers[command.op](command)
    return editor.to_bytes()


def things_named(command: Command) -> list[Thing]:
    """Return the parts of the document that a command is about, whether or not it changes them."""
    arguments = command.arguments
    if command.op in ("wire", "unwire"):
        return [("wire", f"{arguments['from']} -> {arguments['to']}")]
    if command.op == "move":
        return [ORDER]
    if command.op != "set":
        return [("block", arguments[key]) for key in ("block", "to") if key in arguments]
    # Changes are tracked down to a whole parameter, asset or pin, and no deeper.
    steps = _steps_to_set(command)[:2]
    if "block" in arguments:
        return [("block", arguments["block"], *steps)]
    return [tuple(steps)]


def _steps_to_set(command: Command) -> list[str]:
    """Return the keys and indexes that lead to a `set` command's target, from its block or from the root."""
    if "param" in command.arguments:
        return ["p", *_split_path(command.arguments["param"])]
    key = command.arguments["key"]
    first_step, _, name = key.partition(".")
    # The names of assets and items may hold dots.
    if first_step in ("assets", "deps") and name:
        return [first_step, name]
    return _split_path(key)


def _split_path(path: str) -> list[str]:
    """Split a path into its steps. `keys[4].value` and `keys.4.value` give the same steps."""
    dotted = _INDEX_IN_BRACKETS.sub(r".\1", path)
    return dotted.split(".", _MAX_STEPS)


def _check_block_key(command: Command, argument: str, steps: Sequence[str], is_removal: bool) -> None:
    """Raise Refusal if a `set` command would change a block's id, or give the block an unknown key."""
    if list(steps) == ["id"]:
        raise command.refusal(argument, "bad-command", "A block's id cannot be set", "Use the op rename.")
    if steps[0] not in BLOCK_KEYS and not is_removal:
        found = f"A block has no key {quoted(steps[0])}"
        hint = 'Write "param" in place of "key" to set a parameter. A block\'s own keys are type, gore and p.'
        raise command.refusal(argument, "bad-command", found, hint)


def _check_path_can_be_set(command: Command, argument: str, start: Tree, steps: Sequence[str]) -> None:
    """Raise Refusal unless every step exists or can be made. Objects are made on the way, and lists are not."""
    tree: Tree | None = start
    for step in steps:
        if tree is None:
            can_set = not step.removeprefix("+").isdecimal() and step != _END_OF_LIST
        elif (tree.is_list and step == _END_OF_LIST) or insertion_index(tree, step) is not None:
            can_set = True
        else:
            can_set = tree.is_object or tree.member(step) is not None
        if not can_set:
            found = f"There is no {quoted(step)} to set here"
            raise command.refusal(argument, "bad-command", found, _missing_item_hint(tree))
        if tree is not None:
            tree = tree.get(step)


def _missing_item_hint(parent: Tree | None) -> str:
    """Say what to do instead of setting an item that `parent` does not have."""
    if parent and parent.is_list and parent.members:
        return f"Use an index from 0 to {len(parent.members) - 1}. To add an item, use {_END_OF_LIST} as its index."
    return "Set the whole value instead: the document has no items here."


class _CommandRunner:
    """Carries out commands on one document. There is a public method for each op."""

    def __init__(self, editor: Editor, profile: Profile) -> None:
        self._editor = editor
        self._root = editor.root
        self._profile = profile

    def set_value(self, command: Command) -> None:
        """Set a parameter or a key. A value of null removes the key, which gives a parameter its default."""
        assert command.value is not None
        is_removal = command.value.value is None
        steps = _steps_to_set(command)
        # The argument that a finding points at.
        argument = "param" if "param" in command.arguments else "key"
        start = self._root
        if "block" in command.arguments:
            _, block = self._find_block(command, "block")
            start = block.value
            _check_block_key(command, argument, steps, is_removal)
        _check_path_can_be_set(command, argument, start, steps)
        if is_removal:
            self._remove_if_present(start, steps)
        else:
            self._editor.put(start, steps, command.value)

    def add_block(self, command: Command) -> None:
        """Add a block or node at the end of its list, or after another one in the same list."""
        assert command.value is not None
        self._require_free_id(command, "block")
        if command.value.string("type") in self._profile.nodes:
            blocks = self._require_list(command, "logic", "nodes")
        else:
            blocks = self._require_list(command, "blocks")
        index = len(blocks.members)
        if "after" in command.arguments:
            other_list, other_block = self._find_block(command, "after")
            if other_list is blocks:
                index = blocks.members.index(other_block) + 1
        self._editor.insert(blocks, index, command.value)

    def remove_block(self, command: Command) -> None:
        """Remove a block or node, and its wires. Anything else that names it is left for validation to find."""
        blocks, block = self._find_block(command, "block")
        self._editor.remove(blocks, block)
        prefix = command.arguments["block"] + "."
        for wire in list(self._root.items("logic", "wires")):
            if any(str(end.value.value).startswith(prefix) for end in wire.value.members):
                self._editor.remove(self._require_list(command, "logic", "wires"), wire)

    def move_block(self, command: Command) -> None:
        """Put a block or node after another one in the same list, or else first."""
        blocks, block = self._find_block(command, "block")
        others = [member for member in blocks.members if member is not block]
        index = 0
        if "after" in command.arguments:
            _, other_block = self._find_block(command, "after")
            if other_block not in others:
                found = f"{quoted(command.arguments['block'])} cannot go after {quoted(command.arguments['after'])}"
                hint = "Name another block for a block, or another node for a node."
                raise command.refusal("after", "bad-command", found, hint)
            index = others.index(other_block) + 1
        self._editor.move(blocks, block, index)

    def rename_block(self, command: Command) -> None:
        """Give an existing block or node an id that is free, everywhere that the document names it."""
        self._find_block(command, "block")
        self._require_free_id(command, "to")
        rename_block(self._root, command.arguments["block"], command.arguments["to"], self._profile)

    def add_wire(self, command: Command) -> None:
        """Add a wire at the end of the list, unless the document has it already."""
        if self._find_wire(command) is not None:
            return
        wires = self._require_list(command, "logic", "wires")
        wire = Tree.holding([command.arguments["from"], command.arguments["to"]])
        self._editor.insert(wires, len(wires.members), wire)

    def remove_wire(self, command: Command) -> None:
        """Remove a wire. Raise Refusal if the document does not have it."""
        wire = self._find_wire(command)
        if wire is None:
            found = (
                f"No wire runs from {quoted(command.arguments['from'])} to {quoted(command.arguments['to'])}"
            )
            raise command.refusal("from", "bad-command", found, "`studio observe DOC` lists the wires.")
        self._editor.remove(self._require_list(command, "logic", "wires"), wire)

    def _remove_if_present(self, start: Tree, steps: Sequence[str]) -> None:
        """Remove the key or item that the steps lead to, if it is there."""
        parent: Tree | None = start
        if len(steps) > 1:
            parent = start.get(*steps[:-1])
        if parent is None:
            return
        member = parent.member(steps[-1])
        if member is not None:
            self._editor.remove(parent, member)

    def _find_wire(self, command: Command) -> Member | None:
        """Return the document's wire between the command's `from` and `to`, if it has one."""
        ends = [command.arguments["from"], command.arguments["to"]]
        for wire in self._root.items("logic", "wires"):
            if wire.value.value == ends:
                return wire
        return None

    def _require_list(self, command: Command, *steps: str) -> Tree:
        """Return the list at these keys, making it if it is missing. Raise Refusal if something else is there."""
        tree = self._editor.find_or_add_list(*steps)
        if tree is None:
            found = f"The document's {'.'.join(steps)} is not a list"
            hint = "Mend that first: `studio validate DOC` says how."
            raise command.refusal("op", "bad-command", found, hint)
        return tree

    def _find_block(self, command: Command, argument: str) -> tuple[Tree, Member]:
        """Return the list that holds the block or node which an argument names, and that block.

        Raise Refusal if no block has that id.
        """
        block_id = command.arguments[argument]
        for blocks in (self._root.get("blocks"), self._root.get("logic", "nodes")):
            if blocks is None or not blocks.is_list:
                continue
            for block in blocks.members:
                if block.value.string("id") == block_id:
                    return blocks, block
        found = f"No block or node is called {quoted(block_id)}"
        raise command.refusal(argument, "unknown-reference", found, choose(block_id, self._all_ids()))

    def _require_free_id(self, command: Command, argument: str) -> None:
        """Raise Refusal if a block or node already has the id that an argument gives."""
        block_id = command.arguments[argument]
        if block_id in self._all_ids():
            found = f"{quoted(block_id)} is already the id of a block or node"
            raise command.refusal(argument, "duplicate-id", found, "Choose another id.")

    def _all_ids(self) -> list[str]:
        """Return the id of every block and node."""
        ids = []
        for block in blocks_and_nodes(self._root):
            block_id = block.value.string("id")
            if block_id:
                ids.append(block_id)
        return ids
