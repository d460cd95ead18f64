"""Gives a block or node another id, everywhere that its document names it."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from packs.base.jsonc.edit_tree import Member, Tree
from packs.documents.compiler.formulas import parser
from packs.documents.edit.typed_walk import blocks_and_nodes, walk_block
from packs.engine.profile import Profile
from packs.engine.specs import Param

# In a script, `TIME:ACTION:ARGUMENTS;...`, its groups are one command's `TIME:ACTION:` and its first argument.
# It skips a screenshot, whose argument is a file.
_FIRST_ARGUMENT = re.compile(r"((?<![^;\n])[^:;\n]*+:(?!\s*screenshot)[^:;\n]*+:)([^:;\n]*)")


def rename_block(root: Tree, old_id: str, new_id: str, profile: Profile) -> None:
    """Replace an id in its own block, and in references, formulas, shared values, wires and tests."""
    renamer = _Renamer(old_id, new_id)
    for block in blocks_and_nodes(root):
        _rewrite_string(block.value.member("id"), renamer.rename_id)
        for member, param, _ in walk_block(block.value, profile):
            if param is None or param.type in ("record", "union"):
                continue
            if _can_name_a_block(param):
                _rewrite_string(member, renamer.rename_id)
            _rewrite_string(member.value.member("expr"), renamer.rename_in_formula)
            _rewrite_string(member.value.member("use"), renamer.rename_before_dot)
    for wire in root.items("logic", "wires"):
        for end in wire.value.members:
            _rewrite_string(end, renamer.rename_before_dot)
    for test in root.items("tests"):
        _rewrite_string(test.value.member("commands"), renamer.rename_in_script)
        for expectation in test.value.items("expect"):
            _rewrite_string(expectation.value.member("get"), renamer.rename_before_dot)
    # The record of a Tiled import has a line for each block, which begins with the id and a bar.
    for line in root.items("studio", "tiled", "made"):
        _rewrite_string(line, renamer.rename_before_bar)


@dataclass(frozen=True)
class _Renamer:
    """Replaces one id in each sort of text that can hold it."""

    old_id: str
    new_id: str

    def rename_id(self, text: str) -> str:
        """Return the new id if the whole text is the old one. Otherwise return the text."""
        if text == self.old_id:
            return self.new_id
        return text

    def rename_before_dot(self, text: str) -> str:
        """Rename the id in `id`, `id.port` or `id.property`, and keep any space around it."""
        owner, dot, rest = text.partition(".")
        if owner.strip() != self.old_id:
            return text
        return owner.replace(self.old_id, self.new_id) + dot + rest

    def rename_before_bar(self, text: str) -> str:
        """Swap the two ids in a line of the record. A line with the new id is for a block that was removed."""
        owner, bar, rest = text.partition("|")
        if owner == self.new_id:
            return self.old_id + bar + rest
        return self.rename_id(owner) + bar + rest

    def rename_in_formula(self, text: str) -> str:
        return parser.rename_id_in_formula(text, self.old_id, self.new_id)

    def rename_in_script(self, text: str) -> str:
        """Rename the id where it is the first argument of a command in a test's script."""
        return _FIRST_ARGUMENT.sub(lambda match: match[1] + self.rename_before_dot(match[2]), text)


def _can_name_a_block(param: Param) -> bool:
    """Return whether the parameter is a reference that may name a block or node."""
    return param.type == "reference" and any(target.startswith(("block", "node")) for target in param.to)


def _rewrite_string(member: Member | None, rewrite: Callable[[str], str]) -> None:
    """Pass a member's value through `rewrite` if it is a string. One that does not change stays as written."""
    if member is None:
        return
    text = member.value.value
    if not isinstance(text, str):
        return
    new_text = rewrite(text)
    if new_text != text:
        member.value = Tree.holding(new_text)
