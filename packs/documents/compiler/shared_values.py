"""Resolves `{"use": "colours.accent"}`, which takes a colour, text or list of points from a shared block.

The compiler copies the value in, so the game, the gate and previews never meet a `use`.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from packs.base.fixed import to_nearest
from packs.base.hints import choose, listed, quoted
from packs.base.jsonc.source import BROKEN
from packs.base.units import PLAIN_ONE
from packs.documents.compiler.scalars import composed
from packs.documents.compiler.scope import Scope, SharedValues
from packs.engine.param_help import describe
from packs.engine.specs import Effect, Param
from packs.engine.tables import TABLE_KIND
from packs.model.document import ByGore

ValueCompiler = Callable[[Scope, Param, Any, str, Effect], Any]

# The most points that one document may copy in. One short `use` can stand for hundreds of them.
MAX_POINTS = 100_000
# The most names that are searched for a suggestion.
_MAX_CANDIDATES = 500
_AT = Param(name="at", type="point", unit="length", min="-1000m", max="1000m")
_SCALE = Param(name="scale", type="quantity", unit="plain", min="0.01", max="100")
# For each type of parameter, the blocks that offer values to it, as a hint names them.
_OFFERED_BY = {"list": "a path or shape.lib", "colour": "a palette.set", "text": "a strings"}


def copy_shared_value(
    scope: Scope, param: Param, raw: Mapping[str, Any], path: str, compile_value: ValueCompiler
) -> Any:
    """Return the shared value that `raw` names, or BROKEN.

    The value is in source form, so that the caller checks it against the parameter's own bounds.
    `compile_value` compiles the `at` and `scale` that may place a list of points.
    """
    if scope.kind == TABLE_KIND:
        hint = "Write the value out. An entry of data.strings translates each cell that has its text."
        return scope.report(path, "unknown-shared-value", "A table has no shared values", hint)
    is_list = param.type == "list"
    if is_list and not (param.of and param.of.type == "point"):
        return scope.report_wrong_type(path, raw, describe(param))
    if scope.shared_values is None:
        scope.shared_values = scope.collect_shared_values(scope)
    shared = scope.shared_values
    block_path = path.partition("/p/")[0]
    if block_path in shared.block_paths:
        found = "A shared block uses another"
        return scope.report(path, "unknown-shared-value", found, "Write the value out here.")

    if not is_list:
        given = scope.check_keys(raw, path, ("use",))
        return _find_value(scope, shared, param, given["use"], path)
    given = scope.check_keys(raw, path, ("use", "at", "scale"))
    points = _find_value(scope, shared, param, given["use"], path)
    if points is BROKEN or not _count_copied_points(scope, shared, len(points), path):
        return BROKEN
    return _place_points(scope, points, given, path, compile_value)


def _find_value(scope: Scope, shared: SharedValues, param: Param, raw_name: Any, path: str) -> Any:
    """Return the compiled value that a shared block offers under this name, or BROKEN."""
    if not isinstance(raw_name, str):
        allowed = "the name of a shared value"
        return scope.report_wrong_type(f"{path}/use", raw_name, allowed, '"colours.accent"')
    name = composed(raw_name)
    block_id = name.partition(".")[0]
    if block_id in shared.broken_ids:
        return BROKEN
    values = shared.by_type[param.type]
    if name not in values:
        candidates = list(values)[:_MAX_CANDIDATES]
        if candidates:
            hint = choose(name, candidates)
        else:
            hint = f"Add {_OFFERED_BY[param.type]} block, or write the value out."
        found = f"No shared block offers {quoted(name)} for this parameter"
        return scope.report(f"{path}/use", "unknown-shared-value", found, hint, listed(candidates))
    if isinstance(values[name], ByGore):
        hint = 'Give each level an entry of its own, and write {"gore": {"low": {"use": ...}, ...}} here.'
        return scope.report(path, "gore-not-allowed", f"{name} differs by gore level", hint)
    return values[name]


def _count_copied_points(scope: Scope, shared: SharedValues, count: int, path: str) -> bool:
    """Add to the total of copied points, and return whether it is within the limit.

    Only the `use` that crosses the limit is reported.
    """
    if shared.points_copied > MAX_POINTS:
        return False
    shared.points_copied += count
    if shared.points_copied > MAX_POINTS:
        hint = "Use shared shapes and paths less often, or give them fewer points."
        scope.report(path, "too-many", "Too many points are copied in", hint, f"at most {MAX_POINTS:,}")
        return False
    return True


def _place_points(
    scope: Scope,
    points: Sequence[tuple[int, int]],
    given: Mapping[str, Any],
    path: str,
    compile_value: ValueCompiler,
) -> Any:
    """Scale the points by the given `scale` and move them by `at`. Return them in source form, or BROKEN."""
    origin: Any = (0, 0)
    if "at" in given:
        origin = compile_value(scope, _AT, given["at"], f"{path}/at", "sim")
    scale: Any = PLAIN_ONE
    if "scale" in given:
        scale = compile_value(scope, _SCALE, given["scale"], f"{path}/scale", "sim")
    if origin is BROKEN or scale is BROKEN:
        return BROKEN
    placed = []
    for x, y in points:
        placed_x = origin[0] + to_nearest(x * scale, PLAIN_ONE)
        placed_y = origin[1] + to_nearest(y * scale, PLAIN_ONE)
        placed.append([f"{placed_x}mm", f"{placed_y}mm"])
    return placed
