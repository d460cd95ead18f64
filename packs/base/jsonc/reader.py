"""The lossless JSON reader. It takes comments and trailing commas, and keeps positions and decimal text.

It reads past a mistake whose meaning is plain, such as a missing comma, so that one run finds the others.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from packs.base.encoding import Encoding, decode
from packs.base.findings import Finding, Refusal, pointer
from packs.base.jsonc import error_recovery
from packs.base.jsonc.source import BROKEN, Lines, Node, Number, Source

# These bound the reader's time and memory, whatever the file holds.
MAX_BYTES = 4_000_000
MAX_DEPTH = 32
MAX_VALUES = 500_000
MAX_FINDINGS = 100

_BLANK = re.compile(r"[ \t\r\n]*").match
_PLAIN_STRING = re.compile(r'"([^"\\\x00-\x1f]*)"').match
_LITERAL = re.compile(
    r"(?:true|false|null|-?(?:0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?)(?![\w.%°])"
).match
_WORDS = {"true": True, "false": False, "null": None}
_MAX_INTEGER_DIGITS = 100


def read_json(data: bytes, *, most_bytes: int = MAX_BYTES, most_items: Mapping[str, int] = {}) -> Source:
    """`most_items` limits the lists under these top-level keys. Raises Refusal if reading cannot go on."""
    if len(data) > most_bytes:
        raise Refusal(
            Finding(
                rule="file-too-large",
                found=f"The file is larger than the limit of {most_bytes / 1e6:g} MB",
                allowed=f"at most {most_bytes:,} bytes",
                hint="Make it smaller: join blocks, drop long notes, or move data into assets.",
                path="",
                line=1,
                column=1,
            )
        )
    text, encoding = decode(data)
    return read_text(text, encoding, most_items=most_items)


def read_text(text: str, encoding: Encoding, *, most_items: Mapping[str, int] = {}) -> Source:
    reader = _Reader(text, most_items)
    return Source(text, encoding, reader.whole(), reader.findings)


def read_json_strict(data: bytes) -> Source:
    """For a file that is of no use with any mistake in it."""
    source = read_json(data)
    if source.findings:
        raise Refusal(*source.findings)
    return source


class _Reader:
    def __init__(self, text: str, most_items: Mapping[str, int]) -> None:
        self.text = text
        self.most_items = most_items
        self.findings: list[Finding] = []
        self.steps: list[str | int] = []
        self.values = 0

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    def whole(self) -> Node:
        at = self.skip(0)
        if at == len(self.text):
            raise self.stop(0, error_recovery.EMPTY)
        root = self.value(at)
        at = self.skip(root.end)
        if at < len(self.text):
            raise self.stop(at, error_recovery.after_the_end(self.text[at]))
        return root

    def skip(self, at: int) -> int:
        """Past white space and comments."""
        text = self.text
        while True:
            at = _BLANK(text, at).end()  # type: ignore[union-attr]  # It matches nothing too.
            char = text[at : at + 1]
            if char != "/" and char < "\x80":
                return at
            end = error_recovery.end_of_filler(text, at)
            if end is None:
                raise self.stop(at, error_recovery.OPEN_COMMENT)
            if end == at:
                return at
            at = end

    def value(self, at: int) -> Node:
        self.values += 1
        if self.values > MAX_VALUES:
            raise self.stop(at, error_recovery.too_many_values(MAX_VALUES))
        if match := _PLAIN_STRING(self.text, at):
            return Node(match[1], at, match.end())
        char = self.text[at : at + 1]
        if char in ("{", "["):
            if len(self.steps) >= MAX_DEPTH:
                raise self.stop(at, error_recovery.too_deep(MAX_DEPTH))
            return self.object(at) if char == "{" else self.list(at)
        if match := _LITERAL(self.text, at):
            return self.literal(match)
        value, end = self.unusual(at, error_recovery.read_value(self.text, at))
        return Node(value, at, end)

    def literal(self, match: re.Match[str]) -> Node:
        word, at, end = match[0], match.start(), match.end()
        if word in _WORDS:
            return Node(_WORDS[word], at, end)
        # In a list, `1,5` is two numbers.
        if (
            self.steps
            and isinstance(self.steps[-1], str)
            and (slip := error_recovery.decimal_comma(self.text, at, end))
        ):
            return Node(BROKEN, at, self.unusual(at, slip)[1])
        whole = match.lastindex is None and len(word) <= _MAX_INTEGER_DIGITS
        return Node(int(word) if whole else Number(word), at, end)

    def object(self, start: int) -> Node:
        values: dict[str, Any] = {}
        children: dict[str, Node] = {}
        at = self.skip(start + 1)
        while not self.text.startswith("}", at):
            match = _PLAIN_STRING(self.text, at)
            key, end = (
                (match[1], match.end()) if match else self.unusual(at, error_recovery.read_key(self.text, at))
            )
            self.steps.append(key)
            end = self.skip(end)
            if not self.text.startswith(":", end):
                raise self.stop(end, error_recovery.unexpected(self.text, end, "a colon after the key"))
            child = self.value(self.skip(end + 1))
            child.lead = at
            if key in children:
                self.note(at, error_recovery.duplicate_key(key, self.lines.position(children[key].lead)[0]))
                values[key] = BROKEN  # Nobody knows which of the two was meant.
            else:
                values[key], children[key] = child.value, child
            self.steps.pop()
            at = self.next_member(child.end, "}")
        return Node(values, start, at + 1, children)

    def list(self, start: int) -> Node:
        children: list[Node] = []
        most = self.most_items.get(str(self.steps[0])) if len(self.steps) == 1 else None
        at = self.skip(start + 1)
        while not self.text.startswith("]", at):
            if len(children) == most:
                raise self.stop(at, error_recovery.too_many_items(str(self.steps[0]), len(children)))
            self.steps.append(len(children))
            children.append(self.value(at))
            self.steps.pop()
            at = self.next_member(children[-1].end, "]")
        return Node([child.value for child in children], start, at + 1, children)

    def next_member(self, end: int, closer: str) -> int:
        at = end if self.text.startswith(",", end) else self.skip(end)
        if self.text.startswith(",", at):
            return self.skip(at + 1)
        if not self.text.startswith(closer, at):
            if not error_recovery.begins_member(self.text, end, at, closer):
                raise self.stop(at, error_recovery.unexpected(self.text, at, f"a comma or {closer}"))
            self.note(end, error_recovery.MISSING_COMMA)
        return at

    def unusual(self, at: int, reading: error_recovery.Reading) -> tuple[Any, int]:
        if reading.slip is not None:
            if reading.end is None:
                raise self.stop(at, reading.slip)
            self.note(at, reading.slip)
        assert reading.end is not None
        return reading.value, reading.end

    def note(self, at: int, slip: Finding) -> None:
        # One replace-all mends a whole file's quotes, so they are one mistake.
        if slip.rule in error_recovery.OF_THE_WHOLE_FILE and any(
            each.rule == slip.rule for each in self.findings
        ):
            return
        if len(self.findings) >= MAX_FINDINGS:
            raise self.stop(at, error_recovery.too_many_findings(MAX_FINDINGS))
        self.findings.append(self.placed(at, slip))

    def stop(self, at: int, slip: Finding) -> Refusal:
        return Refusal(*self.findings, self.placed(at, slip))

    def placed(self, at: int, slip: Finding) -> Finding:
        line, column = self.lines.position(min(at, len(self.text.rstrip())))
        return replace(slip, path=pointer(*self.steps), line=line, column=column)
