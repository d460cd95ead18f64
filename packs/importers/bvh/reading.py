"""Reads a BVH file, which holds a tree of joints and then a line of numbers for each frame."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from packs.base.encoding import decode_text, split_lines
from packs.base.findings import Finding, Refusal
from packs.base.hints import quoted
from packs.importers.bvh.vectors import ZERO, Vector

MAX_BYTES = 64_000_000
_MAX_NODES = 600
_MAX_HEADER_LINES = 10_000
_MAX_CHANNELS_PER_NODE = 9
_MAX_NAME_WORDS = 8
_MAX_NAME_LENGTH = 64
_MAX_NUMBER = 1e9
_MIN_FRAME_SECONDS = 0.0005
_MAX_FRAME_SECONDS = 10
_CHANNEL_NAME = re.compile(r"([xyz])(position|rotation|scale)")
# "Frames" or "Time" before a colon, or a brace, or any other word.
_HEADER_WORD = re.compile(r"(?i)(?:frames|time)(?=\s*:)|[{}]|[^\s{}:][^\s{}]*")
_EXPORT_AGAIN = "Export the clip as BVH again, or mend that line."


class Channel(NamedTuple):
    """One number that every frame gives for a joint."""

    # 0 for x, 1 for y and 2 for z.
    axis: int
    # "position", "rotation" or "scale".
    kind: str
    # Where the number is in a frame's line.
    column: int


class TextOnLine(NamedTuple):
    """A piece of the file, with its line number for errors."""

    line: int
    text: str


@dataclass(slots=True, kw_only=True)
class Node:
    """A joint, or an end site, which has an empty name. Nodes refer to each other by index."""

    name: str
    parent: int | None
    offset: Vector = ZERO
    # In the file's order.
    channels: list[Channel] = field(default_factory=list)


@dataclass(frozen=True, slots=True, kw_only=True)
class Clip:
    """The contents of a BVH file."""

    # Parents come before their children.
    nodes: tuple[Node, ...]
    frame_seconds: float
    # The number of frames that the header states. A file that was cut off has fewer.
    promised_frames: int
    # The frames stay as text, so that only those that are used get parsed.
    frame_lines: tuple[TextOnLine, ...]
    channel_count: int

    def parse_frame(self, index: int) -> list[float]:
        """Return a frame's numbers, one for each channel. Raises Refusal if its line is damaged."""
        line, text = self.frame_lines[index]
        words = text.split()
        if len(words) != self.channel_count:
            found = f"The frame has {len(words)} numbers, and the joints have {self.channel_count} channels"
            raise _bad_bvh_error(found, line)
        return [_parse_number(word, line) for word in words]


def read_clip(data: bytes) -> Clip:
    """Parse a BVH file's header, and find its frames. Raises Refusal."""
    if len(data) > MAX_BYTES:
        hint = "Export only the part of the clip that you need."
        raise _bad_bvh_error(f"The file is over {MAX_BYTES:,} bytes", hint=hint)
    header = _HeaderReader(split_lines(_decode(data)))
    if header.peek() != "hierarchy":
        hint = "Give a BVH file, as capture tools export it."
        raise _bad_bvh_error("The file does not start with HIERARCHY", header.line, hint)
    header.take_word()
    nodes = _read_hierarchy(header)
    header.expect("motion", "frames")
    promised_frames = header.take_number()
    header.expect("frame", "time")
    frame_seconds = header.take_number()
    if not _MIN_FRAME_SECONDS <= frame_seconds <= _MAX_FRAME_SECONDS:
        hint = "Set Frame Time to the seconds between frames, such as 0.033333 for 30 a second."
        raise _bad_bvh_error(f"The frame time is {frame_seconds:g} s", header.line, hint)

    frame_lines = header.remaining_lines()
    if not frame_lines:
        raise _bad_bvh_error("The clip has no frames", header.line, "Export it with its animation.")
    channel_count = sum(len(node.channels) for node in nodes)
    # A file that was cut off ends in part of a frame, whose last number may be cut too.
    is_cut_off = len(frame_lines) < promised_frames or len(frame_lines[-1].text.split()) < channel_count
    if is_cut_off and len(frame_lines) > 1:
        frame_lines.pop()
    return Clip(
        nodes=tuple(nodes),
        frame_seconds=frame_seconds,
        promised_frames=int(promised_frames),
        frame_lines=tuple(frame_lines),
        channel_count=channel_count,
    )


def _bad_bvh_error(found: str, line: int | None = None, hint: str = _EXPORT_AGAIN) -> Refusal:
    return Refusal(Finding(rule="bad-bvh", found=found, line=line, hint=hint))


def _decode(data: bytes) -> str:
    """Return the file's text. A file that is not Unicode is read as Latin-1.

    Only the joints' names can be in a legacy encoding, and nothing depends on them, so such a file is usable.
    """
    try:
        return decode_text(data)
    except UnicodeDecodeError:
        return data.decode("latin-1")


