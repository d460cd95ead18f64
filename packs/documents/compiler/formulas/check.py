"""From the text of a formula to a `Formula`: its size, inputs, constants and units are checked here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from packs.base import fixed
from packs.base.findings import Finding, Refusal, nearest
from packs.base.units import parse_quantity
from packs.documents.compiler.formulas.parser import FOREIGN, Call, Name, Number, Term, parse, too_big
from packs.documents.compiler.formulas.units import PLAIN, Dimension
from packs.engine.kinds import Kind
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec, Effect, Param
from packs.model.formula import OPERATIONS, Constant, Formula, Input, Node

LARGEST_CONSTANT = 32_767


def compile_formula(
    text: str,
    fallback: int,
    *,
    param: Param,
    effect: Effect,
    kind: Kind,
    profile: Profile,
    specs: Mapping[str, BlockSpec | None],
) -> Formula:
    """`specs` holds the document's blocks and nodes by id, with None where the type is unknown."""
    term = parse(text)
    limit = profile.section("limits")["nodesPerFormula"]
    if (size := _size(term)) > limit:
        raise too_big(f"{size} nodes", f"at most {limit} nodes: numbers, inputs and operations")
    declared = profile.section("inputs").get(kind, {})
    allowed = {
        name: declaration
        for name, declaration in declared.items()
        if (not param.inputs or name in param.inputs) and declaration.get("effect", effect) == effect
    }
    compiler = _Compiler(declared, allowed, specs)
    unit = "count" if param.type == "integer" else param.unit or "plain"
    _require(term, compiler.emit(term), Dimension.of(unit), f"{param.name} is")
    low, high = (
        bound if bound is None or unit == "count" else parse_quantity(str(bound), unit)
        for bound in (param.min, param.max)
    )
    return Formula(nodes=tuple(compiler.nodes), unit=unit, fallback=fallback, low=low, high=high)


def _size(term: Term) -> int:
    # Not recursive: a long chain of sums is a deep tree.
    pending, size = [term], 0
    while pending:
        size += 1
        if isinstance(last := pending.pop(), Call):
            pending.extend(last.operands)
    return size


@dataclass
class _Compiler:
    declared: Mapping[str, Mapping[str, Any]]
    allowed: Mapping[str, Mapping[str, Any]]
    specs: Mapping[str, BlockSpec | None]
    nodes: list[Node] = field(default_factory=list)

    def emit(self, term: Term) -> Dimension:
        if isinstance(term, Call):
            dimensions = [self.emit(operand) for operand in term.operands]
            self.nodes.append(term.operation)
            return _dimension_of_call(term, dimensions)
        node = _constant(term) if isinstance(term, Number) else self.input(term)
        self.nodes.append(node)
        return Dimension.of(node.unit)

    def input(self, term: Name) -> Input:
        if term.name not in self.allowed:
            raise self.refuse_input(term)
        declaration = self.allowed[term.name]
        if len(term.ids) != declaration.get("ids", 0):
            raise _bad_input(term.text, f"Write {_usage(term.name, declaration)}.")
        for id in term.ids:
            self.check_id(term, id, declaration.get("having", ()))
        return Input(f"{term.name}({','.join(term.ids)})" if term.ids else term.name, declaration["unit"])

    def refuse_input(self, term: Name) -> Refusal:
        usages = ", ".join(_usage(name, declaration) for name, declaration in self.allowed.items())
        if term.name in self.declared:
            only_look = self.declared[term.name].get("effect") == "look"
            why = "It differs between phones, so only `look` parameters may read it. " if only_look else ""
            return _bad_input(
                f"This parameter may not read {term.name}", f"{why}Use one of: {usages}.", usages
            )
        found = f"{term.name} is neither an input nor an operation"
        for name, declaration in self.allowed.items():
            if declaration.get("ids") == 1 and term.name in self.fitting(declaration.get("having", ())):
                return _bad_input(found, f"Write {name}({term.name}).", usages)
        meant = nearest(term.name, [*self.allowed, *(OPERATIONS if term.ids else ())])
        hint = f"Write {meant}." if meant else f"Use one of: {usages}; or {', '.join(OPERATIONS)}."
        return _bad_input(found, FOREIGN.get(term.name.lower(), hint), usages)

    def fitting(self, behaviours: tuple[str, ...]) -> list[str]:
        return [
            id
            for id, spec in self.specs.items()
            if spec is None or not behaviours or any(bound.use in behaviours for bound in spec.behaviours)
        ]

    def check_id(self, term: Name, id: str, behaviours: tuple[str, ...]) -> None:
        fitting = self.fitting(behaviours)
        if id in fitting:
            return
        wrong = f"{term.name} cannot read {id}" if id in self.specs else f"nothing has the id {id}"
        meant = nearest(id, fitting) or next(iter(fitting), None)
        help = self.allowed[term.name]["help"]
        hint = f"Name another, such as {meant}." if meant else "The document has none to name: add one."
        raise _bad_input(
            f"In {term.text}, {wrong}", f"{hint} {term.name}: {help}", ", ".join(fitting[:20]) or None
        )


def _usage(name: str, declaration: Mapping[str, Any]) -> str:
    count = declaration.get("ids", 0)
    return f"{name}({', '.join(['ID'] * count)})" if count else name


def _bad_input(found: str, hint: str, allowed: str | None = None) -> Refusal:
    return Refusal(Finding(rule="formula-input", found=found, allowed=allowed, hint=hint))


def _constant(number: Number) -> Constant:
    value = fixed.to_nearest(number.value.numerator * fixed.ONE, number.value.denominator)
    if abs(number.value) > LARGEST_CONSTANT:
        hint = "Use a smaller number: formulas work in 16 bits of whole metres, seconds and turns."
    elif number.value and not value:
        hint = "It would round to zero. Divide by a larger number instead of multiplying by this one."
    else:
        return Constant(value, number.unit)
    allowed = f"0, or from 1/65536 to {LARGEST_CONSTANT:,} either side of it"
    raise Refusal(Finding(rule="formula-constant", found=number.text, allowed=allowed, hint=hint))


def _dimension_of_call(call: Call, dimensions: list[Dimension]) -> Dimension:
    if call.operation == "mul":
        return dimensions[0] * dimensions[1]
    if call.operation == "div":
        return dimensions[0] / dimensions[1]
    alike = list(zip(call.operands, dimensions, strict=True))
    if call.operation == "lerp":
        _require(*alike.pop(), PLAIN, "the last argument of lerp is")
    # A number that lacks its unit is the likeliest mistake, so it is never the one to go by.
    model, wanted = next((pair for pair in alike if pair[1] != PLAIN), alike[0])
    for operand, dimension in alike:
        _require(operand, dimension, wanted, f"{model.text} is")
    return PLAIN if call.operation == "step" else wanted


def _require(term: Term, found: Dimension, wanted: Dimension, because: str) -> None:
    if found == wanted:
        return
    if isinstance(term, Number):
        hint = (
            f"Give the number its unit: {term.text}{wanted.one().removeprefix('1')}."
            if found == PLAIN and "%" not in term.text
            else f"Write {wanted} in its place, such as {wanted.one()}."
        )
    else:
        text = f"({term.text})" if isinstance(term, Call) and term.operation in ("add", "sub") else term.text
        factor = f" * {(wanted / found).one()}".replace(" * 1 / ", " / ").replace(" * 1/s", " / 1s")
        hint = f"Convert it, with your own number for the 1: {text}{factor}."
    raise Refusal(
        Finding(
            rule="formula-units",
            found=f"{term.text} is {found}, but {because} {wanted}",
            allowed=str(wanted),
            hint=hint,
        )
    )
