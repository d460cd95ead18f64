"""JSON text as a tree that can be edited. Untouched parts, comments and spacing are written back as they were."""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from packs.base.encoding import Encoding
from packs.base.jsonc.reader import read_text
from packs.base.jsonc.source import Node, Source

COMMENT = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_BEFORE_COMMA = re.compile(rf"(?:[^,/]|(?>{COMMENT.pattern}))*+(?=,)", re.DOTALL)
_REST_OF_LINE = re.compile(rf"(?:[^\r\n/]*+(?>{COMMENT.pattern}))*+", re.DOTALL)


@dataclass(eq=False)
class Member:
    """An item of a list, or a key and its value. In the text its fields follow one another in this order."""

    # Space, and the comments on the lines above.
    lead: str
    key: str | None
    # The key as written, up to its value.
    head: str
    value: "Tree"
    gap: str = ""
    comma: str = ""
    # The comments at the end of its line.
    trail: str = ""

    def __str__(self) -> str:
        return f"{self.lead}{self.head}{self.value}{self.gap}{self.comma}{self.trail}"


class Tree:
    """A value. It is taken apart only when `members` is first read, so an edit costs what it touches."""

    def __init__(self, text: str, node: Node) -> None:
        self._text, self._node = text, node
        self.is_object = isinstance(node.children, dict)
        self.is_list = isinstance(node.children, list)
        # What lies between the last member and the closing bracket.
        self.tail = ""

    @classmethod
    def of(cls, source: Source) -> Self:
        return cls(source.text, source.root)

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls.of(read_text(text, Encoding()))

    @classmethod
    def holding(cls, value: Any) -> Self:
        return cls.parse(json.dumps(value, ensure_ascii=False))

    @cached_property
    def members(self) -> list[Member]:
        node, text = self._node, self._text
        children = node.members()
        keys = list(node.children) if isinstance(node.children, dict) else [None] * len(children)
        members, at = [], node.start + 1
        for index, child in enumerate(children):
            is_last = index + 1 == len(children)
            member = Member(
                text[at : child.lead], keys[index], text[child.lead : child.start], Tree(text, child)
            )
            at = child.end + _take_ending(
                member, text[child.end : node.end - 1 if is_last else children[index + 1].lead]
            )
            members.append(member)
        self.tail = text[at : node.end - 1] if node.children is not None else ""
        return members

    @property
    def value(self) -> Any:
        if not self._is_apart():
            return self._node.value
        if self.is_object:
            return {member.key: member.value.value for member in self.members}
        return [member.value.value for member in self.members]

    def __str__(self) -> str:
        if not self._is_apart():
            return self._text[self._node.start : self._node.end]
        opener, closer = self.brackets
        return f"{opener}{''.join(map(str, self.members))}{self.tail}{closer}"

    @property
    def brackets(self) -> tuple[str, str]:
        return ("{", "}") if self.is_object else ("[", "]")

    def member(self, step: str) -> Member | None:
        if self.is_list:
            is_index = re.fullmatch(r"[0-9]{1,9}", step) and int(step) < len(self.members)
            return self.members[int(step)] if is_index else None
        return next((member for member in self.members if member.key == step), None)

    def get(self, *steps: str) -> "Tree | None":
        member = self.member(steps[0])
        if member is None:
            return None
        return member.value.get(*steps[1:]) if steps[1:] else member.value

    def items(self, *steps: str) -> list[Member]:
        """The members of the list at these steps, or none if there is no list."""
        tree = self.get(*steps)
        return tree.members if tree and tree.is_list else []

    def string(self, key: str) -> str | None:
        value = self._node.value.get(key) if self.is_object and not self._is_apart() else self._own(key)
        return value if isinstance(value, str) else None

    def _own(self, key: str) -> Any:
        tree = self.get(key)
        return tree and tree.value

    def _is_apart(self) -> bool:
        return "members" in self.__dict__ and (self.is_object or self.is_list)


def _take_ending(member: Member, between: str) -> int:
    """Give a member its share of the text that follows it, and say how long that is."""
    if before := _BEFORE_COMMA.match(between):
        member.gap, member.comma = before[0], ","
    start = len(member.gap + member.comma)
    comments = _REST_OF_LINE.match(between, start)
    # With no line break after it, a comment is about what follows.
    if comments and re.search(r"[\r\n]", between[comments.end() :]):
        member.trail = comments[0]
    return start + len(member.trail)
