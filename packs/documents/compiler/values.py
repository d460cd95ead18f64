"""Compiles the values of parameters. A value that equals its default is left out of the result.

Each `compile` function reports the mistakes in its value, and returns BROKEN if there was one. Formulas and
shared values are imported only by a document that has them, so that `validate` starts quickly.
"""

import operator
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

from packs.base.findings import Refusal
from packs.base.hints import guess_intended_name
from packs.base.jsonc.source import BROKEN
from packs.base.units import format_quantity
from packs.documents.compiler import references, scalars
from packs.documents.compiler.scalars import check_length, format_stored_number, report_wrong_type
from packs.documents.compiler.scope import Scope
from packs.engine.param_help import describe, sample_json
from packs.engine.profile import Profile
from packs.engine.specs import GORE_LEVELS, Effect, GoreLevel, Param, Relation
from packs.engine.tables import TABLE_KIND
from packs.model.document import ByGore

_SCALAR_COMPILERS: Mapping[str, Callable[[Scope, Param, Any, str], Any]] = {
    "quantity": scalars.compile_quantity,
    "integer": scalars.compile_integer,
    "bool": scalars.compile_bool,
    "enum": scalars.compile_enum,
    "text": scalars.compile_text,
    "colour": scalars.compile_colour,
    "reference": references.compile_reference,
    "asset": references.compile_asset_name,
}
# For each sign in a relation: how to test it, and how a hint says it.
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
    relations: Sequence[Relation],
    raw: Mapping[str, Any],
    path: str,
    effect: Effect,
) -> Any:
    """Compile an object of named parameters: a block's `p`, a record, a union or a keyframe."""
    given = scope.check_keys(raw, path, params)
    values = {}
    for name, param in params.items():
        if name in given:
            value = _compile_field(scope, param, given[name], f"{path}/{name}", param.effect or effect)
            if param.default is None or value != compiled_default(param, scope.profile):
                values[name] = value
        elif param.required:
            values[name] = _report_missing(scope, param, path)
    is_valid = BROKEN not in values.values()
    for relation in relations:
        if not _check_relation(scope, relation, params, values, path):
            is_valid = False
    if not is_valid:
        return BROKEN
    return values


def compile_tag(
    scope: Scope, tag: Param, raw: Mapping[str, Any], path: str, known_keys: Collection[str]
) -> Any:
    """Return the name of the mode or variant that an object chooses with its `tag` key.

    `known_keys` are the keys that some mode or variant takes, so none of them is a misspelling of the tag.
    """
    if tag.name in raw:
        return scope.check_choice(raw[tag.name], f"{path}/{tag.name}", tag.values)
    # A misspelt tag still chooses. It is reported later, with the other unknown keys.
    for key, value in raw.items():
        if key not in known_keys and guess_intended_name(key, [tag.name]) and value in tag.values:
            return value
    if tag.default is None:
        return _report_missing(scope, tag, path)
    return tag.default


def compile_value(scope: Scope, param: Param, raw: Any, path: str, effect: Effect) -> Any:
    """Compile one value of any type. It may be a formula or a `use`, but may not differ by gore level."""
    if isinstance(raw, dict):
        if "gore" in raw:
            found = "Gore levels inside a list or other gore levels"
            hint = 'Put {"gore": ...} around the whole of a named parameter, once.'
            return scope.report(path, "gore-not-allowed", found, hint)
        if "expr" in raw or (param.expr and raw):
            return _compile_formula(scope, param, raw, path, effect)
        if "use" in raw and param.type in ("colour", "text", "list"):
            from packs.documents.compiler.shared_values import copy_shared_value

            raw = copy_shared_value(scope, param, raw, path, compile_value)
    compile_scalar = _SCALAR_COMPILERS.get(param.type)
    if compile_scalar:
        return compile_scalar(scope, param, raw, path)
    match param.type, raw:
        case "point", [raw_x, raw_y]:
            x = scalars.compile_quantity(scope, param, raw_x, f"{path}/0")
            y = scalars.compile_quantity(scope, param, raw_y, f"{path}/1")
            return _tuple_or_broken([x, y])
        case "record", dict():
            return compile_fields(scope, param.fields, param.relations, raw, path, effect)
        case "union", dict():
            return _compile_union(scope, param, raw, path, effect)
        case "list", list():
            return _compile_list(scope, param, raw, path, effect)
        case "keyframes", list():
            return _compile_keyframes(scope, param, raw, path, effect)
        case _:
            return report_wrong_type(scope, param, raw, path)


@lru_cache(maxsize=4096)
def compiled_default(param: Param, profile: Profile) -> Any:
    """Return a parameter's default in compiled form, or None if it has no default."""
    if param.default is None:
        return None
    scope = Scope(profile)
    value = compile_value(scope, param, param.default, "", "sim")
    if scope.findings:
        raise ValueError(f"The default of {param.name} is wrong: {scope.findings[0]}")
    return value


