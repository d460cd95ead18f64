"""Limits the work of drawing one picture. The limits count shapes and pixels, so they are the same on any machine."""

from collections.abc import Iterable

from packs.base.findings import Finding, Refusal
from packs.preview.scene import Group, Shape

# An ordinary scene has under a thousand shapes, which cover the picture about ten times over.
MAX_SHAPES = 100_000
MAX_OVERDRAW = 200


def shape_count(shapes: Iterable[Shape]) -> int:
    """Return how many shapes there are, counting those inside groups and not the groups themselves."""
    count = 0
    for shape in shapes:
        if isinstance(shape, Group):
            count += shape_count(shape.shapes)
        else:
            count += 1
    return count


def check_shape_count(count: int) -> None:
    """Raise a Refusal if this is too many shapes for one picture."""
    if count > MAX_SHAPES:
        found = f"One picture has more than {MAX_SHAPES:,} shapes"
        raise _too_much_to_draw(found, "Use fewer ornaments and effects.")


def check_overdraw(times_covered: float) -> None:
    """Raise a Refusal if the shapes drawn so far cover the picture too many times over."""
    if times_covered > MAX_OVERDRAW:
        found = f"The shapes cover the picture more than {MAX_OVERDRAW} times over"
        raise _too_much_to_draw(found, "Remove large art or effects that lie on top of one another.")


def _too_much_to_draw(found: str, hint: str) -> Refusal:
    return Refusal(Finding(rule="too-much-to-draw", path="/blocks", found=found, hint=hint))
