"""Works out where a clip's joints are at each of the game's ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from packs.assets.takes import MAX_TICKS
from packs.base.units import TICKS_PER_SECOND
from packs.importers.bvh.reading import Clip
from packs.importers.bvh.vectors import X_AXIS, Y_AXIS, Z_AXIS, Vector, interpolate

# The position of each node at one moment, by node index.
Frame = list[Vector]

# The first frame is a reference pose if the step from it is this many times the usual step of the first few.
_REFERENCE_POSE_STEP_RATIO = 4
_STEPS_COMPARED = 12
# Frame times are rounded in files, so a clip may fall this much of a tick short of its last tick.
_TICK_TOLERANCE = 0.05


@dataclass(frozen=True, slots=True)
class SampledClip:
    """A clip with one frame for each tick."""

    frames: list[Frame]
    # Sentences that tell the author what was not used.
    left_out: list[str]


def sample_clip(clip: Clip) -> SampledClip:
    """Resample the clip at the game's tick rate, leaving out a reference pose and whatever is too long."""
    file_frames = _FileFrames(clip)
    left_out = []
    if file_frames.count < clip.promised_frames:
        left_out.append(
            f"The file promises {clip.promised_frames} frames and holds {file_frames.count} whole ones: "
            "it is cut off."
        )
    first_index = 0
    if _starts_with_reference_pose(clip, file_frames):
        first_index = 1
        left_out.append("The first frame: it is a reference pose, far from the motion that follows.")
    seconds = (file_frames.count - 1 - first_index) * clip.frame_seconds
    tick_count = int(seconds * TICKS_PER_SECOND + _TICK_TOLERANCE) + 1
    if tick_count > MAX_TICKS:
        tick_count = MAX_TICKS
        left_out.append(
            f"All after the first {MAX_TICKS // TICKS_PER_SECOND} s, which is as much as a take holds."
        )
    frames = []
    for tick in range(tick_count):
        frames_since_start = round(tick / TICKS_PER_SECOND / clip.frame_seconds, 2)
        frames.append(file_frames.interpolate(first_index + frames_since_start))
    return SampledClip(frames, left_out)


def spread_sample(frames: Sequence[Frame], about_how_many: int) -> Sequence[Frame]:
    """Return evenly spaced frames, so that a guess about a long clip does not have to look at them all."""
    step = max(1, len(frames) // about_how_many)
    return frames[::step]


class _FileFrames:
    """The node positions in each of the file's own frames. Each frame is worked out when it is first needed."""

    def __init__(self, clip: Clip) -> None:
        self.count = len(clip.frame_lines)
        self._clip = clip
        self._frame_by_index: dict[int, Frame] = {}

    def get(self, index: int) -> Frame:
        """Return a frame. An index past the end gives the last frame."""
        index = min(index, self.count - 1)
        if index not in self._frame_by_index:
            self._frame_by_index[index] = _node_positions(self._clip, self._clip.parse_frame(index))
        return self._frame_by_index[index]

    def interpolate(self, position: float) -> Frame:
        """Return the frame at a fractional index: 2.5 is halfway from frame 2 to frame 3."""
        index, share = divmod(position, 1)
        before = self.get(int(index))
        if share == 0:
            return before
        after = self.get(int(index) + 1)
        return [interpolate(start, end, share) for start, end in zip(before, after, strict=True)]


def _starts_with_reference_pose(clip: Clip, frames: _FileFrames) -> bool:
    """Return whether the first frame is far from the second, as the T-pose that some tools put first is."""
    # A step is the total distance that the nodes move from one frame to the next.
    steps = []
    for index in range(min(frames.count - 1, _STEPS_COMPARED)):
        steps.append(sum(map(math.dist, frames.get(index), frames.get(index + 1))))
    if len(steps) <= 2:
        return False
    usual_step = median(steps[1:])
    total_bone_length = 0.0
    for node in clip.nodes:
        if node.parent is not None:
            total_bone_length += math.hypot(*node.offset)
    return steps[0] > max(_REFERENCE_POSE_STEP_RATIO * usual_step, total_bone_length / 2)


def _node_positions(clip: Clip, values: list[float]) -> Frame:
    """Return where each node is, given the numbers of one frame."""
    positions: Frame = []
    # For each node, the directions of its own x, y and z axes.
    axes_by_node: list[list[Vector]] = []
    for node in clip.nodes:
        if node.parent is None:
            origin = (0.0, 0.0, 0.0)
            axes = [X_AXIS, Y_AXIS, Z_AXIS]
        else:
            origin = positions[node.parent]
            axes = axes_by_node[node.parent].copy()
        offset = list(node.offset)
        for axis, kind, column in node.channels:
            if kind == "position":
                offset[axis] = values[column]
        x_axis, y_axis, z_axis = axes
        x = origin[0] + x_axis[0] * offset[0] + y_axis[0] * offset[1] + z_axis[0] * offset[2]
        y = origin[1] + x_axis[1] * offset[0] + y_axis[1] * offset[1] + z_axis[1] * offset[2]
        z = origin[2] + x_axis[2] * offset[0] + y_axis[2] * offset[1] + z_axis[2] * offset[2]
        positions.append((x, y, z))
        # Rotating in the order of the channels is what a BVH rotation order means.
        for axis, kind, column in node.channels:
            if kind == "rotation" and values[column] != 0:
                _rotate_axes(axes, axis, math.radians(values[column]))
        axes_by_node.append(axes)
    return positions


def _rotate_axes(axes: list[Vector], about_axis: int, angle: float) -> None:
    """Rotate a node's three axes, in place, about one of them."""
    first = (about_axis + 1) % 3
    second = (about_axis + 2) % 3
    ax, ay, az = axes[first]
    bx, by, bz = axes[second]
    cos = math.cos(angle)
    sin = math.sin(angle)
    axes[first] = (ax * cos + bx * sin, ay * cos + by * sin, az * cos + bz * sin)
    axes[second] = (bx * cos - ax * sin, by * cos - ay * sin, bz * cos - az * sin)