def changes_play(param: Param) -> bool:
    """Return whether the parameter, or any parameter inside it, is declared to change play."""
    if param.effect == "sim":
        return True
    inner_params = list(param.fields.values())
    for variant in param.variants.values():
        inner_params.extend(variant.params.values())
    if param.of:
        inner_params.append(param.of)
    return any(map(changes_play, inner_params))


def _report_missing(scope: Scope, param: Param, path: str) -> Any:
    """Report that the object at `path` lacks a required parameter."""
    found = f'"{param.name}" is missing'
    hint = f'Add it, as in "{param.name}": {sample_json(param)}. {param.help}'.strip()
    return scope.report(f"{path}/{param.name}", "missing-parameter", found, hint, describe(param))


def _compile_field(scope: Scope, param: Param, raw: Any, path: str, effect: Effect) -> Any:
    """Compile the value of a named parameter. Unlike a list's item, it may differ by gore level."""
    if raw is None and not param.required:
        return scope.report(path, "wrong-type", "null", "Leave the key out instead.", describe(param))
    if isinstance(raw, dict) and "gore" in raw:
        return _compile_by_gore(scope, param, raw, path, effect)
    return compile_value(scope, param, raw, path, effect)


def _compile_by_gore(scope: Scope, param: Param, raw: Mapping[str, Any], path: str, effect: Effect) -> Any:
    """Compile `{"gore": {...}}`, which gives one value for each gore level."""
    if scope.kind == TABLE_KIND:
        found = "A table is the same at every gore level"
        return scope.report(path, "gore-not-allowed", found, "Write one value.", describe(param))
    if effect != "look" or changes_play(param):
        found = f"{param.name} changes play, so it must be the same at every gore level"
        hint = "Write one value for all levels."
        return scope.report(path, "gore-not-allowed", found, hint, describe(param))
    scope.check_keys(raw, path, ("gore",))
    required_keys: dict[str, str] = dict.fromkeys(GORE_LEVELS, sample_json(param))
    given = scope.check_object(raw["gore"], f"{path}/gore", required_keys)
    if given is BROKEN:
        return BROKEN
    levels = {}
    for level in GORE_LEVELS:
        levels[level] = compile_value(scope, param, given[level], f"{path}/gore/{level}", effect)
    if BROKEN in levels.values():
        return BROKEN
    return ByGore(levels)


def _compile_formula(scope: Scope, param: Param, raw: Mapping[str, Any], path: str, effect: Effect) -> Any:
    """Compile `{"expr": ..., "else": ...}`: a formula, and the value to use when formulas are off."""
    if not param.expr:
        found = f"A formula, which {param.name} does not take"
        return scope.report(path, "formula-not-allowed", found, f"Write {describe(param)}.", describe(param))
    from packs.documents.compiler.formulas.check import compile_formula

    scope.formula_paths.append(path)
    given = scope.check_object(raw, path, {"expr": '"..."', "else": sample_json(param)})
    compile_scalar = _SCALAR_COMPILERS[param.type]
    fallback = compile_scalar(scope, param, given["else"], f"{path}/else")
    if not isinstance(given["expr"], str):
        return scope.report_wrong_type(f"{path}/expr", given["expr"], "a formula in quotes")
    if scope.kind is None:
        return BROKEN
    try:
        formula = compile_formula(
            given["expr"],
            # The formula's text is worth checking even if its `else` is wrong.
            0 if fallback is BROKEN else fallback,
            param=param,
            effect=effect,
            kind=scope.kind,
            profile=scope.profile,
            specs=scope.specs,
        )
    except Refusal as refusal:
        return scope.report_refusal(f"{path}/expr", refusal)
    if fallback is BROKEN:
        return BROKEN
    return formula


def _compile_union(scope: Scope, param: Param, raw: Mapping[str, Any], path: str, effect: Effect) -> Any:
    """Compile an object whose tag chooses which variant's parameters it takes."""
    known_keys: set[str] = set()
    for variant in param.variants.values():
        known_keys.update(variant.params)
    choice = compile_tag(scope, union_tag(param), raw, path, known_keys)
    if choice is BROKEN:
        return BROKEN
    variant = param.variants[choice]
    return compile_fields(scope, variant.params, variant.relations, raw, path, effect)


def union_tag(union: Param) -> Param:
    """Return the parameter that chooses a union's variant. Every variant declares the same one."""
    first_variant = next(iter(union.variants.values()))
    return first_variant.params[union.tag]


