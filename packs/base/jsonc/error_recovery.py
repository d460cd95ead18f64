"""The slow path of the JSON reader: it reads strings with escapes, and explains text that is not valid JSON."""

import json
import re
from typing import Any, NamedTuple

from packs.base.findings import Finding
from packs.base.hints import quoted
from packs.base.jsonc.source import BROKEN

# One search and replace fixes all the quotes in a file, so they count as one mistake.
RULES_REPORTED_ONCE = ("curly-quotes", "single-quotes")

EMPTY_FILE = Finding(
    rule="empty-file",
    found="The file is empty",
    hint="Write a JSON object in it. `studio new KIND ID` makes a document to start from.",
)
UNCLOSED_COMMENT = Finding(rule="cut-off-file", found="This comment never ends", hint="Close it with */.")
MISSING_COMMA = Finding(rule="json-syntax", found="A comma is missing", hint="Put a comma after this value.")
_CUT_OFF_FILE = Finding(
    rule="cut-off-file",
    found="The file is cut off: it ends before every bracket and quote is closed",
    hint="Add the missing end, or save or copy the whole file again.",
)

_CURLY_QUOTES = "“”„‟‘’«»"
_ALL_QUOTES = "\"'" + _CURLY_QUOTES
_STRING = r'"((?:[^"\\\r\n]++|\\[^\r\n])*+)"'
# A string between quotes of any kind. A quote closes it only where JSON's punctuation follows, and is text elsewhere.
_STRING_IN_ANY_QUOTES = rf"[{_ALL_QUOTES}]([^\r\n]*?)[{_ALL_QUOTES}](?=[ \t]*(?:[,:\]}}\r\n]|//|/\*|$))"
_BARE_WORD = r"[^\s,:\[\]{}\"\x00-\x1f]++"

# How many characters of the user's text a finding repeats.
_MAX_EXCERPT_LENGTH = 80
# How far before an unexpected character to look for a curly quote that may have caused it.
_MAX_LOOK_BACK = 200


class Token(NamedTuple):
    """A key or a scalar value that the slow path has read."""

    value: Any
    # The offset at which the token ends, or None if reading cannot go on.
    end: int | None
    mistake: Finding | None = None


def skip_comment_or_unusual_space(text: str, offset: int) -> int | None:
    """Return the offset after one comment, or after unusual spaces such as text pasted from a web page has.

    Return `offset` itself if neither begins there, and None if a comment is never closed.
    """
    if text.startswith("/*", offset):
        closer = text.find("*/", offset + len("/*"))
        if closer < 0:
            return None
        return closer + len("*/")
    match = _match_at(r"//[^\r\n]*|[\s\ufeff\u200b]+", text, offset)
    if match is None:
        return offset
    return match.end()


def read_key(text: str, start: int) -> Token:
    """Read a key that is not a plain string: it has escapes, the wrong quotes or no quotes."""
    if _is_quote_at(text, start):
        token = _read_string(text, start)
        if token.value is BROKEN:
            # A key must be a string, so the text as written stands in for it.
            return token._replace(value=quoted(text[start : token.end]))
        return token

    bare_key = _match_at(rf"({_BARE_WORD})(?=\s*:)", text, start)
    if bare_key is None:
        return _fatal_token(unexpected(text, start, "a key in double quotes, or }"))
    mistake = _syntax_error(f"The key {quoted(bare_key[1])} has no quotes", "Put it in double quotes.")
    return Token(bare_key[1], bare_key.end(), mistake)


def read_value(text: str, start: int) -> Token:
    """Read a value that the fast path cannot: a string with escapes or the wrong quotes, or a bare word."""
    if _is_quote_at(text, start):
        return _read_string(text, start)

    word = _match_at(_BARE_WORD, text, start)
    # A file that begins with a bare word is not JSON at all.
    if word is None or start == 0:
        return _fatal_token(unexpected(text, start, "a value"))
    if word.end() == len(text):
        return _fatal_token(_CUT_OFF_FILE)
    return Token(BROKEN, word.end(), _explain_bare_word(word[0]))


