"""From a parameter's source value to its compiled one. A value that equals its default is left out."""

import operator
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from packs.base.findings import Refusal
from packs.base.hints import meant
from packs.base.jsonc.source import BROKEN
from packs.base.units import format_quantity
from packs.documents.compiler import references, scalars
from packs.documents.compiler.scalars import has_allowed_length, written, wrong_type
from packs.documents.compiler.scope import Scope
from packs.engine.param_help import describe, sample_json
from packs.engine.profile import Profile
from packs.engine.specs import GORE_LEVELS, Effect, Param
from packs.model.document import ByGore

Relations = Sequence[tuple[str, str, str]]

_SIMPLE: Mapping[str, Callable[[Scope, Param, Any, str], Any]] = {
    "quantity": scalars.quantity,
    "integer": scalars.integer,
    "bool": scalars.boolean,
    "enum": scalars.enum,
    "text": scalars.text,
    "colour": scalars.colour,
    "reference": references.reference,
    "asset": references.asset,
}
_COMPARISONS: Mapping[str, tuple[Callable[[Any, Any], bool], str]] = {
    ">": (operator.gt, "greater than"),
    ">=": (operator.ge, "at least"),
    "<": (operator.lt, "less than"),
    "<=": (operator.le, "at most"),
    "==": (operator.eq, "equal to"),
    "!=": (operator.ne, "different from"),
}


def compile_fields(
    scope: Scope,
    params: Mapping[str, Param],
    relations: Relations,
    raw: Mapping[str, Any],
    path: str,
    effect: Effect,
) -> Any:
    """A block's `p`, a record, a union or a keyframe."""
    given = scope.known_keys(raw, path, params)
    values = {}
    for name, param in params.items():
        if name in given:
            value = _compile_named(scope, param, given[name], f"{path}/{name}", param.effect or effect)
            if param.default is None or value != default_of(param, scope.profile):
                values[name] = value
        elif param.required:
            values[name] = _report_missing(scope, param, path)
    holds = [_holds(scope, relation, params, values, path) for relation in relations]
    return values if all(holds) and BROKEN not in values.values() else BROKEN


def compile_tag(scope: Scope, tag: Param, raw: Mapping[str, Any], path: str, others: Sequence[str]) -> Any:
    """The mode or variant that an object chooses. `others` are the keys that some choice would take."""
    if tag.name in raw:
        return scope.one_of(raw[tag.name], f"{path}/{tag.name}", tag.values)
    # A misspelt tag is reported with the other keys, once the choice is known.
    misspelt = (raw[key] for key in raw if key not in others and meant(key, [tag.name]))
    choice = next((value for value in misspelt if value in tag.values), tag.default)
    return _report_missing(scope, tag, path) if choice is None else choice


def _report_missing(scope: Scope, param: Param, path: str) -> Any:
    hint = f'Add it, as in "{param.name}": {sample_json(param)}. {param.help}'.strip()
    found = f'"{param.name}" is missing'
    return scope.report(f"{path}/{param.name}", "missing-parameter", found, hint, describe(param))


@lru_cache(maxsize=4096)
def default_of(param: Param, profile: Profile) -> Any:
    """The compiled default, or None for a parameter that has none."""
    if param.default is None:
        return None
    scope = Scope(profile)
    value = compile_value(scope, param, param.default, "", "sim")
    if scope.findings:
        raise ValueError(f"The default of {param.name} is wrong: {scope.findings[0]}")
    return value


def compile_value(scope: Scope, param: Param, raw: Any, path: str, effect: Effect) -> Any:
    if isinstance(raw, dict):
        if "gore" in raw:
            hint = 'Put {"gore": ...} around the whole of a named parameter, once.'
            return scope.report(
                path, "gore-not-allowed", "Gore levels inside a list or other gore levels", hint
            )
        if "expr" in raw or (param.expr and raw):
            return _formula(scope, param, raw, path, effect)
        if "use" in raw and param.type in ("colour", "text", "list"):
            from packs.documents.compiler.shared_values import used

            raw = used(scope, param, raw, path)
    if simple := _SIMPLE.get(param.type):
        return simple(scope, param, raw, path)
    match param.type, raw:
        case "point", [_, _]:
            return _whole([scalars.quantity(scope, param, raw[axis], f"{path}/{axis}") for axis in (0, 1)])
        case "record", dict():
            return compile_fields(scope, param.fields, param.relations, raw, path, effect)
        case "union", dict():
            return _union(scope, param, raw, path, effect)
        case "list", list():
            return _list(scope, param, raw, path, effect)
        case "keyframes", list():
            return _keyframes(scope, param, raw, path, effect)
        case _:
            return wrong_type(scope, param, raw, path)


def _compile_named(scope: Scope, param: Param, raw: Any, path: str, effect: Effect) -> Any:
    if raw is None and not param.required:
        return scope.report(path, "wrong-type", "null", "Leave the key out instead.", describe(param))
    if not (isinstance(raw, dict) and "gore" in raw):
        return compile_value(scope, param, raw, path, effect)
    if effect != "look" or changes_play(param):
        found = f"{param.name} changes play, so it must be the same at every gore level"
        return scope.report(
            path, "gore-not-allowed", found, "Write one value for all levels.", describe(param)
        )
    scope.known_keys(raw, path, ("gore",))
    given = scope.object(raw["gore"], f"{path}/gore", dict.fromkeys(GORE_LEVELS, sample_json(param)))
    if given is BROKEN:
        return BROKEN
    levels = {
        level: compile_value(scope, param, given[level], f"{path}/gore/{level}", effect)
        for level in GORE_LEVELS
    }
    return BROKEN if BROKEN in levels.values() else ByGore(levels)


