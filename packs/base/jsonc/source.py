"""A JSON file as it was written: its values, and where each of them is in the text."""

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
    BROKEN = "broken"


# Stands for a value whose mistake has been reported, so that nothing more is said about it.
BROKEN = Mistake.BROKEN


class Number(float):
    """A number that is not a plain integer. Its `repr` is the text as written, which is all that we compile."""

    __slots__ = ("text",)
    text: str

    def __new__(cls, text: str) -> Self:
        number = super().__new__(cls, text)
        number.text = text
        return number

    def __repr__(self) -> str:
        return self.text


class Node:
    """A value and its span. `lead` is where its key begins, or the same as `start` if it has none."""

    __slots__ = ("children", "end", "lead", "start", "value")

    def __init__(
        self, value: Any, start: int, end: int, children: "dict[str, Node] | list[Node] | None" = None
    ) -> None:
        self.value = value
        self.lead = self.start = start
        self.end = end
        self.children = children

    def child(self, step: str | int) -> "Node | None":
        if isinstance(self.children, dict):
            return self.children.get(str(step))
        if self.children and str(step).isdecimal() and int(step) < len(self.children):
            return self.children[int(step)]
        return None

    def members(self) -> list["Node"]:
        """An object's values or a list's items, in the order of the text."""
        return list(self.children.values() if isinstance(self.children, dict) else self.children or ())


class Lines:
    def __init__(self, text: str) -> None:
        self._starts = array("L", [0])
        self._starts.extend(end.end() for end in re.finditer(r"\r\n|\r|\n", text))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column, both counted from 1."""
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1


class Source:
    """`findings` are the mistakes that the reader could read past. Comments stay in `text`, between spans."""

    def __init__(self, text: str, encoding: Encoding, root: Node, findings: list[Finding]) -> None:
        self.text = text
        self.encoding = encoding
        self.root = root
        self.findings = findings

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self.text)

    def find(self, path: str) -> Node | None:
        node, whole = self._deepest(path)
        return node if whole else None

    def locate(self, finding: Finding) -> Finding:
        """The finding with the line and column of its path, or of the nearest thing that holds it."""
        if finding.line is not None or finding.path is None:
            return finding
        node, _ = self._deepest(finding.path)
        line, column = self._lines.position(node.lead if finding.rule == "unknown-key" else node.start)
        return replace(finding, line=line, column=column)

    def _deepest(self, path: str) -> tuple[Node, bool]:
        node = self.root
        for step in steps_of(path):
            child = node.child(step)
            if child is None:
                return node, False
            node = child
        return node, True


def steps_of(path: str) -> list[str]:
    """The keys and indexes of a JSON Pointer."""
    return [step.replace("~1", "/").replace("~0", "~") for step in path.split("/")[1:]]
