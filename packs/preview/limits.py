"""Bounds on the work of one picture. They count shapes and pixels, so they hold alike on any machine."""

from collections.abc import Iterable

from packs.base.findings import Finding, Refusal
from packs.preview.scene import Group, Shape

# An ordinary scene has under a thousand shapes, which cover the picture about ten times over.
MAX_SHAPES, MAX_COATS = 100_000, 200


def shape_count(shapes: Iterable[Shape]) -> int:
    return sum(shape_count(shape.shapes) if isinstance(shape, Group) else 1 for shape in shapes)


def check_shapes(count: int) -> None:
    if count > MAX_SHAPES:
        raise _too_much(
            f"One picture has more than {MAX_SHAPES:,} shapes", "Use fewer ornaments and effects."
        )


def check_coats(coats: float) -> None:
    if coats > MAX_COATS:
        hint = "Remove large art or effects that lie on top of one another."
        raise _too_much(f"The shapes cover the picture more than {MAX_COATS} times over", hint)


def _too_much(found: str, hint: str) -> Refusal:
    return Refusal(Finding(rule="too-much-to-draw", path="/blocks", found=found, hint=hint))
