"""Blocks and logic nodes. All are declared before any is compiled, since each may refer to a later one."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from packs.base.hints import listed, meant, quoted
from packs.base.jsonc.source import BROKEN
from packs.documents.compiler.scope import Declared, Scope
from packs.documents.compiler.values import compile_fields, compile_tag
from packs.engine.parse import Specs
from packs.engine.specs import GORE_LEVELS, BlockSpec
from packs.model.document import Block

# No dots, because a wire writes `id.port`.
ID = r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}"
_IS_ID = re.compile(ID).fullmatch
_REQUIRED = {"id": '"floor"', "type": '"map.solid"'}
BLOCK_KEYS = frozenset((*_REQUIRED, "p", "gore"))


def declare(scope: Scope, raw: Any, path: str, specs: Specs) -> Declared:
    given = raw
    if not (isinstance(raw, dict) and BLOCK_KEYS >= raw.keys() >= _REQUIRED.keys()):
        given = scope.object(_with_strays_in_p(scope, raw, path, specs), path, _REQUIRED, ("p", "gore"))
    if given is BROKEN:
        scope.every_id_is_known = False
        return Declared(None, None, {}, path)
    spec = _spec(scope, given["type"], f"{path}/type", specs)
    return Declared(_id(scope, given["id"], f"{path}/id", spec), spec, given, path)


def compile_block(scope: Scope, declared: Declared) -> Block | None:
    """None if the block has a mistake."""
    id, spec, given, path = declared
    raw = given.get("p", {})
    if spec is None:
        return None
    if not isinstance(raw, dict):
        scope.wrong_type(f"{path}/p", raw, "an object of parameters")
        return None
    gore = _gore(scope, spec, given["gore"], f"{path}/gore") if "gore" in given else ()
    if spec.tag:
        others = [name for mode in spec.modes.values() for name in mode.params]
        mode = compile_tag(scope, spec.params[spec.tag], raw, f"{path}/p", others)
        if mode is BROKEN:
            _check_common(scope, spec, raw, f"{path}/p", others)
            return None
        spec = spec.modes[mode]
    p = compile_fields(scope, spec.params, spec.relations, raw, f"{path}/p", spec.effect)
    if id is None or p is BROKEN or gore is BROKEN:
        return None
    return Block(id=id, type=spec.type, p=p, gore=gore)


def check_counts(scope: Scope, blocks: Sequence[Declared]) -> None:
    counts: Counter[str] = Counter()
    for _, spec, _, path in blocks:
        if spec is not None:
            counts[spec.type] += 1
            if spec.max_count is not None and counts[spec.type] > spec.max_count:
                found, allowed = f"One {spec.type} too many", f"at most {spec.max_count}"
                scope.report(path, "too-many", found, "Delete this one, or merge it into the other.", allowed)
    # A block of unknown type may be the one that is missing.
    if scope.kind is None or any(block.spec is None for block in blocks):
        return
    for spec in scope.profile.blocks.required_in(scope.kind):
        if counts[spec.type] < spec.min_count:
            hint = f"Add one. `studio blocks {spec.type}` shows an example."
            found = f"The {scope.kind} has {counts[spec.type] or 'no'} {spec.type}"
            scope.report("/blocks", "missing-block", found, hint, f"at least {spec.min_count}")


def _with_strays_in_p(scope: Scope, raw: Any, path: str, specs: Specs) -> Any:
    """Parameters written beside `p` are one mistake, not an unknown key and a missing parameter each."""
    if not (isinstance(raw, dict) and isinstance(raw.get("type"), str) and raw["type"] in specs):
        return raw
    spec = specs[raw["type"]]
    params = {name for each in (spec, *spec.modes.values()) for name in each.params}
    strays = [key for key in raw if key in params and key not in BLOCK_KEYS]
    if not strays:
        return raw
    hint = f'Move {listed(strays)} inside "p": {{...}}.'
    scope.report(f"{path}/{strays[0]}", "unknown-key", 'Parameters outside "p"', hint, "id, type, p, gore")
    return {key: value for key, value in raw.items() if key not in strays} | {"p": BROKEN}


def _id(scope: Scope, raw: Any, path: str, spec: BlockSpec | None) -> str | None:
    allowed = "letters, digits, - and _, at most 64"
    if not isinstance(raw, str):
        scope.wrong_type(path, raw, "an id in quotes", '"floor"')
        scope.every_id_is_known = False
    elif raw in scope.specs:
        free = next(
            f"{raw[:58]}-{n}" for n in range(2, len(scope.specs) + 3) if f"{raw[:58]}-{n}" not in scope.specs
        )
        hint = f'Give this one an id of its own, such as "{free}".'
        scope.report(path, "duplicate-id", f"{quoted(raw)} is already the id of another block or node", hint)
        scope.specs[raw] = None  # A reference to it could mean either.
    else:
        scope.specs[raw] = spec
        if _IS_ID(raw):
            return raw
        scope.report(path, "bad-id", quoted(raw), f'Write an id such as "{slug(raw)}".', allowed)
    return None


def slug(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", text[:64].lower()).strip("-") or "my-id"


def _spec(scope: Scope, raw: Any, path: str, specs: Specs) -> BlockSpec | None:
    if not isinstance(raw, str):
        scope.wrong_type(path, raw, "a type in quotes", _REQUIRED["type"])
        return None
    spec = specs.get(raw)
    if spec is not None and (scope.kind is None or scope.kind in spec.kinds):
        return spec
    from packs.engine.type_suggestions import alike, offer, type_hint  # Only a mistake pays for the import.

    fitting = [specs[type] for type in sorted(specs) if scope.kind is None or scope.kind in specs[type].kinds]
    allowed = listed((each.type for each in fitting), most=80)
    if spec is not None:
        found = f"{raw} belongs in a {' or '.join(spec.kinds)}, and this is a {scope.kind}"
        hint = f"Replace it with a type for a {scope.kind}, or delete it. "
        scope.report(path, "wrong-kind", found, hint + offer(alike(raw, fitting, spec), scope.kind), allowed)
        return None
    if raw in scope.profile.nodes:
        hint = 'It is a logic node: move it to "logic": {"nodes": [...]}.'
    elif raw in scope.profile.blocks:
        hint = 'It is a block: move it to "blocks".'
    else:
        hint = type_hint(raw, fitting, scope.kind)
    scope.report(path, "unknown-type", quoted(raw), hint, allowed)
    return None


def _check_common(
    scope: Scope, spec: BlockSpec, raw: Mapping[str, Any], path: str, others: list[str]
) -> None:
    """Without a mode, the parameters that all modes share can still be checked."""
    common = {name: param for name, param in spec.params.items() if name != spec.tag}
    given = {
        key: value
        for key, value in raw.items()
        if key in common or (key not in others and meant(key, common))
    }
    compile_fields(scope, common, spec.relations, given, path, spec.effect)


def _gore(scope: Scope, spec: BlockSpec, raw: Any, path: str) -> Any:
    if spec.effect != "look":
        found = f"{spec.type} changes play, so it must be there at every gore level"
        return scope.report(path, "gore-not-allowed", found, 'Delete "gore" from this block.')
    if not isinstance(raw, list) or not raw:
        return scope.wrong_type(
            path, raw, "a list of the levels that show this block", '["medium", "extreme"]'
        )
    levels = [scope.one_of(each, f"{path}/{index}", GORE_LEVELS) for index, each in enumerate(raw)]
    if BROKEN in levels:
        return BROKEN
    shown = tuple(level for level in GORE_LEVELS if level in levels)
    return () if shown == GORE_LEVELS else shown
