"""Compiles blocks and logic nodes.

All of them are declared before any is compiled, because each may refer to one that comes later.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from packs.base.hints import guess_intended_name, listed, quoted
from packs.base.jsonc.source import BROKEN
from packs.documents.compiler.map_art import check_art
from packs.documents.compiler.scope import DeclaredBlock, Scope
from packs.documents.compiler.tables import check_row_keys
from packs.documents.compiler.values import compile_fields, compile_tag
from packs.engine.parse import Specs
from packs.engine.specs import GORE_LEVELS, BlockSpec
from packs.engine.tables import TABLE_KIND, is_table
from packs.model.document import Block

# An id has no dots, because a wire writes `id.port`.
BLOCK_ID_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}"
_BLOCK_ID = re.compile(BLOCK_ID_PATTERN)
_MAX_ID_LENGTH = 64
# How much of a duplicate id is kept in the id that we suggest. It leaves room for a hyphen and a number.
_MAX_STEM_LENGTH = 58
_MAX_TYPES_LISTED = 80
# Each required key, with an example of its value.
_REQUIRED_KEYS = {"id": '"floor"', "type": '"map.solid"'}
_OPTIONAL_KEYS = ("p", "gore")
BLOCK_KEYS = frozenset((*_REQUIRED_KEYS, *_OPTIONAL_KEYS))


def declare_block(scope: Scope, raw: Any, path: str, specs: Specs) -> DeclaredBlock:
    """Check a block's keys, type and id, and record the id in the scope. Its parameters are left for later."""
    has_right_keys = isinstance(raw, dict) and BLOCK_KEYS >= raw.keys() >= _REQUIRED_KEYS.keys()
    if has_right_keys:
        given = raw
    else:
        given = _remove_misplaced_params(scope, raw, path, specs)
        given = scope.check_object(given, path, _REQUIRED_KEYS, _OPTIONAL_KEYS)
    if given is BROKEN:
        scope.every_id_is_known = False
        return DeclaredBlock(None, None, {}, path)
    spec = _find_spec(scope, given["type"], f"{path}/type", specs)
    block_id = _declare_id(scope, given["id"], f"{path}/id", spec)
    return DeclaredBlock(block_id, spec, given, path)


def compile_block(scope: Scope, declared: DeclaredBlock) -> Block | None:
    """Compile a declared block's parameters and gore levels. Return None if the block has a mistake."""
    block_id, spec, given, path = declared
    if spec is None:
        return None
    raw_params = given.get("p", {})
    params_path = f"{path}/p"
    if not isinstance(raw_params, dict):
        scope.report_wrong_type(params_path, raw_params, "an object of parameters")
        return None
    gore: Any = ()
    if "gore" in given:
        gore = _compile_gore_levels(scope, spec, given["gore"], f"{path}/gore")
    if spec.tag:
        mode_params = _mode_param_names(spec)
        mode = compile_tag(scope, spec.params[spec.tag], raw_params, params_path, mode_params)
        if mode is BROKEN:
            _check_common_params(scope, spec, raw_params, params_path)
            return None
        spec = spec.modes[mode]
    values = compile_fields(scope, spec.params, spec.relations, raw_params, params_path, spec.effect)
    if is_table(spec):
        check_row_keys(scope, spec, raw_params, params_path)
    if spec.effect == "look" and values is not BROKEN:
        check_art(scope, spec, values, params_path)
    if block_id is None or values is BROKEN or gore is BROKEN:
        return None
    return Block(id=block_id, type=spec.type, p=values, gore=gore)


def check_block_counts(scope: Scope, blocks: Sequence[DeclaredBlock]) -> None:
    """Report each type of block that the document has too many of, or too few."""
    counts: Counter[str] = Counter()
    for block in blocks:
        spec = block.spec
        if spec is None:
            continue
        counts[spec.type] += 1
        if spec.max_count is not None and counts[spec.type] > spec.max_count:
            found = f"One {spec.type} too many"
            hint = "Delete this one, or merge it into the other."
            scope.report(block.path, "too-many", found, hint, f"at most {spec.max_count}")
    # A block of unknown type may be the one that is missing.
    if scope.kind is None or any(block.spec is None for block in blocks):
        return
    for spec in scope.profile.blocks.required_in(scope.kind):
        if counts[spec.type] < spec.min_count:
            found = f"The {scope.kind} has {counts[spec.type] or 'no'} {spec.type}"
            hint = f"Add one. `studio blocks {spec.type}` shows an example."
            scope.report("/blocks", "missing-block", found, hint, f"at least {spec.min_count}")


def slug(text: str) -> str:
    """Turn any text into a valid id: "My Map!" becomes "my-map"."""
    hyphenated = re.sub(r"[^a-z0-9]+", "-", text[:_MAX_ID_LENGTH].lower())
    return hyphenated.strip("-") or "my-id"


def _mode_param_names(spec: BlockSpec) -> set[str]:
    """Return the name of every parameter that some mode of the block takes."""
    names: set[str] = set()
    for mode in spec.modes.values():
        names.update(mode.params)
    return names


