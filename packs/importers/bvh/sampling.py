"""Where a clip's joints are at each of our ticks."""

import math
from dataclasses import dataclass
from functools import cache
from statistics import median

from packs.assets.takes import MAX_TICKS
from packs.base.units import TICKS_PER_SECOND
from packs.importers.bvh.reading import Clip
from packs.importers.bvh.vectors import AXES, Vector

# A position for each node.
Frame = list[Vector]


@dataclass(frozen=True, slots=True)
class Sampled:
    ticks: list[Frame]
    left_out: list[str]


def sample_clip(clip: Clip) -> Sampled:
    @cache
    def frame(index: int) -> Frame:
        return _positions(clip, clip.frame(index))

    count, left_out = len(clip.lines), []
    if count < clip.promised_frames:
        left_out.append(
            f"The file promises {clip.promised_frames} frames and holds {count} whole ones: it is cut off."
        )
    steps = [sum(map(math.dist, frame(n), frame(n + 1))) for n in range(min(count - 1, 12))]
    size = sum(math.hypot(*node.offset) for node in clip.nodes if node.parent is not None)
    first = int(len(steps) > 2 and steps[0] > max(4 * median(steps[1:]), size / 2))
    if first:
        left_out.append("The first frame: it is a reference pose, far from the motion that follows.")
    # Frame times are rounded in files, so a clip may fall a hair short of its last tick.
    ticks = int((count - 1 - first) * clip.frame_time * TICKS_PER_SECOND + 0.05) + 1
    if ticks > MAX_TICKS:
        left_out.append(
            f"All after the first {MAX_TICKS // TICKS_PER_SECOND} s, which is as much as a take holds."
        )

    def at(tick: int) -> Frame:
        index, share = divmod(first + round(tick / TICKS_PER_SECOND / clip.frame_time, 2), 1)
        before = frame(min(int(index), count - 1))
        if not share:
            return before
        after = frame(min(int(index) + 1, count - 1))
        return [
            (a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share)
            for a, b in zip(before, after, strict=True)
        ]

    return Sampled([at(tick) for tick in range(min(ticks, MAX_TICKS))], left_out)


def _positions(clip: Clip, values: list[float]) -> Frame:
    positions: Frame = []
    # For each node, where its own x, y and z point.
    bases: list[list[Vector]] = []
    for node in clip.nodes:
        origin, basis = (
            ((0.0, 0.0, 0.0), [*AXES])
            if node.parent is None
            else (positions[node.parent], [*bases[node.parent]])
        )
        offset = list(node.offset)
        for axis, kind, column in node.channels:
            if kind == "position":
                offset[axis] = values[column]
        x, y, z = (
            origin[n] + basis[0][n] * offset[0] + basis[1][n] * offset[1] + basis[2][n] * offset[2]
            for n in range(3)
        )
        positions.append((x, y, z))
        for axis, kind, column in node.channels:
            if kind == "rotation" and values[column]:
                _turn(basis, axis, math.radians(values[column]))
        bases.append(basis)
    return positions


def _turn(basis: list[Vector], axis: int, angle: float) -> None:
    """About one of its own axes. Doing so in the order of the channels is what a rotation order means."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    (ax, ay, az), (bx, by, bz), cos, sin = basis[first], basis[second], math.cos(angle), math.sin(angle)
    basis[first] = ax * cos + bx * sin, ay * cos + by * sin, az * cos + bz * sin
    basis[second] = bx * cos - ax * sin, by * cos - ay * sin, bz * cos - az * sin