def changes_play(param: Param) -> bool:
    inner = [
        *param.fields.values(),
        *(each for case in param.variants.values() for each in case.params.values()),
    ]
    return param.effect == "sim" or any(map(changes_play, [*inner, param.of] if param.of else inner))


def _formula(scope: Scope, param: Param, raw: Mapping[str, Any], path: str, effect: Effect) -> Any:
    if not param.expr:
        found = f"A formula, which {param.name} does not take"
        return scope.report(path, "formula-not-allowed", found, f"Write {describe(param)}.", describe(param))
    from packs.documents.compiler.formulas.check import compile_formula

    scope.formulas.append(path)
    given = scope.object(raw, path, {"expr": '"..."', "else": sample_json(param)})
    fallback = _SIMPLE[param.type](scope, param, given["else"], f"{path}/else")
    if not isinstance(given["expr"], str):
        return scope.wrong_type(f"{path}/expr", given["expr"], "a formula in quotes")
    if scope.kind is None:
        return BROKEN
    try:
        formula = compile_formula(
            given["expr"],
            0 if fallback is BROKEN else fallback,
            param=param,
            effect=effect,
            kind=scope.kind,
            profile=scope.profile,
            specs=scope.specs,
        )
    except Refusal as refusal:
        return scope.refused(f"{path}/expr", refusal)
    return BROKEN if fallback is BROKEN else formula


def _union(scope: Scope, param: Param, raw: Mapping[str, Any], path: str, effect: Effect) -> Any:
    variants = param.variants.values()
    others = [name for variant in variants for name in variant.params]
    choice = compile_tag(scope, next(iter(variants)).params[param.tag], raw, path, others)
    if choice is BROKEN:
        return BROKEN
    variant = param.variants[choice]
    return compile_fields(scope, variant.params, variant.relations, raw, path, effect)


def _list(scope: Scope, param: Param, raw: list[Any], path: str, effect: Effect) -> Any:
    assert param.of is not None
    fits = has_allowed_length(scope, param, len(raw), "items", path)
    effect = param.of.effect or effect
    items = [
        compile_value(scope, param.of, each, f"{path}/{index}", effect) for index, each in enumerate(raw)
    ]
    return _whole(items) if fits else BROKEN


def _keyframes(scope: Scope, param: Param, raw: list[Any], path: str, effect: Effect) -> Any:
    if not raw:
        return scope.report(path, "too-few", "0 keys", f"Give it a key, as in {sample_json(param)}.")
    sound = has_allowed_length(scope, param, len(raw), "keys", path)
    keys = [
        compile_fields(scope, param.fields, (), each, f"{path}/{index}", effect)
        if isinstance(each, dict)
        else scope.wrong_type(f"{path}/{index}", each, "a key", '{"at": "0.5s", "value": ...}')
        for index, each in enumerate(raw)
    ]
    for index, key in enumerate(keys):
        if key is not BROKEN and isinstance(key["at"], ByGore):
            found, hint = (
                "Gore levels on a key's time",
                "Put them around the key's value, or around the whole track.",
            )
            keys[index] = scope.report(f"{path}/{index}/at", "gore-not-allowed", found, hint)
    for index, (before, key) in enumerate(pairwise(keys), 1):
        if before is not BROKEN and key is not BROKEN and key["at"] <= before["at"]:
            at, earlier = format_quantity(key["at"], "time"), format_quantity(before["at"], "time")
            hint = f"Put the keys in order of time, each after the last: later than {earlier}."
            scope.report(f"{path}/{index}/at", "keys-out-of-order", f"{at} follows {earlier}", hint)
            sound = False
    return _whole(keys) if sound else BROKEN


def _whole(items: list[Any]) -> Any:
    return BROKEN if BROKEN in items else tuple(items)


def _holds(
    scope: Scope,
    relation: tuple[str, str, str],
    params: Mapping[str, Param],
    values: Mapping[str, Any],
    path: str,
) -> bool:
    name, sign, other = relation
    compare, words = _COMPARISONS[sign]
    sides = [
        values[each] if each in values else default_of(params[each], scope.profile) for each in (name, other)
    ]
    if None in sides or BROKEN in sides:
        return True
    for level in GORE_LEVELS:
        left, right = (side.levels[level] if isinstance(side, ByGore) else side for side in sides)
        # A formula is judged by its `else`.
        left, right = getattr(left, "fallback", left), getattr(right, "fallback", right)
        if not compare(left, right):
            shown, bound = (
                written(params[name], side) if isinstance(side, int) else str(side) for side in (left, right)
            )
            hint = f"Make {name} {words} {other} ({bound}), or change {other}."
            # A default has no line to point at.
            blamed = name if name in values or other not in values else other
            scope.report(f"{path}/{blamed}", "relation", f"{name} is {shown}", hint, f"{name} {sign} {other}")
            return False
    return True