def _remove_misplaced_params(scope: Scope, raw: Any, path: str, specs: Specs) -> Any:
    """Report parameters that are written beside `p` instead of inside it, and return the block without them.

    They count as one mistake. Otherwise each would be both an unknown key and a missing parameter.
    """
    if not isinstance(raw, dict):
        return raw
    block_type = raw.get("type")
    if not isinstance(block_type, str) or block_type not in specs:
        return raw
    spec = specs[block_type]
    param_names = spec.params.keys() | _mode_param_names(spec)
    misplaced = [key for key in raw if key in param_names and key not in BLOCK_KEYS]
    if not misplaced:
        return raw
    hint = f'Move {listed(misplaced)} inside "p": {{...}}.'
    scope.report(f"{path}/{misplaced[0]}", "unknown-key", 'Parameters outside "p"', hint, "id, type, p, gore")
    block = {key: value for key, value in raw.items() if key not in misplaced}
    block["p"] = BROKEN
    return block


def _declare_id(scope: Scope, raw: Any, path: str, spec: BlockSpec | None) -> str | None:
    """Record a block's id and spec in the scope. Return the id, or None if it is wrong or taken."""
    if not isinstance(raw, str):
        scope.report_wrong_type(path, raw, "an id in quotes", _REQUIRED_KEYS["id"])
        scope.every_id_is_known = False
        return None
    if raw in scope.specs:
        hint = f'Give this one an id of its own, such as "{_suggest_free_id(scope, raw)}".'
        scope.report(path, "duplicate-id", f"{quoted(raw)} is already the id of another block or node", hint)
        scope.specs[raw] = None  # A reference to this id could mean either block.
        return None
    scope.specs[raw] = spec
    if not _BLOCK_ID.fullmatch(raw):
        allowed = f"letters, digits, - and _, at most {_MAX_ID_LENGTH}"
        scope.report(path, "bad-id", quoted(raw), f'Write an id such as "{slug(raw)}".', allowed)
        return None
    return raw


def _suggest_free_id(scope: Scope, taken_id: str) -> str:
    """Return the first of `taken_id-2`, `taken_id-3` and so on that no block has yet."""
    stem = taken_id[:_MAX_STEM_LENGTH]
    number = 2
    while f"{stem}-{number}" in scope.specs:
        number += 1
    return f"{stem}-{number}"


def _find_spec(scope: Scope, raw: Any, path: str, specs: Specs) -> BlockSpec | None:
    """Return the spec of a block's type. Report a type that this document cannot hold, and return None."""
    if not isinstance(raw, str):
        scope.report_wrong_type(path, raw, "a type in quotes", _REQUIRED_KEYS["type"])
        return None
    spec = specs.get(raw)
    if spec is not None and (scope.kind is None or scope.kind in spec.kinds):
        return spec
    _report_bad_type(scope, raw, path, specs)
    return None


def _report_bad_type(scope: Scope, block_type: str, path: str, specs: Specs) -> None:
    """Report a type that is unknown or belongs in another kind of document, and suggest others."""
    # Only a mistake pays for the import.
    from packs.engine.type_suggestions import other_kind_hint, type_hint

    usable_specs = [specs[name] for name in sorted(specs)]
    if scope.kind is not None:
        usable_specs = [usable for usable in usable_specs if scope.kind in usable.kinds]
    allowed = listed((usable.type for usable in usable_specs), most=_MAX_TYPES_LISTED)

    spec = specs.get(block_type)
    if spec is not None:
        found = f"{block_type} belongs in a {' or '.join(spec.kinds)}, and this is a {scope.kind}"
        suggestions = other_kind_hint(spec, usable_specs, scope.kind)
        hint = f"Replace it with a type for a {scope.kind}, or delete it. {suggestions}"
        scope.report(path, "wrong-kind", found, hint, allowed)
        return
    if block_type in scope.profile.nodes:
        hint = 'It is a logic node: move it to "logic": {"nodes": [...]}.'
    elif block_type in scope.profile.blocks:
        hint = 'It is a block: move it to "blocks".'
    else:
        hint = type_hint(block_type, usable_specs, scope.kind)
    scope.report(path, "unknown-type", quoted(block_type), hint, allowed)


def _check_common_params(scope: Scope, spec: BlockSpec, raw: Mapping[str, Any], path: str) -> None:
    """Check the parameters that all modes share, for a block whose mode is missing or wrong."""
    common_params = {name: param for name, param in spec.params.items() if name != spec.tag}
    mode_params = _mode_param_names(spec)
    given = {}
    for key, value in raw.items():
        if key in common_params or (key not in mode_params and guess_intended_name(key, common_params)):
            given[key] = value
    compile_fields(scope, common_params, spec.relations, given, path, spec.effect)


def _compile_gore_levels(scope: Scope, spec: BlockSpec, raw: Any, path: str) -> Any:
    """Return the gore levels that show a block, in order, or BROKEN. An empty tuple means every level."""
    if scope.kind == TABLE_KIND:
        found = "A data document is the same at every gore level"
        return scope.report(path, "gore-not-allowed", found, 'Delete "gore" from this block.')
    if spec.effect != "look":
        found = f"{spec.type} changes play, so it must be there at every gore level"
        return scope.report(path, "gore-not-allowed", found, 'Delete "gore" from this block.')
    if not isinstance(raw, list) or not raw:
        allowed = "a list of the levels that show this block"
        return scope.report_wrong_type(path, raw, allowed, '["medium", "extreme"]')
    given = [scope.check_choice(level, f"{path}/{index}", GORE_LEVELS) for index, level in enumerate(raw)]
    if BROKEN in given:
        return BROKEN
    levels = tuple(level for level in GORE_LEVELS if level in given)
    if levels == GORE_LEVELS:
        return ()
    return levels
