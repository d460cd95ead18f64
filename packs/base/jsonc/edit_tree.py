"""JSON text as a tree that can be edited. Comments, spacing and untouched values are written back unchanged."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from packs.base.encoding import Encoding
from packs.base.jsonc.reader import read_text
from packs.base.jsonc.source import Node, Source

COMMENT = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.DOTALL)
# The space and comments before a comma.
_BEFORE_COMMA = re.compile(rf"(?:[^,/]|(?>{COMMENT.pattern}))*+(?=,)", re.DOTALL)
# The comments that begin on the current line, with the space before each.
_COMMENTS_ON_LINE = re.compile(rf"(?:[^\r\n/]*+(?>{COMMENT.pattern}))*+", re.DOTALL)


@dataclass(eq=False)
class Member:
    """An item of a list, or a key and its value, with the text around it. The fields are in the text's order."""

    # The space before the member, and the comments on the lines above it.
    lead: str
    key: str | None
    # The key as it is written, with the colon and all else up to the value.
    head: str
    value: "Tree"
    # The space and comments between the value and its comma.
    gap: str = ""
    comma: str = ""
    # The comments at the end of the member's line.
    trail: str = ""

    def __str__(self) -> str:
        return f"{self.lead}{self.head}{self.value}{self.gap}{self.comma}{self.trail}"


class Tree:
    """A JSON value that can be edited. `str(tree)` gives its text.

    An object or list is split into members only when `members` is first read, so an edit of a large file takes
    time only for the values that it touches.
    """

    def __init__(self, text: str, node: Node) -> None:
        self._text = text
        self._node = node
        self.is_object = isinstance(node.children, dict)
        self.is_list = isinstance(node.children, list)
        # The text between the last member and the closing bracket. It is set when `members` is first read.
        self.tail = ""

    @classmethod
    def of(cls, source: Source) -> Self:
        """Return the tree of a file that has been read."""
        return cls(source.text, source.root)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Return the tree of some JSON text."""
        return cls.of(read_text(text, Encoding()))

    @classmethod
    def holding(cls, value: Any) -> Self:
        """Return the tree of a Python value, written as JSON on one line."""
        return cls.parse(json.dumps(value, ensure_ascii=False))

    @cached_property
    def members(self) -> list[Member]:
        """Return the members of an object or list. Changing this list, or a member of it, edits the tree."""
        if self._node.children is None:
            return []
        children = self._node.members()
        keys: list[str | None] = [None] * len(children)
        if isinstance(self._node.children, dict):
            keys = list(self._node.children)

        text = self._text
        closing_bracket = self._node.end - 1
        offset = self._node.start + 1
        members = []
        for index, child in enumerate(children):
            member = Member(
                lead=text[offset : child.key_start],
                key=keys[index],
                head=text[child.key_start : child.start],
                value=Tree(text, child),
            )
            next_start = closing_bracket
            if index + 1 < len(children):
                next_start = children[index + 1].key_start
            ending_length = _attach_ending(member, text[child.end : next_start])
            offset = child.end + ending_length
            members.append(member)
        self.tail = text[offset:closing_bracket]
        return members

    @property
    def value(self) -> Any:
        """Return the Python value of the tree, with its edits."""
        if not self._is_split():
            return self._node.value
        if self.is_object:
            return {member.key: member.value.value for member in self.members}
        return [member.value.value for member in self.members]

    def __str__(self) -> str:
        if not self._is_split():
            return self._text[self._node.start : self._node.end]
        opener, closer = self.brackets
        members = "".join(map(str, self.members))
        return f"{opener}{members}{self.tail}{closer}"

    @property
    def brackets(self) -> tuple[str, str]:
        """Return the opening and the closing bracket of an object or list."""
        if self.is_object:
            return "{", "}"
        return "[", "]"

    def member(self, step: str) -> Member | None:
        """Return the member with this key or index, or None if there is none."""
        if self.is_list:
            if re.fullmatch(r"[0-9]{1,9}", step) and int(step) < len(self.members):
                return self.members[int(step)]
            return None
        for member in self.members:
            if member.key == step:
                return member
        return None

    def get(self, *steps: str) -> "Tree | None":
        """Return the tree that these keys and indexes lead to, or None if there is none."""
        tree = self
        for step in steps:
            member = tree.member(step)
            if member is None:
                return None
            tree = member.value
        return tree

    def items(self, *steps: str) -> list[Member]:
        """Return the members of the list that these steps lead to. Return no members if there is no list."""
        tree = self.get(*steps)
        if tree is None or not tree.is_list:
            return []
        return tree.members

    def string(self, key: str) -> str | None:
        """Return the string under this key, or None if the key is missing or holds another type."""
        value = self._value_under(key)
        if isinstance(value, str):
            return value
        return None

    def _value_under(self, key: str) -> Any:
        """Return the Python value under this key, or None. An object is not split just for this."""
        if self.is_object and not self._is_split():
            return self._node.value.get(key)
        tree = self.get(key)
        if tree is None:
            return None
        return tree.value

    def _is_split(self) -> bool:
        """Return whether this is an object or list whose `members` have been read, and so may have been edited."""
        return "members" in self.__dict__ and (self.is_object or self.is_list)


def _attach_ending(member: Member, following: str) -> int:
    """Set a member's `gap`, `comma` and `trail` from the text that follows its value. Return their total length."""
    before_comma = _BEFORE_COMMA.match(following)
    if before_comma:
        member.gap = before_comma[0]
        member.comma = ","
    after_comma = len(member.gap) + len(member.comma)

    comments = _COMMENTS_ON_LINE.match(following, after_comma)
    # A comment with no line break after it is about the next member, so it is left for that one.
    if comments and re.search(r"[\r\n]", following[comments.end() :]):
        member.trail = comments[0]
    return after_comma + len(member.trail)
