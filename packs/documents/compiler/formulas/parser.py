"""The text of a formula as a tree. Nothing here knows of inputs, or of whether units agree.

sum     = product { ("+" | "-") product }
product = factor { ("*" | "/") factor }
factor  = "-" factor | NUMBER [UNIT] | "(" sum ")" | OPERATION "(" sum { "," sum } ")"
        | INPUT [ "(" ID { "," ID } ")" ]
"""

import re
from dataclasses import dataclass
from fractions import Fraction

from packs.base.findings import Finding, Refusal, nearest
from packs.documents.compiler.formulas.units import SUFFIXES
from packs.model.formula import OPERATIONS

# Far more than 32 nodes need, and little enough to keep the parser's recursion shallow.
MAX_CHARACTERS = 4096
MAX_DEPTH = 40

_NUMBER = re.compile(
    r"(\d{1,20}(?:\.\d{1,20})?|\.\d{1,20})(?![\d.])\s*([%°]|[A-Za-z]*)((?:\s*/\s*s2?\b){0,2})", re.ASCII
)
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_ID = r"[A-Za-z0-9][A-Za-z0-9_-]*"
_IDS = re.compile(rf"\(\s*({_ID}(?:\s*,\s*{_ID})*)\s*\)")
_PORT = re.compile(r"(?:-\w+)*\.[A-Za-z]\w*+(?!\()", re.ASCII)
_SYMBOLS = {"+": "add", "-": "sub", "*": "mul", "/": "div"}
_SIGNALS = (
    'A formula reads a signal only through a counter. Add a logic.counter with "min": 0 and "max": 1, wire the '
    "pulse that turns the signal on (a switch's pressed, or logic.edge's rose) to its up and the one that turns it "
    "off to its down, and write lerp(WHEN_OFF, WHEN_ON, counter(ID))."
)
_CONDITIONS = (
    "There are no comparisons or conditions. step(edge, x) is 1 where x >= edge, and otherwise 0, so "
    "lerp(a, b, step(edge, x)) chooses between a and b."
)
_WAVES = (
    'For a wave, add a block {"id": "wave", "type": "curve", "p": {"repeat": "back-and-forth", "keys": '
    '[{"at": "0s", "value": -1}, {"at": "1s", "value": 1, "ease": "inOut"}]}} and write curve(wave).'
)
_POWERS = "There are no powers or roots. Multiply instead, x * x, or draw the shape as a curve block."
# What to write for the functions of other languages.
FOREIGN = {
    **dict.fromkeys(("sin", "cos", "tan", "wave", "pingpong"), f"There is no trigonometry. {_WAVES}"),
    **dict.fromkeys(("mod", "fmod", "fract", "frac"), 'To repeat, read a curve block with "repeat": "loop".'),
    **dict.fromkeys(("pow", "sqrt", "exp", "log"), _POWERS),
    **dict.fromkeys(
        ("floor", "ceil", "round"), "There is no rounding. Add up a step(edge, x) for each stair."
    ),
    **dict.fromkeys(("if", "select"), _CONDITIONS),
    "mix": "Write lerp(a, b, t).",
}
_INSTEAD = {
    "<>=!?:&|": _CONDITIONS,
    "^": _POWERS,
    "×·": "Write multiplication as *.",
    "÷": "Write division as /.",
    "−–—": "Write minus as a plain hyphen, -.",
    ",": "Write decimals with a point, 1.5, and use commas only between an operation's arguments.",
}


@dataclass(frozen=True, slots=True)
class Number:
    """`value` is exact, in metres, seconds and turns."""

    text: str
    value: Fraction
    unit: str


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    name: str
    ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Call:
    text: str
    operation: str
    operands: tuple["Term", ...]


Term = Number | Name | Call


def parse(text: str) -> Term:
    if len(text) > MAX_CHARACTERS:
        raise too_big(f"{len(text):,} characters", f"at most {MAX_CHARACTERS:,} characters")
    parser = _Parser(text)
    term = parser.sum(0)
    if parser.peek():
        raise parser.unexpected("+, -, * or /")
    return term


def too_big(found: str, allowed: str) -> Refusal:
    hint = "Simplify it: work out its constant parts yourself, or count with a node of the logic graph."
    return Refusal(Finding(rule="formula-too-big", found=f"A formula of {found}", allowed=allowed, hint=hint))


