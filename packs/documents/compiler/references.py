"""Values that name something: a built-in, a pinned pack, a block or node, a joint, or an asset."""

from collections.abc import Iterator
from typing import Any

from packs.base.hints import listed, meant, quoted
from packs.documents.compiler.scalars import composed, wrong_type
from packs.documents.compiler.scope import AssetUse, Scope
from packs.engine.param_help import describe
from packs.engine.specs import Param


def reference(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    if not isinstance(raw, str):
        return wrong_type(scope, param, raw, path)
    if any(_names(scope, target, raw) for target in param.to):
        return raw
    choices = [name for target in param.to for name in _choices(scope, target)]
    guess = meant(raw, choices) or meant(f"builtin:{raw}", choices)
    allowed = describe(param) + (f": {listed(choices)}" if choices else "")
    kind, slash, _ = raw.partition("/")
    if slash and f"item:{kind}" in param.to:
        hint = f"Pin it with `studio pin DOC {raw[:80]}`" + (f', or write "{guess}".' if guess else ".")
        return scope.report(path, "not-pinned", f'{quoted(raw)} is not in "deps"', hint, allowed)
    spec = scope.specs.get(raw)
    found = f"{quoted(raw)} is a {spec.type}" if spec else f"Nothing here is called {quoted(raw)}"
    hint = f'Write "{guess}".' if guess else f"Write {allowed}."
    return scope.report(path, "unknown-reference", found, hint, allowed)


def asset(scope: Scope, param: Param, raw: Any, path: str) -> Any:
    if not isinstance(raw, str):
        return wrong_type(scope, param, raw, path)
    name = composed(raw)
    if scope.assets is not None and name not in scope.assets:
        guess = meant(name, scope.assets)
        add = 'List the file in the document\'s "assets", as in {"NAME": "path/to/file"}, and write its NAME here.'
        found = f'{quoted(name)} is not in "assets"'
        return scope.report(
            path, "unknown-asset", found, f'Write "{guess}".' if guess else add, listed(scope.assets)
        )
    scope.asset_uses.append(AssetUse(name, param, path))
    return name


def _names(scope: Scope, target: str, name: str) -> bool:
    """Whether the name is such a target, or might be but for a mistake reported elsewhere."""
    sort, _, which = target.partition(":")
    if sort == "item" and scope.deps is None:
        return name.startswith(f"{which}/")
    if sort not in ("block", "node"):
        return name in _choices(scope, target)
    if name not in scope.specs:
        return not scope.every_id_is_known and ":" not in name and "/" not in name
    spec = scope.specs[name]
    family = scope.profile.blocks if sort == "block" else scope.profile.nodes
    return spec is None or (spec.type == which if which else spec.type in family)


def _choices(scope: Scope, target: str) -> Iterator[str]:
    sort, _, which = target.partition(":")
    match sort:
        case "builtin":
            return (f"builtin:{name}" for name in scope.profile.builtins.get(which, ()))
        case "item":
            return (item for item in scope.deps or () if item.startswith(f"{which}/"))
        case "joint":
            return iter(scope.profile.joints)
        case _:
            return (id for id, spec in scope.specs.items() if spec and _names(scope, target, id))