def _explain_bare_word(word: str) -> Finding:
    """Return the finding for a value that has no quotes and is not a JSON number or keyword."""
    if word.lstrip("+-").lower() in ("nan", "infinity", "inf"):
        return Finding(
            rule="not-a-number", found=f"{word} is not a JSON number", hint="Write a finite number."
        )
    if word in ("True", "False", "TRUE", "FALSE"):
        return _syntax_error(f"{word} is not JSON", f"Write {word.lower()}.")
    if re.fullmatch(r"[-+]?[0-9.]+", word):
        hint = "Write digits on both sides of a point, with no + and no leading zeros, as in 0.5."
        return _syntax_error(f"{quoted(word)} is not a JSON number", hint)
    return _syntax_error(f"{quoted(word)} has no quotes", f"Put it in double quotes: {quoted(word)}.")


def _read_string(text: str, start: int) -> Token:
    """Read a string that begins with a quote of any kind."""
    string = _match_at(_STRING, text, start)
    if string:
        return _unescape_string(string)

    string = _match_at(_STRING_IN_ANY_QUOTES, text, start)
    if string:
        opener = string[0][0]
        closer = string[0][-1]
        if opener != '"' or closer in _CURLY_QUOTES:
            return Token(string[1], string.end(), _wrong_quotes(opener, closer))

    has_later_line = re.compile(r"[\r\n]\s*+\S").search(text, start)
    if not has_later_line:
        return _fatal_token(_CUT_OFF_FILE)
    hint = 'Close it with a straight " on the same line. Write a line break inside it as \\n.'
    return _fatal_token(_syntax_error("This string never ends", hint))


def _wrong_quotes(opener: str, closer: str) -> Finding:
    """Return the finding for a string in single or curly quotes."""
    hint = 'Use straight double quotes (") around every key and string, here and in the rest of the file.'
    if opener == "'" and closer == "'":
        return Finding(rule="single-quotes", found="Single quotes", hint=hint)
    return Finding(rule="curly-quotes", found="Curly quotes, as a word processor types them", hint=hint)


def _unescape_string(string: re.Match[str]) -> Token:
    """Decode the escapes of a string in double quotes. The token is BROKEN if the string is not valid."""
    try:
        value = json.loads(string[0])
        value.encode()  # This fails for a lone surrogate.
    except json.JSONDecodeError as error:
        if "control" in error.msg:
            found = "The string holds a control character"
            hint = "Delete it, or write a tab as \\t."
        else:
            found = f"{string[0][:_MAX_EXCERPT_LENGTH]} has a backslash that begins no escape"
            hint = "Write a backslash as \\\\. In a path, / works on every system."
        return Token(BROKEN, string.end(), _syntax_error(found, hint))
    except UnicodeEncodeError as error:
        code_point = ord(error.object[error.start])
        found = f"A lone surrogate, \\u{code_point:04x}: half of a character"
        hint = "Delete it, or write the whole character."
        return Token(BROKEN, string.end(), Finding(rule="lone-surrogate", found=found, hint=hint))
    return Token(value, string.end())


def read_decimal_comma(text: str, start: int, end: int) -> Token | None:
    """Read a number such as `1,5`. Return None unless a comma and a digit follow the number that ends at `end`."""
    if not text.startswith(",", end) or not text[end + 1 : end + 2].isdigit():
        return None
    number = _match_at(r"[-0-9.,]*[0-9](?P<unit>\w*)", text, start)
    assert number is not None

    with_point = number[0].replace(",", ".")
    correction = with_point[:_MAX_EXCERPT_LENGTH]
    if number["unit"]:
        correction = quoted(with_point)
    mistake = Finding(
        rule="decimal-comma",
        found=f"{number[0][:_MAX_EXCERPT_LENGTH]} has a decimal comma",
        hint=f"Write decimals with a point: {correction}.",
    )
    return Token(BROKEN, number.end(), mistake)


