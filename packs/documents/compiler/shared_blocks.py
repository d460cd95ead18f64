"""Collects the colours, texts and lists of points that a document's shared blocks offer to `use`."""

from collections.abc import Sequence
from itertools import pairwise

from packs.base.fixed import to_nearest
from packs.documents.compiler.blocks import compile_block
from packs.documents.compiler.defaults import bind_block
from packs.documents.compiler.scope import Scope, SharedValues
from packs.model.content import BoundBlock
from packs.model.libraries import library_entries

_Point = tuple[int, int]
# The behaviours that make a block shared, and the type of parameter that can take the values of each.
PARAM_TYPE_BY_BEHAVIOUR = {"route": "list", "outlines": "list", "palette": "colour", "phrases": "text"}


def collect_shared_values(scope: Scope) -> SharedValues:
    """Compile the document's shared blocks ahead of their turn, and return the values that they offer.

    A block may use a shared block that comes after it. Each shared block is compiled in a scope of its own,
    so that its mistakes are reported only when the compiler comes to it.
    """
    shared = SharedValues()
    shared.broken_ids = {block_id for block_id, spec in scope.specs.items() if spec is None}
    for declared in scope.blocks:
        if not declared.id or not declared.spec:
            continue
        if not any(binding.use in PARAM_TYPE_BY_BEHAVIOUR for binding in declared.spec.behaviours):
            continue
        shared.block_paths.add(declared.path)
        own_scope = Scope(scope.profile)
        own_scope.kind = scope.kind
        own_scope.shared_values = shared
        block = compile_block(own_scope, declared)
        if block is None:
            shared.broken_ids.add(declared.id)
        else:
            _add_values(shared, bind_block(block, declared.path, scope.profile))
    return shared


def _add_values(shared: SharedValues, block: BoundBlock) -> None:
    """Add what one shared block offers: a path under the block's id, and each entry under `id.name`."""
    for behaviour in block.behaviours:
        if behaviour.name == "route":
            points = _round_corners(behaviour.slots["points"], behaviour.slots["rounding"])
            shared.by_type["list"][block.id] = points
        for entry in library_entries(behaviour):
            values = shared.by_type[PARAM_TYPE_BY_BEHAVIOUR[behaviour.name]]
            values.setdefault(f"{block.id}.{entry.name}", entry.value)


def _round_corners(points: Sequence[_Point], passes: int) -> Sequence[_Point]:
    """Smooth a path by Chaikin's corner cutting, and keep both of its ends."""
    for _ in range(passes):
        cuts = []
        for start, end in pairwise(points):
            cuts.append(_quarter_way(start, end))
            cuts.append(_quarter_way(end, start))
        points = [points[0], *cuts[1:-1], points[-1]]
    return points


def _quarter_way(start: _Point, end: _Point) -> _Point:
    """Return the point that is a quarter of the way from `start` to `end`."""
    x = to_nearest(3 * start[0] + end[0], 4)
    y = to_nearest(3 * start[1] + end[1], 4)
    return x, y
