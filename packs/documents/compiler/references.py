"""Compiles values that name something: a built-in, a pinned pack, a block or node, a joint, or an asset.

A parameter's `to` lists its targets. A target is a category, which a colon and a subtype may narrow:
"builtin:GROUP", "item:KIND", "block", "block:TYPE", "node", "node:TYPE" or "joint".
"""

from collections.abc import Sequence
from typing import Any

from packs.base.hints import guess_intended_name, listed, quoted
from packs.documents.compiler.scalars import composed, report_wrong_type
from packs.documents.compiler.scope import AssetUse, Scope
from packs.engine.param_help import describe
from packs.engine.specs import Param
from packs.names import ITEM


def compile_reference(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    """Return the name if it names one of the parameter's targets. Otherwise report it and return BROKEN."""
    if not isinstance(raw, str):
        return report_wrong_type(scope, param, raw, path)
    for target in param.to:
        if _matches_target(scope, target, raw):
            return raw
    return _report_bad_reference(scope, param, raw, path)


def compile_asset_name(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    """Return an asset's name and record this use of it. Report a name that is not in `assets`."""
    if not isinstance(raw, str):
        return report_wrong_type(scope, param, raw, path)
    name = composed(raw)
    if scope.assets is None or name in scope.assets:
        scope.asset_uses.append(AssetUse(name, param, path))
        return name
    guess = guess_intended_name(name, scope.assets)
    if guess:
        hint = f'Write "{guess}".'
    else:
        hint = 'List the file in the document\'s "assets", as in {"NAME": "path/to/file"}, and write its NAME here.'
    found = f'{quoted(name)} is not in "assets"'
    return scope.report(path, "unknown-asset", found, hint, listed(scope.assets))


def _report_bad_reference(scope: Scope, param: Param, name: str, path: str) -> Any:
    """Report a name that matches none of the parameter's targets, and say what would match."""
    choices: list[str] = []
    for target in param.to:
        choices.extend(_names_for_target(scope, target))
    guess = guess_intended_name(name, choices) or guess_intended_name(f"builtin:{name}", choices)
    allowed = describe(param)
    if choices:
        allowed += f": {listed(choices)}"

    kind, slash, _ = name.partition("/")
    if slash and f"item:{kind}" in param.to:
        # The hint may be run in a shell, so only a well-formed name goes into its command.
        if ITEM.fullmatch(name):
            hint = f"Pin it with `studio pin DOC {name}`"
        else:
            hint = f'Write an item such as "{kind}/my-{kind}", and pin it with `studio pin DOC ITEM`'
        if guess:
            hint += f', or write "{guess}"'
        return scope.report(path, "not-pinned", f'{quoted(name)} is not in "deps"', f"{hint}.", allowed)

    found = f"Nothing here is called {quoted(name)}"
    spec = scope.specs.get(name)
    if spec:
        found = f"{quoted(name)} is a {spec.type}"
    hint = f"Write {allowed}."
    if guess:
        hint = f'Write "{guess}".'
    return scope.report(path, "unknown-reference", found, hint, allowed)


def _matches_target(scope: Scope, target: str, name: str) -> bool:
    """Return whether the name fits the target, or might fit but for a mistake that is reported elsewhere."""
    category, _, subtype = target.partition(":")
    if category == "item" and scope.deps is None:
        return name.startswith(f"{subtype}/")
    if category not in ("block", "node"):
        return name in _names_for_target(scope, target)
    if name not in scope.specs:
        could_be_an_id = ":" not in name and "/" not in name
        return could_be_an_id and not scope.every_id_is_known
    spec = scope.specs[name]
    if spec is None:
        return True
    if subtype:
        return spec.type == subtype
    if category == "block":
        return spec.type in scope.profile.blocks
    return spec.type in scope.profile.nodes


def _names_for_target(scope: Scope, target: str) -> Sequence[str]:
    """Return every name that this document could write for the target."""
    category, _, subtype = target.partition(":")
    match category:
        case "builtin":
            return [f"builtin:{name}" for name in scope.profile.builtins.get(subtype, ())]
        case "item":
            return [item for item in scope.deps or () if item.startswith(f"{subtype}/")]
        case "joint":
            return scope.profile.joints
        case _:
            block_ids = []
            for block_id, spec in scope.specs.items():
                if spec and _matches_target(scope, target, block_id):
                    block_ids.append(block_id)
            return block_ids
