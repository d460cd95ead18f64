"""Small changes to a document's text, each in the style of what is around it."""

import json
import re
from collections.abc import Sequence

from packs.base.findings import Refusal
from packs.base.jsonc.edit_tree import COMMENT, Member, Tree
from packs.base.jsonc.source import Source
from packs.documents.compiler.document import KEYS
from packs.documents.edit.pretty_print import INDENT, lay_out

_LAST_LINE = re.compile(r"(?:\r\n|\r|\n)([ \t]*)[^\r\n]*\Z")


class Editor:
    def __init__(self, source: Source) -> None:
        if source.findings:
            raise Refusal(*source.findings)
        self._source = source
        self.root = Tree.of(source)
        newline = re.search(r"\r\n|\r|\n", source.text)
        self._newline = newline[0] if newline else "\n"

    def to_bytes(self) -> bytes:
        """In the encoding that the file came in."""
        text, root = self._source.text, self._source.root
        return self._source.encoding.encode(f"{text[: root.start]}{self.root}{text[root.end :]}")

    def put(self, tree: Tree, steps: Sequence[str], value: Tree) -> None:
        """Set the value at these keys, making the objects on the way. The caller has seen that it can be done."""
        member = tree.member(steps[0])
        if member is None:
            for key in reversed(steps[1:]):
                value = Tree.parse(f"{{{json.dumps(key, ensure_ascii=False)}: {value}}}")
            self.insert(tree, self._place_for(tree, steps[0]), value, steps[0] if tree.is_object else None)
        elif steps[1:]:
            self.put(member.value, steps[1:], value)
        else:
            member.value = self._styled(value, _indent(member.lead), member.head)

    def insert(self, tree: Tree, index: int, value: Tree, key: str | None = None) -> None:
        members = tree.members
        indent = next((each for member in members if (each := _indent(member.lead)) is not None), None)
        if not members and (outer := _indent(tree.tail)) is not None:
            indent = outer + INDENT
        lead = " " if indent is None else self._newline + indent
        head = "" if key is None else json.dumps(key, ensure_ascii=False) + ": "
        new = Member(lead, key, head, self._styled(value, indent, head), comma=",")
        if index == len(members):
            new.comma = members[-1].comma if members else ""
            if members:
                members[-1].comma = ","
        if index == 0 and indent is None:
            new.lead = ""
            if members and not members[0].lead:
                members[0].lead = " "
        # A // comment at the end of the line before would swallow what is put on that line.
        if index and members[index - 1].trail and indent is None:
            new.lead = self._newline + INDENT
        members.insert(index, new)

    def remove(self, tree: Tree, member: Member) -> None:
        """The comment on its own line goes with it. Those above it stay, since they may head a group."""
        members = tree.members
        index = members.index(member)
        del members[index]
        above = list(COMMENT.finditer(member.lead))
        kept = member.lead[: above[-1].end()] if above else ""
        following = members[index].lead if index < len(members) else tree.tail
        if (kept or (index and members[index - 1].trail)) and not re.match(r"[ \t]*[\r\n]", following):
            following = self._newline + (_indent(member.lead) or "") + following.lstrip(" \t")
        elif index == 0 and members and not following.strip(" "):
            following = member.lead
        if index < len(members):
            members[index].lead = kept + following
        else:
            tree.tail = kept + following
            if members:
                members[-1].comma = member.comma

    def list_at(self, *steps: str) -> Tree | None:
        """The document's list at these keys, made if it is missing. None if something else is there."""
        tree = self.root
        for step in steps:
            if not tree.is_object:
                return None
            if tree.member(step) is None:
                self._open(tree, step, "[]" if step == steps[-1] else "{}")
            tree = tree.get(step) or tree
        return tree if tree.is_list else None

    def _open(self, tree: Tree, key: str, brackets: str) -> None:
        """An empty list or object that will take one member a line, if its parent does."""
        index = self._place_for(tree, key)
        self.insert(tree, index, Tree.parse(brackets), key)
        if (indent := _indent(tree.members[index].lead)) is not None:
            tree.members[index].value = Tree.parse(brackets[0] + self._newline + indent + brackets[1])

    def _place_for(self, tree: Tree, key: str) -> int:
        order = KEYS if tree is self.root else ("nodes", "wires")
        later = order[order.index(key) :] if key in order else ()
        return next((n for n, member in enumerate(tree.members) if member.key in later), len(tree.members))

    def _styled(self, value: Tree, indent: str | None, head: str) -> Tree:
        # In the middle of a line there is no indentation to continue from.
        text = (
            lay_out(value, taken=-(2**31)) if indent is None else lay_out(value, indent, len(indent + head))
        )
        return Tree.parse(text.replace("\n", self._newline))


def _indent(space: str) -> str | None:
    """None if what follows this space does not begin a line."""
    match = _LAST_LINE.search(space)
    return match[1] if match else None
