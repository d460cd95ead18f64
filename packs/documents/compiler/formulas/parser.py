"""Parses the text of a formula into a tree. It does not check the inputs, or whether units agree.

sum     = product { ("+" | "-") product }
product = factor { ("*" | "/") factor }
factor  = "-" factor | NUMBER [UNIT] | "(" sum ")" | OPERATION "(" sum { "," sum } ")"
        | INPUT [ "(" ID { "," ID } ")" ]
"""

import re
from dataclasses import dataclass
from fractions import Fraction

from packs.base.findings import Finding, Refusal, nearest
from packs.documents.compiler.formulas.hints import FUNCTION_HINTS, SIGNAL_HINT, SYMBOL_HINTS
from packs.documents.compiler.formulas.units import SUFFIXES
from packs.model.formula import OPERATIONS

# These are far more than 32 nodes need, and small enough to keep the parser's recursion shallow.
MAX_CHARACTERS = 4096
MAX_DEPTH = 40
# How many characters a syntax error quotes.
_EXCERPT_LENGTH = 12

# Its groups are the digits, the suffix, and up to two of "/s" or "/s2".
_NUMBER = re.compile(
    r"(\d{1,20}(?:\.\d{1,20})?|\.\d{1,20})(?![\d.])\s*([%°]|[A-Za-z]*)((?:\s*/\s*s2?\b){0,2})", re.ASCII
)
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_ID_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_-]*"
_IDS_IN_BRACKETS = re.compile(rf"\(\s*({_ID_PATTERN}(?:\s*,\s*{_ID_PATTERN})*)\s*\)")
# What follows the first word of a port such as `big-door.open`.
_REST_OF_PORT = re.compile(r"(?:-\w+)*\.[A-Za-z]\w*+(?!\()", re.ASCII)
_OPERATION_BY_SYMBOL = {"+": "add", "-": "sub", "*": "mul", "/": "div"}
# How a hint names the arguments of an operation. Those that are not listed take "a, b".
_ARGUMENT_NAMES = {"abs": "x", "clamp": "x, low, high", "lerp": "a, b, t", "step": "edge, x"}


@dataclass(frozen=True, slots=True)
class Number:
    """A number in a formula. `value` is exact, in metres, seconds and turns."""

    text: str
    value: Fraction
    unit: str


@dataclass(frozen=True, slots=True)
class Name:
    """A name that should be an input, with the ids in its brackets: `alive` or `counter(hits)`."""

    text: str
    name: str
    ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Call:
    """An operation and its operands, whether it is written as `a + b` or as `min(a, b)`."""

    text: str
    operation: str
    operands: tuple["Term", ...]


# Each term keeps its own `text`, for findings to quote.
Term = Number | Name | Call


def parse(text: str) -> Term:
    """Return a formula's tree. Raise Refusal if it has a syntax error, or is too long or too deep."""
    if len(text) > MAX_CHARACTERS:
        raise too_big_error(f"{len(text):,} characters", f"at most {MAX_CHARACTERS:,} characters")
    parser = _Parser(text)
    term = parser.parse_sum(depth=0)
    if parser.peek():
        raise parser.unexpected_text_error("+, -, * or /")
    return term


def too_big_error(found: str, allowed: str) -> Refusal:
    """Return the refusal for a formula that is over a limit on its size."""
    hint = "Simplify it: work out its constant parts yourself, or count with a node of the logic graph."
    return Refusal(Finding(rule="formula-too-big", found=f"A formula of {found}", allowed=allowed, hint=hint))


def rename_id_in_formula(text: str, old: str, new: str) -> str:
    """Return the formula with every mention of one block or node renamed, and all else as it was written."""

    def rename_id(match: re.Match[str]) -> str:
        if match[0] == old:
            return new
        return match[0]

    def rename_arguments(call: re.Match[str]) -> str:
        name, arguments = call.group(1, 2)
        if name in OPERATIONS:
            return call[0]
        return name + re.sub(_ID_PATTERN, rename_id, arguments)

    return re.sub(rf"\b({_NAME.pattern})(\s*{_IDS_IN_BRACKETS.pattern})", rename_arguments, text)


