"""Reads a BVH file: a tree of joints, then a line of numbers for each frame."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from packs.base.encoding import decode, split_lines
from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.importers.bvh.vectors import Vector

MAX_BYTES = 64_000_000
_MAX_NODES, _MAX_HEADER_LINES = 600, 10_000
_LARGEST = 1e9
_CHANNEL = re.compile(r"([xyz])(position|rotation|scale)")
_EXPORT = "Export the clip as BVH again, or mend that line."


@dataclass(slots=True, kw_only=True)
class Node:
    """A joint or an end site. `channels` are (axis, kind, column in a frame), in the file's order."""

    name: str
    parent: int | None
    offset: Vector = (0, 0, 0)
    channels: list[tuple[int, str, int]] = field(default_factory=list)


@dataclass(frozen=True, slots=True, kw_only=True)
class Clip:
    # Parents come before their children.
    nodes: tuple[Node, ...]
    frame_time: float
    promised_frames: int
    # Each frame's line number and text. Only those that are used get parsed.
    lines: tuple[tuple[int, str], ...]
    columns: int

    def frame(self, index: int) -> list[float]:
        line, text = self.lines[index]
        words = text.split()
        if len(words) != self.columns:
            raise broken(
                f"The frame has {len(words)} numbers, and the joints have {self.columns} channels", line
            )
        return [_number(word, line) for word in words]


def broken(found: str, line: int | None = None, hint: str = _EXPORT) -> Refusal:
    return Refusal(Finding(rule="bad-bvh", found=found, line=line, hint=hint))


def read_clip(data: bytes) -> Clip:
    if len(data) > MAX_BYTES:
        raise broken(
            f"The file is over {MAX_BYTES:,} bytes", hint="Export only the part of the clip that you need."
        )
    words = _Words(split_lines(_text(data)))
    if words.peek() != "hierarchy":
        raise broken(
            "The file does not start with HIERARCHY",
            words.line,
            "Give a BVH file, as capture tools export it.",
        )
    words.take()
    nodes = _hierarchy(words)
    words.expect("motion", "frames")
    promised = words.number()
    words.expect("frame", "time")
    frame_time = words.number()
    if not 0.0005 <= frame_time <= 10:
        hint = "Set Frame Time to the seconds between frames, such as 0.033333 for 30 a second."
        raise broken(f"The frame time is {frame_time:g} s", words.line, hint)
    lines, columns = words.remaining_lines(), sum(len(node.channels) for node in nodes)
    # A file that was cut off ends in part of a frame, whose last number may be cut too.
    if 1 < len(lines) < promised or (len(lines) > 1 and len(lines[-1][1].split()) < columns):
        lines = lines[:-1]
    if not lines:
        raise broken("The clip has no frames", words.line, "Export it with its animation.")
    return Clip(
        nodes=tuple(nodes),
        frame_time=frame_time,
        promised_frames=int(promised),
        lines=tuple(lines),
        columns=columns,
    )


def _text(data: bytes) -> str:
    try:
        return decode(data)[0]
    except Refusal:
        # Only the joints' names can be in a legacy encoding, and nothing depends on them.
        return data.decode("latin-1")


def _number(word: str, line: int) -> float:
    try:
        value = math.nan if "_" in word else float(word)
    except ValueError:
        value = math.nan
    if not abs(value) <= _LARGEST:
        hint = "Export it with a decimal point, not a comma." if "," in word else _EXPORT
        raise broken(f"{quoted(word)} is not a number that a clip can hold", line, hint)
    return value


class _Words:
    """The words of the header, in any case. Braces are words of their own, and colons are spaces."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._words = self._split()
        self._next = next(self._words, None)
        self.line = 1

    def _split(self) -> Iterator[tuple[int, str]]:
        for number, text in enumerate(self._lines[:_MAX_HEADER_LINES], 1):
            for word in re.finditer(r"(?i)(?:frames|time)(?=\s*:)|[{}]|[^\s{}:][^\s{}]*", text):
                yield number, word[0]

    def peek(self) -> str:
        return self._next[1].lower() if self._next else ""

    def take(self) -> str:
        if self._next is None:
            raise broken(
                "The file ends before its frames", self.line, "It is cut off. Copy or export it again."
            )
        (self.line, word), self._next = self._next, next(self._words, None)
        return word

    def expect(self, *keywords: str) -> None:
        for keyword in keywords:
            if (word := self.take()).lower() != keyword:
                raise broken(f"{quoted(word)} stands where {keyword.upper()} should", self.line)

    def number(self) -> float:
        word = self.take()
        return _number(word, self.line)

    def name(self) -> str:
        """Up to the opening brace, since a name may have spaces."""
        words: list[str] = []
        while self.peek() != "{":
            words.append(self.take())
            if len(words) > 8:
                raise broken(f"No {{ follows the name {quoted(words[0])}", self.line)
        self.take()
        return " ".join(words)[:64]

    def remaining_lines(self) -> list[tuple[int, str]]:
        return [
            (number, text)
            for number, text in enumerate(self._lines[self.line :], self.line + 1)
            if text.strip()
        ]


def _hierarchy(words: _Words) -> list[Node]:
    nodes: list[Node] = []
    open_nodes: list[int] = []
    columns = 0
    while open_nodes or not nodes or words.peek() == "root":
        word = words.take()
        keyword = word.lower()
        if keyword in (("joint", "end") if open_nodes else ("root",)):
            if len(nodes) == _MAX_NODES:
                raise broken(
                    f"The skeleton has over {_MAX_NODES} joints", words.line, "Export the body's bones only."
                )
            parent, name = open_nodes[-1] if open_nodes else None, words.name()
            open_nodes.append(len(nodes))
            nodes.append(Node(name=name if parent is None or keyword == "joint" else "", parent=parent))
        elif open_nodes and keyword == "offset":
            nodes[open_nodes[-1]].offset = words.number(), words.number(), words.number()
        elif open_nodes and keyword == "channels":
            channels = _channels(words, columns)
            nodes[open_nodes[-1]].channels += channels
            columns += len(channels)
        elif open_nodes and keyword == "}":
            open_nodes.pop()
        else:
            wanted = "JOINT, End Site, OFFSET, CHANNELS or }" if open_nodes else "ROOT"
            raise broken(f"{quoted(word)} stands where {wanted} should", words.line)
    return nodes


def _channels(words: _Words, first_column: int) -> list[tuple[int, str, int]]:
    count = words.number()
    if count not in range(10):
        raise broken(f"A joint has {count:g} channels, and can have 0 to 9", words.line)
    channels = []
    for column in range(first_column, first_column + int(count)):
        word = words.take()
        if not (match := _CHANNEL.fullmatch(word.lower())):
            raise broken(f"{quoted(word)} is not a channel such as Xposition or Zrotation", words.line)
        channels.append(("xyz".index(match[1]), match[2], column))
    return channels