def _parse_number(word: str, line: int) -> float:
    """Return the word as a finite number of a sensible size. Raises Refusal."""
    try:
        value = float(word)
    except ValueError:
        value = math.nan
    # Python reads "1_000" as a number, but BVH does not. The comparison is false for NaN.
    if "_" not in word and abs(value) <= _MAX_NUMBER:
        return value
    hint = _EXPORT_AGAIN
    if "," in word:
        hint = "Export it with a decimal point, not a comma."
    raise _bad_bvh_error(f"{quoted(word)} is not a number that a clip can hold", line, hint)


class _HeaderReader:
    """Reads the header word by word. Keywords may be in any case, braces are words, and colons are spaces."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._words = self._split_into_words()
        self._next_word = next(self._words, None)
        # The line of the word that was taken last.
        self.line = 1

    def _split_into_words(self) -> Iterator[TextOnLine]:
        for line, text in enumerate(self._lines[:_MAX_HEADER_LINES], start=1):
            for match in _HEADER_WORD.finditer(text):
                yield TextOnLine(line, match[0])

    def peek(self) -> str:
        """Return the next word in lower case without taking it, or "" at the end."""
        if self._next_word is None:
            return ""
        return self._next_word.text.lower()

    def take_word(self) -> str:
        """Return the next word and move past it. Refuse a file that has no more."""
        word = self._next_word
        if word is None:
            hint = "It is cut off. Copy or export it again."
            raise _bad_bvh_error("The file ends before its frames", self.line, hint)
        self.line = word.line
        self._next_word = next(self._words, None)
        return word.text

    def expect(self, *keywords: str) -> None:
        """Take the next words, and raise Refusal unless they are these keywords."""
        for keyword in keywords:
            word = self.take_word()
            if word.lower() != keyword:
                raise _bad_bvh_error(f"{quoted(word)} stands where {keyword.upper()} should", self.line)

    def take_number(self) -> float:
        word = self.take_word()
        return _parse_number(word, self.line)

    def take_name(self) -> str:
        """Take a joint's name, which may have spaces, and the opening brace after it."""
        words: list[str] = []
        while self.peek() != "{":
            words.append(self.take_word())
            if len(words) > _MAX_NAME_WORDS:
                raise _bad_bvh_error(f"No {{ follows the name {quoted(words[0])}", self.line)
        self.take_word()
        return " ".join(words)[:_MAX_NAME_LENGTH]

    def remaining_lines(self) -> list[TextOnLine]:
        """Return the lines after the current one, without the blank ones."""
        remaining = []
        for line, text in enumerate(self._lines[self.line :], start=self.line + 1):
            if text.strip():
                remaining.append(TextOnLine(line, text))
        return remaining


def _read_hierarchy(header: _HeaderReader) -> list[Node]:
    """Read one or more ROOT sections, and return all of their nodes, parents first."""
    nodes: list[Node] = []
    # The indexes of the nodes whose closing brace has not come yet, outermost first.
    open_nodes: list[int] = []
    channel_count = 0
    while open_nodes or not nodes or header.peek() == "root":
        word = header.take_word()
        keyword = word.lower()
        if not open_nodes:
            if keyword != "root":
                raise _bad_bvh_error(f"{quoted(word)} stands where ROOT should", header.line)
            open_nodes.append(_add_node(header, nodes, keyword, parent=None))
        elif keyword in ("joint", "end"):
            open_nodes.append(_add_node(header, nodes, keyword, parent=open_nodes[-1]))
        elif keyword == "offset":
            nodes[open_nodes[-1]].offset = (header.take_number(), header.take_number(), header.take_number())
        elif keyword == "channels":
            channels = _read_channels(header, first_column=channel_count)
            nodes[open_nodes[-1]].channels.extend(channels)
            channel_count += len(channels)
        elif keyword == "}":
            open_nodes.pop()
        else:
            expected = "JOINT, End Site, OFFSET, CHANNELS or }"
            raise _bad_bvh_error(f"{quoted(word)} stands where {expected} should", header.line)
    return nodes


def _add_node(header: _HeaderReader, nodes: list[Node], keyword: str, parent: int | None) -> int:
    """Read the name after ROOT, JOINT or End, add the node to `nodes`, and return its index."""
    if len(nodes) == _MAX_NODES:
        hint = "Export the body's bones only."
        raise _bad_bvh_error(f"The skeleton has over {_MAX_NODES} joints", header.line, hint)
    name = header.take_name()
    if keyword == "end":
        name = ""
    nodes.append(Node(name=name, parent=parent))
    return len(nodes) - 1


def _read_channels(header: _HeaderReader, first_column: int) -> list[Channel]:
    """Read the count and the names that follow CHANNELS."""
    count = header.take_number()
    if not count.is_integer() or not 0 <= count <= _MAX_CHANNELS_PER_NODE:
        found = f"A joint has {count:g} channels, and can have 0 to {_MAX_CHANNELS_PER_NODE}"
        raise _bad_bvh_error(found, header.line)
    channels = []
    for column in range(first_column, first_column + int(count)):
        word = header.take_word()
        match = _CHANNEL_NAME.fullmatch(word.lower())
        if match is None:
            raise _bad_bvh_error(
                f"{quoted(word)} is not a channel such as Xposition or Zrotation", header.line
            )
        channels.append(Channel(axis="xyz".index(match[1]), kind=match[2], column=column))
    return channels
