"""Giving a block or node another id, everywhere that its document names it."""

import re
from collections.abc import Callable

from packs.base.jsonc.edit_tree import Member, Tree
from packs.documents.compiler.formulas import parser
from packs.documents.edit.typed_walk import block_members, trace_block
from packs.engine.profile import Profile

_FIRST_ARGUMENT = re.compile(r"((?<![^;\n])[^:;\n]*+:(?!\s*screenshot)[^:;\n]*+:)([^:;\n]*)")


def rename(root: Tree, old: str, new: str, profile: Profile) -> None:
    def whole(text: str) -> str:
        return new if text == old else text

    def owner(text: str) -> str:
        """In `id`, `id.port` or `id.property`."""
        id, dot, rest = text.partition(".")
        return id.replace(old, new) + dot + rest if id.strip() == old else text

    def script(text: str) -> str:
        """In `TIME:ACTION:ARGS;...`. A screenshot's argument is a file."""
        return _FIRST_ARGUMENT.sub(lambda match: match[1] + owner(match[2]), text)

    for block in block_members(root):
        _rewrite(block.value.member("id"), whole)
        for member, param, _ in trace_block(block.value, profile):
            if param is None or param.type in ("record", "union"):
                continue
            if param.type == "reference" and any(to.startswith(("block", "node")) for to in param.to):
                _rewrite(member, whole)
            _rewrite(member.value.member("expr"), lambda text: parser.rename(text, old, new))
            _rewrite(member.value.member("use"), owner)
    for wire in root.items("logic", "wires"):
        for end in wire.value.members:
            _rewrite(end, owner)
    for test in root.items("tests"):
        _rewrite(test.value.member("commands"), script)
        for expectation in test.value.items("expect"):
            _rewrite(expectation.value.member("get"), owner)


def _rewrite(member: Member | None, change: Callable[[str], str]) -> None:
    if member and isinstance(text := member.value.value, str) and change(text) != text:
        member.value = Tree.holding(change(text))
