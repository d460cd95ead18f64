"""The reader's slow half: strings with escapes, and what people write where JSON wants something else."""

import json
import re
from typing import Any, NamedTuple

from packs.base.findings import Finding
from packs.base.hints import quoted
from packs.base.jsonc.source import BROKEN

OF_THE_WHOLE_FILE = ("curly-quotes", "single-quotes")

EMPTY = Finding(
    rule="empty-file",
    found="The file is empty",
    hint="Write a JSON object in it. `studio new KIND ID` makes a document to start from.",
)
OPEN_COMMENT = Finding(rule="cut-off-file", found="This comment never ends", hint="Close it with */.")
MISSING_COMMA = Finding(rule="json-syntax", found="A comma is missing", hint="Put a comma after this value.")
_CUT_OFF = Finding(
    rule="cut-off-file",
    found="The file is cut off: it ends before every bracket and quote is closed",
    hint="Add the missing end, or save or copy the whole file again.",
)

_CURLY = "“”„‟‘’«»"
_QUOTES = "\"'" + _CURLY
# A curly quote inside a string is text. It closes the string only where JSON's punctuation follows.
_LOOSE_STRING = rf"[{_QUOTES}]([^\r\n]*?)[{_QUOTES}](?=[ \t]*(?:[,:\]}}\r\n]|//|/\*|$))"
_STRING = r'"((?:[^"\\\r\n]++|\\[^\r\n])*+)"'
_WORD = r"[^\s,:\[\]{}\"\x00-\x1f]++"


class Reading(NamedTuple):
    """A value, where it ends (None if reading cannot go on), and what was wrong with it."""

    value: Any
    end: int | None
    slip: Finding | None = None


def end_of_filler(text: str, at: int) -> int | None:
    """Past one comment or a run of unusual spaces, as text pasted from a web page has. None if unclosed."""
    if text.startswith("/*", at):
        end = text.find("*/", at + 2)
        return None if end < 0 else end + 2
    match = _match(r"//[^\r\n]*|[\s\ufeff\u200b]+", text, at)
    return match.end() if match else at


def read_key(text: str, at: int) -> Reading:
    if text[at : at + 1] in tuple(_QUOTES):
        reading = _read_string(text, at)
        return reading._replace(value=quoted(text[at : reading.end])) if reading.value is BROKEN else reading
    if match := _match(rf"({_WORD})(?=\s*:)", text, at):
        slip = _syntax(f"The key {quoted(match[1])} has no quotes", "Put it in double quotes.")
        return Reading(match[1], match.end(), slip)
    return Reading(None, None, unexpected(text, at, "a key in double quotes, or }"))


def read_value(text: str, at: int) -> Reading:
    if text[at : at + 1] in tuple(_QUOTES):
        return _read_string(text, at)
    match = _match(_WORD, text, at)
    if match is None or match.end() == len(text) or at == 0:
        return Reading(None, None, unexpected(text, len(text) if match and at else at, "a value"))
    word = match[0]
    if word.lstrip("+-").lower() in ("nan", "infinity", "inf"):
        slip = Finding(
            rule="not-a-number", found=f"{word} is not a JSON number", hint="Write a finite number."
        )
    elif word in ("True", "False", "TRUE", "FALSE"):
        slip = _syntax(f"{word} is not JSON", f"Write {word.lower()}.")
    elif re.fullmatch(r"[-+]?[0-9.]+", word):
        hint = "Write digits on both sides of a point, with no + and no leading zeros, as in 0.5."
        slip = _syntax(f"{quoted(word)} is not a JSON number", hint)
    else:
        slip = _syntax(f"{quoted(word)} has no quotes", f"Put it in double quotes: {quoted(word)}.")
    return Reading(BROKEN, match.end(), slip)


def _read_string(text: str, at: int) -> Reading:
    strict = _match(_STRING, text, at)
    if strict:
        return _unescape(strict)
    loose = _match(_LOOSE_STRING, text, at)
    if loose and (text[at] != '"' or loose[0][-1] in _CURLY):
        if loose[0][0] == loose[0][-1] == "'":
            rule, found = "single-quotes", "Single quotes"
        else:
            rule, found = "curly-quotes", "Curly quotes, as a word processor types them"
        hint = 'Use straight double quotes (") around every key and string, here and in the rest of the file.'
        return Reading(loose[1], loose.end(), Finding(rule=rule, found=found, hint=hint))
    if not re.compile(r"[\r\n]\s*+\S").search(text, at):
        return Reading(None, None, _CUT_OFF)
    hint = 'Close it with a straight " on the same line. Write a line break inside it as \\n.'
    return Reading(None, None, _syntax("This string never ends", hint))