def rename(text: str, old: str, new: str) -> str:
    """The formula with every mention of one block or node renamed, and all else as it was written."""

    def in_call(call: re.Match[str]) -> str:
        if call[1] in OPERATIONS:
            return call[0]
        return call[1] + re.sub(_ID, lambda word: new if word[0] == old else word[0], call[2])

    return re.sub(rf"\b({_NAME.pattern})(\s*{_IDS.pattern})", in_call, text)


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0

    def peek(self) -> str:
        while self.text[self.at : self.at + 1].isspace():
            self.at += 1
        return self.text[self.at : self.at + 1]

    def take(self, symbols: str) -> str:
        symbol = self.peek()
        if not symbol or symbol not in symbols:
            return ""
        self.at += 1
        return symbol

    def since(self, start: int) -> str:
        return self.text[start : self.at].strip()

    def sum(self, depth: int) -> Term:
        start, term = self.at, self.product(depth)
        while symbol := self.take("+-"):
            right = self.product(depth)
            term = Call(self.since(start), _SYMBOLS[symbol], (term, right))
        return term

    def product(self, depth: int) -> Term:
        start, term = self.at, self.factor(depth)
        while symbol := self.take("*/"):
            right = self.factor(depth)
            term = Call(self.since(start), _SYMBOLS[symbol], (term, right))
        return term

    def factor(self, depth: int) -> Term:
        if depth > MAX_DEPTH:
            raise too_big(f"more than {MAX_DEPTH} levels of brackets", f"at most {MAX_DEPTH} levels")
        start = self.at
        if self.take("-"):
            inner = self.factor(depth + 1)
            if isinstance(inner, Number):
                return Number(self.since(start), -inner.value, inner.unit)
            return Call(self.since(start), "mul", (inner, Number("-1", Fraction(-1), "plain")))
        if self.take("("):
            inner = self.sum(depth + 1)
            self.close()
            return inner
        if number := _NUMBER.match(self.text, self.at):
            return self.number(number)
        if name := _NAME.match(self.text, self.at):
            self.at = name.end()
            return self.call(name[0], start, depth) if name[0] in OPERATIONS else self.name(name[0], start)
        raise self.unexpected("a number, an input or an operation")

    def close(self) -> None:
        if not self.take(")"):
            raise self.unexpected("a closing bracket")

    def number(self, match: re.Match[str]) -> Number:
        digits, suffix, per = match.groups()
        if suffix not in SUFFIXES:
            meant = nearest(suffix, filter(None, SUFFIXES))
            raise _syntax(
                f"{match[0]!r} has no unit that formulas know",
                f"Write {digits}{meant}." if meant else f"To multiply, write {digits} * {suffix}.",
                allowed=", ".join(filter(None, SUFFIXES)) + ", each also per second, as in 3m/s",
            )
        self.at = match.end()
        unit, size = SUFFIXES[suffix]
        return Number(
            match[0].strip(), Fraction(digits) * size, unit + "/s" * (per.count("s") + per.count("2"))
        )

    def call(self, operation: str, start: int, depth: int) -> Call:
        if not self.take("("):
            raise self.unexpected(f"the arguments of {operation}, in brackets")
        operands = [self.sum(depth + 1)]
        while self.take(","):
            operands.append(self.sum(depth + 1))
        self.close()
        if len(operands) != OPERATIONS[operation][0]:
            usage = f"{operation}({_ARGUMENTS.get(operation, 'a, b')})"
            raise _syntax(
                f"{self.since(start)!r} gives {operation} {len(operands)} arguments",
                f"Write {usage}. Decimals take a point, not a comma.",
                allowed=usage,
            )
        return Call(self.since(start), operation, tuple(operands))

    def name(self, name: str, start: int) -> Name:
        if port := _PORT.match(self.text, self.at):
            raise _syntax(f"{name}{port[0]} is a block's value or signal, which no formula reads", _SIGNALS)
        if self.peek() != "(":
            return Name(name, name, ())
        if not (ids := _IDS.match(self.text, self.at)):
            meant = nearest(name, OPERATIONS)
            usual = (
                f"Write {meant}."
                if meant
                else "Use a listed operation. An input takes bare ids: counter(hits)."
            )
            raise _syntax(
                f"{name} is not an operation",
                FOREIGN.get(name.lower(), usual),
                allowed=", ".join(OPERATIONS),
            )
        self.at = ids.end()
        return Name(self.since(start), name, tuple(each.strip() for each in ids[1].split(",")))

    def unexpected(self, expected: str) -> Refusal:
        symbol = self.peek()
        if not symbol:
            return _syntax("The formula ends too soon", f"Add {expected} at its end.")
        advice = next((hint for symbols, hint in _INSTEAD.items() if symbol in symbols), None)
        found = f"{self.text[self.at : self.at + 12]!r} at character {self.at + 1} of the formula"
        return _syntax(found, advice or f"Put {expected} there.", allowed=expected)


_ARGUMENTS = {"abs": "x", "clamp": "x, low, high", "lerp": "a, b, t", "step": "edge, x"}


def _syntax(found: str, hint: str, allowed: str | None = None) -> Refusal:
    return Refusal(Finding(rule="formula-syntax", found=found, allowed=allowed, hint=hint))
