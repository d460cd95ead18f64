"""Reads JSON with comments and trailing commas. It keeps the position of each value and the text of each decimal.

The reader continues after a mistake whose meaning is clear, such as a missing comma, so that one run finds the
other mistakes too. This module reads correct JSON quickly, and `error_recovery` handles everything else.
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

# These limit the reader's time and memory, whatever the file holds.
MAX_BYTES = 4_000_000
MAX_DEPTH = 32
MAX_VALUES = 500_000
MAX_FINDINGS = 100
_MAX_INTEGER_DIGITS = 100

_match_white_space = re.compile(r"[ \t\r\n]*").match
# A string with no escapes in it.
_match_plain_string = re.compile(r'"([^"\\\x00-\x1f]*)"').match
# A keyword or a number. The two groups are a number's decimals and its exponent.
_match_literal = re.compile(
    r"(?:true|false|null|-?(?:0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?)(?![\w.%°])"
).match
_KEYWORDS = {"true": True, "false": False, "null": None}
_FIRST_NON_ASCII = "\x80"


def read_json(data: bytes, *, most_bytes: int = MAX_BYTES, most_items: Mapping[str, int] = {}) -> Source:
    """Read a JSON file. Mistakes that do not stop the reader are in the result's `findings`.

    `most_items` limits the length of the lists under some top-level keys. Raises a Refusal if reading cannot go on.
    """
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
    """Read JSON text that is already decoded, in the same way as `read_json`."""
    reader = _Reader(text, most_items)
    root = reader.read_root()
    return Source(text, encoding, root, reader.findings)


def read_json_strict(data: bytes) -> Source:
    """Read a JSON file, and raise a Refusal if it has any mistake at all."""
    source = read_json(data)
    if source.findings:
        raise Refusal(*source.findings)
    return source


class _Reader:
    """A recursive-descent parser for one text. Its methods take and return offsets into that text."""

    def __init__(self, text: str, max_items: Mapping[str, int]) -> None:
        self.text = text
        self.max_items = max_items
        self.findings: list[Finding] = []
        # The keys and indexes that lead to the value being read.
        self.steps: list[str | int] = []
        self.value_count = 0

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    def read_root(self) -> Node:
        """Read the text's one top-level value, and check that nothing follows it."""
        offset = self.skip_space(0)
        if offset == len(self.text):
            raise self.refusal(0, error_recovery.EMPTY_FILE)
        root = self.read_value(offset)
        offset = self.skip_space(root.end)
        if offset < len(self.text):
            raise self.refusal(offset, error_recovery.text_after_end(self.text[offset]))
        return root

    def skip_space(self, offset: int) -> int:
        """Return the offset of the next character that is neither white space nor in a comment."""
        text = self.text
        while True:
            offset = _match_white_space(text, offset).end()  # type: ignore[union-attr]  # It always matches.
            char = text[offset : offset + 1]
            if char != "/" and char < _FIRST_NON_ASCII:
                return offset
            end = error_recovery.skip_comment_or_unusual_space(text, offset)
            if end is None:
                raise self.refusal(offset, error_recovery.UNCLOSED_COMMENT)
            if end == offset:
                return offset
            offset = end

    def read_value(self, start: int) -> Node:
        """Read the value of any type that begins at `start`."""
        self.value_count += 1
        if self.value_count > MAX_VALUES:
            raise self.refusal(start, error_recovery.too_many_values(MAX_VALUES))

        string = _match_plain_string(self.text, start)
        if string:
            return Node(string[1], start, string.end())

        char = self.text[start : start + 1]
        if char in ("{", "["):
            if len(self.steps) >= MAX_DEPTH:
                raise self.refusal(start, error_recovery.too_deep(MAX_DEPTH))
            if char == "{":
                return self.read_object(start)
            return self.read_list(start)

        literal = _match_literal(self.text, start)
        if literal:
            return self.read_literal(literal)

        token = error_recovery.read_value(self.text, start)
        end = self.accept_token(start, token)
        return Node(token.value, start, end)

    def read_literal(self, match: re.Match[str]) -> Node:
        """Return the node of a number, `true`, `false` or `null`."""
        word = match[0]
        start, end = match.span()
        if word in _KEYWORDS:
            return Node(_KEYWORDS[word], start, end)

        # Only in an object can `1,5` be a decimal comma. In a list it is two numbers.
        is_in_object = self.steps and isinstance(self.steps[-1], str)
        if is_in_object:
            token = error_recovery.read_decimal_comma(self.text, start, end)
            if token:
                return Node(BROKEN, start, self.accept_token(start, token))

        has_decimals_or_exponent = match.lastindex is not None
        if has_decimals_or_exponent or len(word) > _MAX_INTEGER_DIGITS:
            return Node(Number(word), start, end)
        return Node(int(word), start, end)

    def read_object(self, start: int) -> Node:
        values: dict[str, Any] = {}
        children: dict[str, Node] = {}
        offset = self.skip_space(start + 1)
        while not self.text.startswith("}", offset):
            key, key_end = self.read_key(offset)
            self.steps.append(key)
            colon = self.skip_space(key_end)
            if not self.text.startswith(":", colon):
                raise self.refusal(
                    colon, error_recovery.unexpected(self.text, colon, "a colon after the key")
                )
            child = self.read_value(self.skip_space(colon + 1))
            child.key_start = offset

            if key in children:
                first_line, _ = self.lines.position(children[key].key_start)
                self.report(offset, error_recovery.duplicate_key(key, first_line))
                values[key] = BROKEN  # There is no way to tell which of the two values was meant.
            else:
                values[key] = child.value
                children[key] = child
            self.steps.pop()
            offset = self.skip_comma(child.end, "}")
        return Node(values, start, offset + 1, children)

    def read_key(self, start: int) -> tuple[str, int]:
        """Return the key that begins at `start`, and the offset at which it ends."""
        string = _match_plain_string(self.text, start)
        if string:
            return string[1], string.end()
        token = error_recovery.read_key(self.text, start)
        return token.value, self.accept_token(start, token)

    def read_list(self, start: int) -> Node:
        max_items = None
        if len(self.steps) == 1:
            max_items = self.max_items.get(str(self.steps[0]))

        children: list[Node] = []
        offset = self.skip_space(start + 1)
        while not self.text.startswith("]", offset):
            if len(children) == max_items:
                raise self.refusal(offset, error_recovery.too_many_items(str(self.steps[0]), len(children)))
            self.steps.append(len(children))
            child = self.read_value(offset)
            children.append(child)
            self.steps.pop()
            offset = self.skip_comma(child.end, "]")
        values = [child.value for child in children]
        return Node(values, start, offset + 1, children)

    def skip_comma(self, value_end: int, closer: str) -> int:
        """Return the offset of the next member, or of the closing bracket. Report a missing comma."""
        if self.text.startswith(",", value_end):
            return self.skip_space(value_end + 1)
        offset = self.skip_space(value_end)
        if self.text.startswith(",", offset):
            return self.skip_space(offset + 1)
        if self.text.startswith(closer, offset):
            return offset
        if not error_recovery.is_only_comma_missing(self.text, value_end, offset, closer):
            raise self.refusal(offset, error_recovery.unexpected(self.text, offset, f"a comma or {closer}"))
        self.report(value_end, error_recovery.MISSING_COMMA)
        return offset

    def accept_token(self, start: int, token: error_recovery.Token) -> int:
        """Report the token's mistake, if it has one, and return its end. Raises a Refusal if it has no end."""
        if token.end is None:
            assert token.mistake is not None
            raise self.refusal(start, token.mistake)
        if token.mistake is not None:
            self.report(start, token.mistake)
        return token.end

    def report(self, offset: int, mistake: Finding) -> None:
        """Record a mistake that does not stop the reader. Raises a Refusal if there are too many already."""
        if mistake.rule in error_recovery.RULES_REPORTED_ONCE and self.has_reported(mistake.rule):
            return
        if len(self.findings) >= MAX_FINDINGS:
            raise self.refusal(offset, error_recovery.too_many_findings(MAX_FINDINGS))
        self.findings.append(self.with_position(offset, mistake))

    def has_reported(self, rule: str) -> bool:
        return any(finding.rule == rule for finding in self.findings)

    def refusal(self, offset: int, mistake: Finding) -> Refusal:
        """Return the Refusal for a mistake that stops the reader. It carries the earlier mistakes too."""
        return Refusal(*self.findings, self.with_position(offset, mistake))

    def with_position(self, offset: int, mistake: Finding) -> Finding:
        """Return the finding with the current path, and with the line and column of `offset`."""
        end_of_text = len(self.text.rstrip())
        line, column = self.lines.position(min(offset, end_of_text))
        return replace(mistake, path=pointer(*self.steps), line=line, column=column)