def _compile_list(scope: Scope, param: Param, raw: list[Any], path: str, effect: Effect) -> Any:
    """Check a list's length, and compile each of its items."""
    assert param.of is not None
    has_valid_length = check_length(scope, param, len(raw), "items", path)
    item_effect = param.of.effect or effect
    items = []
    for index, raw_item in enumerate(raw):
        items.append(compile_value(scope, param.of, raw_item, f"{path}/{index}", item_effect))
    if not has_valid_length:
        return BROKEN
    return _tuple_or_broken(items)


def _compile_keyframes(scope: Scope, param: Param, raw: list[Any], path: str, effect: Effect) -> Any:
    """Compile a track of keyframes, which must be in order of time."""
    if not raw:
        return scope.report(path, "too-few", "0 keys", f"Give it a key, as in {sample_json(param)}.")
    has_valid_length = check_length(scope, param, len(raw), "keys", path)
    keyframes = []
    for index, raw_keyframe in enumerate(raw):
        if isinstance(raw_keyframe, dict):
            keyframe = compile_fields(scope, param.fields, (), raw_keyframe, f"{path}/{index}", effect)
        else:
            example = '{"at": "0.5s", "value": ...}'
            keyframe = scope.report_wrong_type(f"{path}/{index}", raw_keyframe, "a key", example)
        keyframes.append(keyframe)
    for index, keyframe in enumerate(keyframes):
        if keyframe is not BROKEN and isinstance(keyframe["at"], ByGore):
            found = "Gore levels on a key's time"
            hint = "Put them around the key's value, or around the whole track."
            keyframes[index] = scope.report(f"{path}/{index}/at", "gore-not-allowed", found, hint)
    is_in_order = _check_keyframe_order(scope, keyframes, path)
    if not (has_valid_length and is_in_order):
        return BROKEN
    return _tuple_or_broken(keyframes)


def _check_keyframe_order(scope: Scope, keyframes: Sequence[Any], path: str) -> bool:
    """Report each keyframe that is not later than the one before it. Return whether all are in order."""
    is_in_order = True
    for index, (previous, keyframe) in enumerate(pairwise(keyframes), start=1):
        if previous is BROKEN or keyframe is BROKEN or keyframe["at"] > previous["at"]:
            continue
        time = format_quantity(keyframe["at"], "time")
        previous_time = format_quantity(previous["at"], "time")
        hint = f"Put the keys in order of time, each after the last: later than {previous_time}."
        scope.report(f"{path}/{index}/at", "keys-out-of-order", f"{time} follows {previous_time}", hint)
        is_in_order = False
    return is_in_order


def _tuple_or_broken(items: list[Any]) -> Any:
    """Return the items as a tuple, or BROKEN if any of them is."""
    if BROKEN in items:
        return BROKEN
    return tuple(items)


def _check_relation(
    scope: Scope, relation: Relation, params: Mapping[str, Param], values: Mapping[str, Any], path: str
) -> bool:
    """Report a relation between two parameters that fails at some gore level. Return whether it holds.

    It counts as holding if either parameter has no value, or has a mistake of its own.
    """
    left_name, sign, right_name = relation
    left_value = _value_or_default(scope, left_name, params, values)
    right_value = _value_or_default(scope, right_name, params, values)
    sides = (left_value, right_value)
    if None in sides or BROKEN in sides:
        return True
    compare, comparison_words = _COMPARISONS[sign]
    for level in GORE_LEVELS:
        left = _value_to_compare(left_value, level)
        right = _value_to_compare(right_value, level)
        if compare(left, right):
            continue
        found = f"{left_name} is {_format_side(params[left_name], left)}"
        bound = _format_side(params[left_name], right)
        hint = f"Make {left_name} {comparison_words} {right_name} ({bound}), or change {right_name}."
        # A parameter that is left at its default has no line to point at.
        blamed_name = left_name
        if left_name not in values and right_name in values:
            blamed_name = right_name
        scope.report(f"{path}/{blamed_name}", "relation", found, hint, f"{left_name} {sign} {right_name}")
        return False
    return True


def _value_or_default(scope: Scope, name: str, params: Mapping[str, Param], values: Mapping[str, Any]) -> Any:
    """Return the compiled value of the named parameter, or its default if it was left out."""
    if name in values:
        return values[name]
    return compiled_default(params[name], scope.profile)


def _value_to_compare(value: Any, level: GoreLevel) -> Any:
    """Return the plain value that a relation tests at one gore level. A formula is judged by its `else`."""
    if isinstance(value, ByGore):
        value = value.levels[level]
    return getattr(value, "fallback", value)


def _format_side(param: Param, value: Any) -> str:
    """Return one side of a relation as an author would write it."""
    if isinstance(value, int):
        return format_stored_number(param, value)
    return str(value)