class _Parser:
    """A recursive-descent parser for the grammar at the top of this module."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0

    def peek(self) -> str:
        """Skip white space and return the next character, or "" at the end of the text."""
        while self._text[self._position : self._position + 1].isspace():
            self._position += 1
        return self._text[self._position : self._position + 1]

    def _take(self, symbols: str) -> str:
        """Consume and return the next character if it is one of `symbols`. Otherwise return ""."""
        symbol = self.peek()
        if not symbol or symbol not in symbols:
            return ""
        self._position += 1
        return symbol

    def _text_since(self, start: int) -> str:
        """Return the text that has been consumed since the position `start`."""
        return self._text[start : self._position].strip()

    def parse_sum(self, depth: int) -> Term:
        """Parse products that are joined by + and -."""
        start = self._position
        term = self._parse_product(depth)
        while symbol := self._take("+-"):
            right = self._parse_product(depth)
            term = Call(self._text_since(start), _OPERATION_BY_SYMBOL[symbol], (term, right))
        return term

    def _parse_product(self, depth: int) -> Term:
        """Parse factors that are joined by * and /."""
        start = self._position
        term = self._parse_factor(depth)
        while symbol := self._take("*/"):
            right = self._parse_factor(depth)
            term = Call(self._text_since(start), _OPERATION_BY_SYMBOL[symbol], (term, right))
        return term

    def _parse_factor(self, depth: int) -> Term:
        """Parse a negation, a sum in brackets, a number, a call of an operation, or an input."""
        if depth > MAX_DEPTH:
            raise too_big_error(f"more than {MAX_DEPTH} levels of brackets", f"at most {MAX_DEPTH} levels")
        start = self._position
        if self._take("-"):
            inner = self._parse_factor(depth + 1)
            if isinstance(inner, Number):
                return Number(self._text_since(start), -inner.value, inner.unit)
            minus_one = Number("-1", Fraction(-1), "plain")
            return Call(self._text_since(start), "mul", (inner, minus_one))
        if self._take("("):
            inner = self.parse_sum(depth + 1)
            self._expect_closing_bracket()
            return inner
        number = _NUMBER.match(self._text, self._position)
        if number:
            return self._parse_number(number)
        name = _NAME.match(self._text, self._position)
        if not name:
            raise self.unexpected_text_error("a number, an input or an operation")
        self._position = name.end()
        if name[0] in OPERATIONS:
            return self._parse_call(name[0], start, depth)
        return self._parse_input(name[0], start)

    def _expect_closing_bracket(self) -> None:
        if not self._take(")"):
            raise self.unexpected_text_error("a closing bracket")

    def _parse_number(self, match: re.Match[str]) -> Number:
        """Consume the number that `_NUMBER` matched, and convert it to metres, seconds and turns."""
        digits, suffix, per_second = match.groups()
        if suffix not in SUFFIXES:
            known_suffixes = [known for known in SUFFIXES if known]
            guess = nearest(suffix, known_suffixes)
            hint = f"To multiply, write {digits} * {suffix}."
            if guess:
                hint = f"Write {digits}{guess}."
            allowed = ", ".join(known_suffixes) + ", each also per second, as in 3m/s"
            raise _syntax_error(f"{match[0]!r} has no unit that formulas know", hint, allowed)
        self._position = match.end()
        unit, size = SUFFIXES[suffix]
        # "/s" divides by time once, and "/s2" twice.
        divisions = per_second.count("s") + per_second.count("2")
        return Number(match[0].strip(), Fraction(digits) * size, unit + "/s" * divisions)

    def _parse_call(self, operation: str, start: int, depth: int) -> Call:
        """Parse the arguments that follow an operation's name, and check how many there are."""
        if not self._take("("):
            raise self.unexpected_text_error(f"the arguments of {operation}, in brackets")
        operands = [self.parse_sum(depth + 1)]
        while self._take(","):
            operands.append(self.parse_sum(depth + 1))
        self._expect_closing_bracket()
        text = self._text_since(start)
        expected_count, _ = OPERATIONS[operation]
        if len(operands) != expected_count:
            usage = f"{operation}({_ARGUMENT_NAMES.get(operation, 'a, b')})"
            found = f"{text!r} gives {operation} {len(operands)} arguments"
            raise _syntax_error(found, f"Write {usage}. Decimals take a point, not a comma.", usage)
        return Call(text, operation, tuple(operands))

    def _parse_input(self, name: str, start: int) -> Name:
        """Parse the ids in brackets that may follow an input's name."""
        port = _REST_OF_PORT.match(self._text, self._position)
        if port:
            found = f"{name}{port[0]} is a block's value or signal, which no formula reads"
            raise _syntax_error(found, SIGNAL_HINT)
        if self.peek() != "(":
            return Name(name, name, ())
        match = _IDS_IN_BRACKETS.match(self._text, self._position)
        if not match:
            raise _unknown_operation_error(name)
        self._position = match.end()
        ids = tuple(block_id.strip() for block_id in match[1].split(","))
        return Name(self._text_since(start), name, ids)

    def unexpected_text_error(self, expected: str) -> Refusal:
        """Return the refusal for finding something other than `expected` at the current position."""
        symbol = self.peek()
        if not symbol:
            return _syntax_error("The formula ends too soon", f"Add {expected} at its end.")
        excerpt = self._text[self._position : self._position + _EXCERPT_LENGTH]
        found = f"{excerpt!r} at character {self._position + 1} of the formula"
        for symbols, hint in SYMBOL_HINTS.items():
            if symbol in symbols:
                return _syntax_error(found, hint, expected)
        return _syntax_error(found, f"Put {expected} there.", expected)


def _unknown_operation_error(name: str) -> Refusal:
    """Return the refusal for a name that is called like an operation, but is not one."""
    guess = nearest(name, OPERATIONS)
    if name.lower() in FUNCTION_HINTS:
        hint = FUNCTION_HINTS[name.lower()]
    elif guess:
        hint = f"Write {guess}."
    else:
        hint = "Use a listed operation. An input takes bare ids: counter(hits)."
    return _syntax_error(f"{name} is not an operation", hint, ", ".join(OPERATIONS))


def _syntax_error(found: str, hint: str, allowed: str | None = None) -> Refusal:
    return Refusal(Finding(rule="formula-syntax", found=found, allowed=allowed, hint=hint))
