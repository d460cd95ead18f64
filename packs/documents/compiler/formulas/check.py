"""Compiles the text of a formula to a `Formula`, and checks its size, inputs, constants and units."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from packs.base import fixed
from packs.base.findings import Finding, Refusal, nearest
from packs.base.units import parse_quantity
from packs.documents.compiler.formulas.hints import FUNCTION_HINTS
from packs.documents.compiler.formulas.parser import Call, Name, Number, Term, parse, too_big_error
from packs.documents.compiler.formulas.units import PLAIN, Dimension
from packs.engine.kinds import Kind
from packs.engine.profile import Profile
from packs.engine.specs import BlockSpec, Effect, Param
from packs.model.formula import OPERATIONS, Constant, Formula, Input, Node

MAX_CONSTANT = 32_767
_MAX_IDS_LISTED = 20

# Formula inputs by name, each as the profile declares it.
_Inputs = Mapping[str, Mapping[str, Any]]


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
    """Compile the formula of one parameter. Raise Refusal at its first mistake.

    `specs` holds the document's blocks and nodes by id, with None where the type is unknown.
    """
    term = parse(text)
    limit = profile.section("limits")["nodesPerFormula"]
    node_count = _count_nodes(term)
    if node_count > limit:
        raise too_big_error(f"{node_count} nodes", f"at most {limit} nodes: numbers, inputs and operations")

    all_inputs = profile.section("inputs").get(kind, {})
    compiler = _Compiler(all_inputs, _inputs_allowed_for(param, effect, all_inputs), specs)
    dimension = compiler.emit(term)
    unit = param.unit or "plain"
    if param.type == "integer":
        unit = "count"
    _require_dimension(term, dimension, Dimension.from_unit(unit), param.name)
    return Formula(
        nodes=tuple(compiler.nodes),
        unit=unit,
        fallback=fallback,
        low=_stored_bound(param.min, unit),
        high=_stored_bound(param.max, unit),
    )


def input_usage(name: str, declaration: Mapping[str, Any]) -> str:
    """Return how an input is written in a formula: "alive", or "distance(ID, ID)"."""
    id_count = declaration.get("ids", 0)
    if id_count == 0:
        return name
    return f"{name}({', '.join(['ID'] * id_count)})"


def _count_nodes(root: Term) -> int:
    """Count the terms in a tree. This uses no recursion, because a long chain of sums is a deep tree."""
    count = 0
    pending = [root]
    while pending:
        term = pending.pop()
        count += 1
        if isinstance(term, Call):
            pending.extend(term.operands)
    return count


def _inputs_allowed_for(param: Param, effect: Effect, all_inputs: _Inputs) -> _Inputs:
    """Return the inputs that a parameter may read, given its effect and any list of inputs that it has."""
    allowed = {}
    for name, declaration in all_inputs.items():
        if param.inputs and name not in param.inputs:
            continue
        if declaration.get("effect", effect) == effect:
            allowed[name] = declaration
    return allowed


def _stored_bound(bound: Any, unit: str) -> Any:
    """Return a parameter's `min` or `max` in stored units, or None if it has none."""
    if bound is None or unit == "count":
        return bound
    return parse_quantity(str(bound), unit)


