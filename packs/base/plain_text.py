"""Keeps a user's text from acting as anything else: in a terminal, on a page, in a chat or in a shell command."""

import re
from collections.abc import Iterable

_UNSAFE_CHARACTER_PATTERN = (
    "["
    # Control characters, which could move a terminal's cursor or retitle its window.
    "\x00-\x08\x0b-\x1f\x7f-\x9f"
    # Unicode's own line breaks, and the direction marks, which could reorder a line.
    "\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069"
    # Half of a surrogate pair, which UTF-8 cannot hold.
    "\ud800-\udfff"
    "]"
)


def escape_controls(text: str) -> str:
    """Write each control or direction character as a visible JSON escape. Line breaks and tabs stay."""
    if text.isprintable():
        return text
    text = text.replace("\r\n", "\n")
    return re.sub(_UNSAFE_CHARACTER_PATTERN, lambda match: f"\\u{ord(match[0]):04x}", text)


def one_line(text: str) -> str:
    """Escape the text's control characters, line breaks included, and turn its tabs into spaces."""
    return escape_controls(text).replace("\n", "\\n").replace("\t", "    ")


def join_lines(lines: Iterable[str]) -> str:
    """Join lines into one text. A line break inside one of them is escaped, so that it cannot forge another."""
    return "\n".join(one_line(line) for line in lines)


def shell_path(path: object) -> str:
    """Return a file's path as one word of a shell command, for a hint that a person or an agent will run.

    Return the placeholder FILE for a path that a hint cannot show: a backtick would seem to end the command.
    """
    import shlex

    text = str(path)
    if "`" in text or not text.isprintable():
        return "FILE"
    if text.startswith("-"):
        text = f"./{text}"
    return shlex.quote(text)
