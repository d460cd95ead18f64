"""`{"use": "colours.accent"}`: a colour, text or list of points taken from a shared block.

The value is copied in at compile, so the game, the gate and previews never meet a `use`.
"""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from packs.base.fixed import to_nearest
from packs.base.hints import choose, listed, quoted
from packs.base.jsonc.source import BROKEN
from packs.base.units import PLAIN_ONE
from packs.documents.compiler.blocks import compile_block
from packs.documents.compiler.defaults import part_of
from packs.documents.compiler.scalars import composed
from packs.documents.compiler.scope import Scope
from packs.documents.compiler.values import compile_value
from packs.engine.param_help import describe
from packs.engine.specs import Param
from packs.model.content import BoundBlock
from packs.model.document import ByGore
from packs.model.libraries import entries_of

_Points = Sequence[tuple[int, int]]
_AT = Param(name="at", type="point", unit="length", min="-1000m", max="1000m")
_SCALE = Param(name="scale", type="quantity", unit="plain", min="0.01", max="100")
_GIVES = {"route": "list", "outlines": "list", "palette": "colour", "phrases": "text"}
_SHARED_BY = {"list": "a path or shape.lib", "colour": "a palette.set", "text": "a strings"}
# One short `use` can stand for hundreds of points.
MAX_POINTS = 100_000
_SUGGESTED = 500


class Library:
    """What a document's shared blocks offer. They are compiled aside, since a block may use a later one."""

    def __init__(self, scope: Scope) -> None:
        # By the type of parameter that can take them, then by name.
        self.values: dict[str, dict[str, Any]] = {type: {} for type in _SHARED_BY}
        self.paths: set[str] = set()
        # Those with a mistake, which is reported in their own turn.
        self.broken = {id for id, spec in scope.specs.items() if spec is None}
        self.points_copied = 0
        for block in scope.blocks:
            if block.id and block.spec and any(bound.use in _GIVES for bound in block.spec.behaviours):
                self.paths.add(block.path)
                aside = Scope(scope.profile)
                aside.kind, aside.library = scope.kind, self
                if compiled := compile_block(aside, block):
                    self._add(part_of(compiled, block.path, scope.profile))
                else:
                    self.broken.add(block.id)

    def _add(self, part: BoundBlock) -> None:
        for bound in part.behaviours:
            if bound.name == "route":
                self.values["list"][part.id] = _rounded(bound.slots["points"], bound.slots["rounding"])
            for entry in entries_of(bound):
                self.values[_GIVES[bound.name]].setdefault(f"{part.id}.{entry.name}", entry.value)


def used(scope: Scope, param: Param, raw: Mapping[str, Any], path: str) -> Any:
    """What `raw` names, in source form so that the parameter's own bounds apply to it; or BROKEN."""
    if param.type == "list" and not (param.of and param.of.type == "point"):
        return scope.wrong_type(path, raw, describe(param))
    library = scope.library = scope.library or Library(scope)
    if path.partition("/p/")[0] in library.paths:
        return scope.report(
            path, "unknown-shared-value", "A shared block uses another", "Write the value out here."
        )
    given = scope.known_keys(raw, path, ("use", "at", "scale") if param.type == "list" else ("use",))
    name, values = given["use"], library.values[param.type]
    if not isinstance(name, str):
        return scope.wrong_type(f"{path}/use", name, "the name of a shared value", '"colours.accent"')
    name = composed(name)
    if name.partition(".")[0] in library.broken:
        return BROKEN
    if name not in values:
        names = list(values)[:_SUGGESTED]
        hint = (
            choose(name, names) if names else f"Add {_SHARED_BY[param.type]} block, or write the value out."
        )
        found = f"No shared block offers {quoted(name)} for this parameter"
        return scope.report(f"{path}/use", "unknown-shared-value", found, hint, listed(names))
    if isinstance(values[name], ByGore):
        hint = 'Give each level an entry of its own, and write {"gore": {"low": {"use": ...}, ...}} here.'
        return scope.report(path, "gore-not-allowed", f"{name} differs by gore level", hint)
    if param.type != "list":
        return values[name]
    if library.points_copied > MAX_POINTS:
        return BROKEN
    library.points_copied += len(values[name])
    if library.points_copied > MAX_POINTS:
        hint = "Use shared shapes and paths less often, or give them fewer points."
        return scope.report(
            path, "too-many", "Too many points are copied in", hint, f"at most {MAX_POINTS:,}"
        )
    return _placed(scope, values[name], given, path)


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
