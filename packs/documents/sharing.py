"""`{"use": "colours.accent"}`: a colour, text or list of points taken from a shared block.

The value is copied in at compile, so the game, the gate and previews never meet a `use`.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from packs.base.fixed import to_nearest
from packs.base.source import BROKEN
from packs.base.units import PLAIN_ONE
from packs.base.wording import choose, listed, quoted
from packs.documents.blocks import compile_block
from packs.documents.parts import part_of
from packs.documents.scope import Declared, Scope
from packs.documents.values import compile_value
from packs.engine.behaviours.shared import LIBRARIES
from packs.engine.describing import describe
from packs.engine.specs import Param
from packs.model.document import ByGore

_Points = Sequence[tuple[int, int]]
_AT = Param(name="at", type="point", unit="length", min="-1000m", max="1000m")
_SCALE = Param(name="scale", type="quantity", unit="plain", min="0.01", max="100")
_GIVES = {"route": "list", "outlines": "list", "palette": "colour", "phrases": "text"}
_SHARED_BY = {"list": "a path or shape.lib", "colour": "a palette.set", "text": "a strings"}


def used(scope: Scope, param: Param, raw: Mapping[str, Any], path: str) -> Any:
    """What `raw` names, in source form so that the parameter's own bounds apply to it; or BROKEN."""
    holders = {block.id: block for block in scope.blocks if block.id and _gives(block)}
    if param.type == "list" and not (param.of and param.of.type == "point"):
        return scope.wrong_type(path, raw, describe(param))
    if any(path.startswith(f"{block.path}/") for block in holders.values()):
        return scope.report(
            path, "unknown-shared-value", "A shared block uses another", "Write the value out here."
        )
    given = scope.known_keys(raw, path, ("use", "at", "scale") if param.type == "list" else ("use",))
    name = given["use"]
    if not isinstance(name, str):
        return scope.wrong_type(f"{path}/use", name, "the name of a shared value", '"colours.accent"')
    owner = name.partition(".")[0]
    offers = {id: _values(scope, block) for id, block in holders.items() if _gives(block) == param.type}
    if offers.get(owner, {}) is None or scope.specs.get(owner, True) is None:
        return BROKEN
    if name not in (values := offers.get(owner) or {}):
        names = [each for offer in offers.values() for each in offer or ()]
        hint = (
            choose(name, names) if names else f"Add {_SHARED_BY[param.type]} block, or write the value out."
        )
        found = f"No shared block offers {quoted(name)} for this parameter"
        return scope.report(f"{path}/use", "unknown-shared-value", found, hint, listed(names))
    if isinstance(values[name], ByGore):
        hint = 'Give each level an entry of its own, and write {"gore": {"low": {"use": ...}, ...}} here.'
        return scope.report(path, "gore-not-allowed", f"{name} differs by gore level", hint)
    return _placed(scope, values[name], given, path) if param.type == "list" else values[name]


def _gives(block: Declared) -> str | None:
    return (
        next((_GIVES[each.use] for each in block.spec.behaviours if each.use in _GIVES), None)
        if block.spec
        else None
    )


def _values(scope: Scope, block: Declared) -> Mapping[str, Any] | None:
    """What a shared block offers, by name. None if it has a mistake, which its own turn will report."""
    if block.path not in scope.shared:
        aside = Scope(scope.profile)
        aside.kind = scope.kind
        compiled = compile_block(aside, block)
        values = {}
        for bound in part_of(compiled, block.path, scope.profile).behaviours if compiled else ():
            if bound.name == "route":
                values[str(block.id)] = _rounded(bound.slots["points"], bound.slots["rounding"])
            elif bound.name in LIBRARIES:
                slot, field = LIBRARIES[bound.name]
                entries = bound.slots[slot] if isinstance(bound.slots[slot], tuple) else ()
                values |= {f"{block.id}.{entry['name']}": entry[field] for entry in reversed(entries)}
        scope.shared[block.path] = values if compiled else None
    return scope.shared[block.path]


def _rounded(points: _Points, times: int) -> _Points:
    """Chaikin's corner cutting, keeping both ends."""
    for _ in range(times):
        cuts = [
            (to_nearest(3 * near[0] + far[0], 4), to_nearest(3 * near[1] + far[1], 4))
            for start, end in pairwise(points)
            for near, far in ((start, end), (end, start))
        ]
        points = [points[0], *cuts[1:-1], points[-1]]
    return points


def _placed(scope: Scope, points: _Points, given: Mapping[str, Any], path: str) -> Any:
    at = compile_value(scope, _AT, given["at"], f"{path}/at", "sim") if "at" in given else (0, 0)
    scale = (
        compile_value(scope, _SCALE, given["scale"], f"{path}/scale", "sim")
        if "scale" in given
        else PLAIN_ONE
    )
    if at is BROKEN or scale is BROKEN:
        return BROKEN
    return [
        [f"{at[axis] + to_nearest(point[axis] * scale, PLAIN_ONE)}mm" for axis in (0, 1)] for point in points
    ]