def _unescape(match: re.Match[str]) -> Reading:
    try:
        value = json.loads(match[0])
        value.encode()
    except json.JSONDecodeError as error:
        if "control" in error.msg:
            slip = _syntax("The string holds a control character", "Delete it, or write a tab as \\t.")
        else:
            hint = "Write a backslash as \\\\. In a path, / works on every system."
            slip = _syntax(f"{match[0][:80]} has a backslash that begins no escape", hint)
        return Reading(BROKEN, match.end(), slip)
    except UnicodeEncodeError as error:
        found = f"A lone surrogate, \\u{ord(error.object[error.start]):04x}: half of a character"
        hint = "Delete it, or write the whole character."
        return Reading(BROKEN, match.end(), Finding(rule="lone-surrogate", found=found, hint=hint))
    return Reading(value, match.end())


def decimal_comma(text: str, start: int, end: int) -> Reading | None:
    if not (text.startswith(",", end) and text[end + 1 : end + 2].isdigit()):
        return None
    match = _match(r"[-0-9.,]*[0-9](\w*)", text, start)
    assert match is not None
    mended = match[0].replace(",", ".")
    hint = f"Write decimals with a point: {quoted(mended) if match[1] else mended[:80]}."
    slip = Finding(rule="decimal-comma", found=f"{match[0][:80]} has a decimal comma", hint=hint)
    return Reading(BROKEN, match.end(), slip)


def begins_member(text: str, end: int, at: int, closer: str) -> bool:
    """Whether only a comma is missing, rather than a bracket or a quote."""
    is_key = _match(_STRING + r"\s*:", text, at) is not None
    if closer == "}":
        return is_key
    return not is_key and (text.startswith(("{", "["), at) or (at > end and text.startswith('"', at)))


def unexpected(text: str, at: int, wanted: str) -> Finding:
    if at >= len(text) or not text[at:].strip("\0/"):
        return _CUT_OFF
    line = text[max(text.rfind("\n", 0, at), text.rfind("\r", 0, at), at - 200, 0) : at + 1]
    if any(quote in line for quote in _CURLY):
        hint = 'Use straight double quotes (") around every key and string.'
        return Finding(rule="curly-quotes", found="Curly quotes, as a word processor types them", hint=hint)
    if text.startswith("```", at):
        return _syntax(
            "A Markdown code fence", "Delete the lines that begin with ```, and keep the JSON between them."
        )
    if text.startswith(("<<<<<<<", "=======", ">>>>>>>"), at):
        return _syntax("A merge conflict's marker", "Keep one side of the conflict and delete the markers.")
    hint = f"JSON needs {wanted} here. Check the brackets, quotes and commas just before."
    return Finding(rule="json-syntax", found=f"Unexpected {quoted(text[at])}", allowed=wanted, hint=hint)


def after_the_end(char: str) -> Finding:
    hint = "A file holds one value. Delete the rest, or the bracket that closes it too early."
    return _syntax(f"{quoted(char)} after the end of the JSON", hint)


def duplicate_key(key: str, first_line: int) -> Finding:
    found = f"Duplicate key {quoted(key)}: it is also on line {first_line}"
    return Finding(rule="duplicate-key", found=found, hint="Keep one of the two and delete the other.")


def too_deep(most: int) -> Finding:
    found = f"Lists and objects are nested deeper than the limit of {most} levels"
    return Finding(rule="too-deep", found=found, allowed=f"at most {most} levels", hint="Flatten this value.")


def too_many_items(key: str, most: int) -> Finding:
    found = f"More {key} than the limit of {most:,}"
    return Finding(rule="too-many", found=found, allowed=f"at most {most} {key}", hint="Remove or join some.")


def too_many_values(most: int) -> Finding:
    found = f"More values than the limit of {most:,}"
    hint = "Shorten the longest lists."
    return Finding(rule="too-many", found=found, allowed=f"at most {most} values", hint=hint)


def too_many_findings(most: int) -> Finding:
    found = f"Checking stopped after {most} mistakes"
    return Finding(rule="too-many-findings", found=found, hint="Mend these, then run the command again.")


def _syntax(found: str, hint: str) -> Finding:
    return Finding(rule="json-syntax", found=found, hint=hint)


def _match(pattern: str, text: str, at: int) -> re.Match[str] | None:
    # Compiled on first use: most files need none of these patterns, and start-up time matters.
    return re.compile(pattern).match(text, at)