def is_only_comma_missing(text: str, value_end: int, offset: int, closer: str) -> bool:
    """Return whether another member clearly begins at `offset`. If not, a bracket or a quote may be missing."""
    is_key = _match_at(_STRING + r"\s*:", text, offset) is not None
    if closer == "}":
        return is_key
    if is_key:
        return False
    if text.startswith(("{", "["), offset):
        return True
    return offset > value_end and text.startswith('"', offset)


def unexpected(text: str, offset: int, expected: str) -> Finding:
    """Return the finding for text that is not what JSON needs at `offset`. It names the likely cause."""
    # A cut-off file may be padded with zero bytes, or end in the first slash of a comment.
    if not text[offset:].strip("\0/"):
        return _CUT_OFF_FILE

    line_break = max(text.rfind("\n", 0, offset), text.rfind("\r", 0, offset))
    line_start = max(line_break, offset - _MAX_LOOK_BACK, 0)
    line = text[line_start : offset + 1]
    if any(quote in line for quote in _CURLY_QUOTES):
        hint = 'Use straight double quotes (") around every key and string.'
        return Finding(rule="curly-quotes", found="Curly quotes, as a word processor types them", hint=hint)

    if text.startswith("```", offset):
        hint = "Delete the lines that begin with ```, and keep the JSON between them."
        return _syntax_error("A Markdown code fence", hint)
    if text.startswith(("<<<<<<<", "=======", ">>>>>>>"), offset):
        hint = "Keep one side of the conflict and delete the markers."
        return _syntax_error("A merge conflict's marker", hint)
    hint = f"JSON needs {expected} here. Check the brackets, quotes and commas just before."
    return Finding(
        rule="json-syntax", found=f"Unexpected {quoted(text[offset])}", allowed=expected, hint=hint
    )


def text_after_end(char: str) -> Finding:
    """Return the finding for a character that follows the file's top-level value."""
    hint = "A file holds one value. Delete the rest, or the bracket that closes it too early."
    return _syntax_error(f"{quoted(char)} after the end of the JSON", hint)


def duplicate_key(key: str, first_line: int) -> Finding:
    """Return the finding for a key that is in its object twice."""
    found = f"Duplicate key {quoted(key)}: it is also on line {first_line}"
    return Finding(rule="duplicate-key", found=found, hint="Keep one of the two and delete the other.")


def too_deep(limit: int) -> Finding:
    """Return the finding for lists and objects that are nested too deeply."""
    found = f"Lists and objects are nested deeper than the limit of {limit} levels"
    return Finding(
        rule="too-deep", found=found, allowed=f"at most {limit} levels", hint="Flatten this value."
    )


def too_many_items(key: str, limit: int) -> Finding:
    """Return the finding for a top-level list, such as "blocks", that is too long."""
    found = f"More {key} than the limit of {limit:,}"
    return Finding(
        rule="too-many", found=found, allowed=f"at most {limit} {key}", hint="Remove or join some."
    )


def too_many_values(limit: int) -> Finding:
    """Return the finding for a file that holds too many values in all."""
    found = f"More values than the limit of {limit:,}"
    hint = "Shorten the longest lists."
    return Finding(rule="too-many", found=found, allowed=f"at most {limit} values", hint=hint)


def too_many_findings(limit: int) -> Finding:
    """Return the last finding of a check that stops because it has found too many mistakes."""
    found = f"Checking stopped after {limit} mistakes"
    return Finding(rule="too-many-findings", found=found, hint="Mend these, then run the command again.")


def _syntax_error(found: str, hint: str) -> Finding:
    return Finding(rule="json-syntax", found=found, hint=hint)


def _fatal_token(mistake: Finding) -> Token:
    """Return the token for a mistake after which reading cannot go on."""
    return Token(value=None, end=None, mistake=mistake)


def _is_quote_at(text: str, offset: int) -> bool:
    return text.startswith(tuple(_ALL_QUOTES), offset)


def _match_at(pattern: str, text: str, offset: int) -> re.Match[str] | None:
    """Match a pattern at an offset. It is compiled only here, because most files need none and start-up matters."""
    return re.compile(pattern).match(text, offset)