@dataclass
class _Compiler:
    """Turns a formula's tree into `nodes`, in postfix order."""

    all_inputs: _Inputs
    allowed_inputs: _Inputs
    specs: Mapping[str, BlockSpec | None]
    nodes: list[Node] = field(default_factory=list)

    def emit(self, term: Term) -> Dimension:
        """Append the nodes that work out a term, and return the dimension of its result."""
        if isinstance(term, Call):
            dimensions = [self.emit(operand) for operand in term.operands]
            self.nodes.append(term.operation)
            return _dimension_of_call(term, dimensions)
        node: Constant | Input
        if isinstance(term, Number):
            node = _compile_constant(term)
        else:
            node = self._compile_input(term)
        self.nodes.append(node)
        return Dimension.from_unit(node.unit)

    def _compile_input(self, term: Name) -> Input:
        """Check that the parameter may read this input with these ids, and return its node."""
        if term.name not in self.allowed_inputs:
            raise self._input_not_allowed_error(term)
        declaration = self.allowed_inputs[term.name]
        if len(term.ids) != declaration.get("ids", 0):
            raise _input_error(term.text, f"Write {input_usage(term.name, declaration)}.")
        for block_id in term.ids:
            self._check_id(term, block_id, declaration)
        key = term.name
        if term.ids:
            key += f"({','.join(term.ids)})"
        return Input(key, declaration["unit"])

    def _input_not_allowed_error(self, term: Name) -> Refusal:
        """Return the refusal for a name that is not an input, or is one that this parameter may not read."""
        usages = ", ".join(input_usage(name, declared) for name, declared in self.allowed_inputs.items())
        if term.name in self.all_inputs:
            hint = f"Use one of: {usages}."
            if self.all_inputs[term.name].get("effect") == "look":
                hint = f"It differs between phones, so only `look` parameters may read it. {hint}"
            return _input_error(f"This parameter may not read {term.name}", hint, usages)
        found = f"{term.name} is neither an input nor an operation"
        return _input_error(found, self._unknown_name_hint(term, usages), usages)

    def _unknown_name_hint(self, term: Name, usages: str) -> str:
        """Guess what an unknown name stands for: a block's id, another language's function, or a typo."""
        for name, declaration in self.allowed_inputs.items():
            if declaration.get("ids") == 1 and term.name in self._readable_ids(declaration):
                return f"Write {name}({term.name})."
        if term.name.lower() in FUNCTION_HINTS:
            return FUNCTION_HINTS[term.name.lower()]
        candidates = list(self.allowed_inputs)
        if term.ids:
            candidates.extend(OPERATIONS)
        guess = nearest(term.name, candidates)
        if guess:
            return f"Write {guess}."
        return f"Use one of: {usages}; or {', '.join(OPERATIONS)}."

    def _readable_ids(self, declaration: Mapping[str, Any]) -> list[str]:
        """Return the ids of the blocks and nodes that an input can read. One of unknown type counts."""
        behaviours = declaration.get("having", ())
        ids = []
        for block_id, spec in self.specs.items():
            if (
                spec is None
                or not behaviours
                or any(binding.use in behaviours for binding in spec.behaviours)
            ):
                ids.append(block_id)
        return ids

    def _check_id(self, term: Name, block_id: str, declaration: Mapping[str, Any]) -> None:
        """Raise Refusal unless the input can read the block or node that has this id."""
        readable_ids = self._readable_ids(declaration)
        if block_id in readable_ids:
            return
        if block_id in self.specs:
            found = f"In {term.text}, {term.name} cannot read {block_id}"
        else:
            found = f"In {term.text}, nothing has the id {block_id}"
        suggestion = nearest(block_id, readable_ids)
        if not suggestion and readable_ids:
            suggestion = readable_ids[0]
        advice = "The document has none to name: add one."
        if suggestion:
            advice = f"Name another, such as {suggestion}."
        hint = f"{advice} {term.name}: {declaration['help']}"
        raise _input_error(found, hint, ", ".join(readable_ids[:_MAX_IDS_LISTED]) or None)


def _input_error(found: str, hint: str, allowed: str | None = None) -> Refusal:
    """Return the refusal for a mistake in a formula's input."""
    return Refusal(Finding(rule="formula-input", found=found, allowed=allowed, hint=hint))


def _compile_constant(number: Number) -> Constant:
    """Convert a number to fixed point. Raise Refusal if it is too large, or would round to zero."""
    value = fixed.to_nearest(number.value.numerator * fixed.ONE, number.value.denominator)
    if abs(number.value) > MAX_CONSTANT:
        hint = "Use a smaller number: formulas work in 16 bits of whole metres, seconds and turns."
    elif number.value != 0 and value == 0:
        hint = "It would round to zero. Divide by a larger number instead of multiplying by this one."
    else:
        return Constant(value, number.unit)
    allowed = f"0, or from 1/65536 to {MAX_CONSTANT:,} either side of it"
    raise Refusal(Finding(rule="formula-constant", found=number.text, allowed=allowed, hint=hint))


def _dimension_of_call(call: Call, dimensions: list[Dimension]) -> Dimension:
    """Return the dimension of an operation's result. Raise Refusal if its operands' dimensions disagree."""
    if call.operation == "mul":
        return dimensions[0] * dimensions[1]
    if call.operation == "div":
        return dimensions[0] / dimensions[1]
    operands = list(zip(call.operands, dimensions, strict=True))
    if call.operation == "lerp":
        fraction, fraction_dimension = operands.pop()
        _require_dimension(fraction, fraction_dimension, PLAIN, "the last argument of lerp")
    # The likeliest mistake is a number that lacks its unit, so the first operand that has one sets the rule.
    reference, expected = operands[0]
    for operand, dimension in operands:
        if dimension != PLAIN:
            reference = operand
            expected = dimension
            break
    for operand, dimension in operands:
        _require_dimension(operand, dimension, expected, reference.text)
    if call.operation == "step":
        return PLAIN
    return expected


def _require_dimension(term: Term, actual: Dimension, expected: Dimension, expected_by: str) -> None:
    """Raise Refusal unless a term has the expected dimension. `expected_by` names what it must agree with."""
    if actual == expected:
        return
    found = f"{term.text} is {actual}, but {expected_by} is {expected}"
    hint = _dimension_hint(term, actual, expected)
    raise Refusal(Finding(rule="formula-units", found=found, allowed=str(expected), hint=hint))


def _dimension_hint(term: Term, actual: Dimension, expected: Dimension) -> str:
    """Say how to give a term the expected dimension."""
    if isinstance(term, Number):
        if actual == PLAIN and "%" not in term.text:
            suffix = expected.example().removeprefix("1")
            return f"Give the number its unit: {term.text}{suffix}."
        return f"Write {expected} in its place, such as {expected.example()}."
    text = term.text
    if isinstance(term, Call) and term.operation in ("add", "sub"):
        text = f"({text})"
    conversion = f" * {(expected / actual).example()}"
    # Write a division where it would multiply by 1 over something.
    conversion = conversion.replace(" * 1 / ", " / ").replace(" * 1/s", " / 1s")
    return f"Convert it, with your own number for the 1: {text}{conversion}."
