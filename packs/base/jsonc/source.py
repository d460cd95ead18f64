"""The result of reading a JSON file: its values, and where each of them is in the text."""

import re
from array import array
from bisect import bisect_right
from dataclasses import replace
from enum import Enum
from functools import cached_property
from typing import Any, Self

from packs.base.encoding import Encoding
from packs.base.findings import Finding


class Mistake(Enum):
    """The type of `BROKEN`."""

    BROKEN = "broken"


# Replaces a value whose mistake has been reported, so that later checks do not report it again.
BROKEN = Mistake.BROKEN


class Number(float):
    """A number that is not a plain integer. Its `repr` is the text as written, and only that text is compiled."""

    __slots__ = ("text",)
    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __repr__(self) -> str:
        return self.text


class Node:
    """A JSON value, and the offsets in the text at which it starts and ends."""

    __slots__ = ("children", "end", "key_start", "start", "value")

    def __init__(
        self, value: Any, start: int, end: int, children: "dict[str, Node] | list[Node] | None" = None
    ) -> None:
        self.value = value
        self.start = start
        self.end = end
        # Where the value's key begins. For a value without a key, this is the same as `start`.
        self.key_start = start
        self.children = children

    def child(self, step: str | int) -> "Node | None":
        """Return the node under this key or index, or None if there is none."""
        if isinstance(self.children, dict):
            return self.children.get(str(step))
        if self.children and str(step).isdecimal() and int(step) < len(self.children):
            return self.children[int(step)]
        return None

    def members(self) -> list["Node"]:
        """Return an object's values or a list's items, in the order of the text."""
        if self.children is None:
            return []
        if isinstance(self.children, dict):
            return list(self.children.values())
        return list(self.children)


class Lines:
    """Converts offsets in a text to lines and columns."""

    def __init__(self, text: str) -> None:
        self._line_starts = array("L", [0])
        for line_break in re.finditer(r"\r\n|\r|\n", text):
            self._line_starts.append(line_break.end())

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and the column of an offset, both counted from 1."""
        line = bisect_right(self._line_starts, offset)
        column = offset - self._line_starts[line - 1] + 1
        return line, column


class Source:
    """A JSON file that has been read. Its comments are only in `text`, between the nodes."""

    def __init__(self, text: str, encoding: Encoding, root: Node, findings: list[Finding]) -> None:
        self.text = text
        self.encoding = encoding
        self.root = root
        # The mistakes that did not stop the reader.
        self.findings = findings

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self.text)

    def find(self, path: str) -> Node | None:
        """Return the node at a JSON Pointer, or None if there is none."""
        node, is_exact = self._follow_path(path)
        if not is_exact:
            return None
        return node

    def locate(self, finding: Finding) -> Finding:
        """Return the finding with the line and column of its path added.

        If nothing is at that path, the position is that of the closest object or list above it.
        """
        if finding.line is not None or finding.path is None:
            return finding
        node, _ = self._follow_path(finding.path)
        offset = node.start
        if finding.rule == "unknown-key":
            offset = node.key_start
        line, column = self._lines.position(offset)
        return replace(finding, line=line, column=column)

    def _follow_path(self, path: str) -> tuple[Node, bool]:
        """Return the deepest node that exists along a JSON Pointer, and whether it is the pointer's own target."""
        node = self.root
        for step in steps_of(path):
            child = node.child(step)
            if child is None:
                return node, False
            node = child
        return node, True


def steps_of(path: str) -> list[str]:
    """Split a JSON Pointer into its keys and indexes."""
    return [step.replace("~1", "/").replace("~0", "~") for step in path.split("/")[1:]]
