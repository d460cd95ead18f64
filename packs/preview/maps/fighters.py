"""Draws stick figures on a map, to show its scale and how it plays."""

from collections.abc import Iterator
from typing import NamedTuple

from packs.preview.colours import Colour, darken, fade
from packs.preview.geometry import polar
from packs.preview.maps.measures import wave
from packs.preview.scene import Ellipse, Group, Point, Shape, Stroke, circle

TEAM_COLOURS = "#ff4d5a", "#38b6ff", "#ffd93b", "#52e07c", "#c77dff", "#ff9440"

# A figure is drawn at these sizes, in metres, and then scaled to the profile's fighter.
_DRAWN_HEIGHT = 1.8
_LEG_BONE = 0.44
_ARM_BONE = 0.3
_EDGE_WIDTH = 0.035

_STRAIGHT_DOWN = -0.25
_STRAIGHT_UP = 0.25
_OFF_THE_GROUND = "jump", "fall", "climb", "swim"


class _Limb(NamedTuple):
    """The angles of a limb's two bones, in degrees forward from straight down."""

    upper: float
    lower: float


class _Pose(NamedTuple):
    """How far a figure leans forward, in degrees, and the angles of its limbs."""

    lean: float
    legs: list[_Limb]
    arms: list[_Limb]


def draw_fighter(number: int, at: Point, *, facing: int, doing: str, height: float, seconds: float) -> Group:
    """Draw a fighter with its feet at a point, in the pose for what it is doing."""
    pose = _find_pose(doing, seconds + number * 0.37)
    hips = 0, _hip_height(pose, doing)
    spine_angle = _STRAIGHT_UP - pose.lean / 360
    shoulders = polar(0.5, spine_angle, hips)
    head = polar(0.74, spine_angle, hips)
    lines: list[tuple[Point, ...]] = [(hips, shoulders)]
    for leg in pose.legs:
        lines.append(_limb_points(hips, leg, _LEG_BONE))
    for arm in pose.arms:
        lines.append(_limb_points(shoulders, arm, _ARM_BONE))

    colour = team_colour(number)
    shapes: list[Shape] = []
    # A wider, dark copy goes behind the figure, so that it is clear on a sky of any colour.
    for edge, fill in (_EDGE_WIDTH, darken(colour, 0.75)), (0, colour):
        for line in lines:
            shapes.append(Stroke(line, 0.11 + 2 * edge, fill))
        shapes.append(circle(head, 0.19 + edge, fill))
    return Group(tuple(shapes), at, scale=height / _DRAWN_HEIGHT, mirrored=facing < 0)


def draw_spawn_pad(number: int, at: Point) -> Iterator[Shape]:
    """Mark a spawn with an oval in its fighter's colour."""
    yield Ellipse(at, (0.6, 0.12), fade(team_colour(number), 0.35))
    yield Ellipse(at, (0.42, 0.06), team_colour(number))


def team_colour(number: int) -> Colour:
    """Return the colour of the fighter of a spawn."""
    return TEAM_COLOURS[number % len(TEAM_COLOURS)]


def _hip_height(pose: _Pose, doing: str) -> float:
    """Return the height of the hips. On the ground, it is whatever puts the lower foot on the ground."""
    if doing in _OFF_THE_GROUND:
        return 0.9
    feet = [_limb_points((0, 0), leg, _LEG_BONE)[-1] for leg in pose.legs]
    lowest_foot = min(y for _, y in feet)
    return 0.06 - lowest_foot


def _limb_points(root: Point, limb: _Limb, bone_length: float) -> tuple[Point, ...]:
    """Return where a limb starts, bends and ends."""
    joint = polar(bone_length, _STRAIGHT_DOWN + limb.upper / 360, root)
    end = polar(bone_length, _STRAIGHT_DOWN + limb.lower / 360, joint)
    return root, joint, end


def _find_pose(doing: str, seconds: float) -> _Pose:
    """Return the pose for an action at a moment. A fighter that does nothing stands on guard."""
    if doing == "run":
        return _running_pose(seconds)
    if doing == "jump":
        return _Pose(8, legs=[_Limb(70, -10), _Limb(-10, -55)], arms=[_Limb(130, 160), _Limb(-50, -10)])
    if doing == "fall":
        return _Pose(-4, legs=[_Limb(30, 0), _Limb(-15, -35)], arms=[_Limb(110, 150), _Limb(-110, -150)])
    if doing in ("climb", "swim"):
        return _climbing_pose(seconds)
    breath = 3 * wave(seconds / 1.6)
    legs = [_Limb(32 + breath, 4 - breath), _Limb(-14 + breath, -32 - breath)]
    arms = [_Limb(62, 140 + breath), _Limb(-48, 35 + breath)]
    return _Pose(5, legs, arms)


def _running_pose(seconds: float) -> _Pose:
    pose = _Pose(14, legs=[], arms=[])
    for phase in _stride_phases(seconds):
        swing = wave(phase)
        lift = wave(phase + 0.25)
        pose.legs.append(_Limb(12 + 45 * swing, 45 * swing - 30 - 35 * lift))
        pose.arms.append(_Limb(-50 * swing, 80 - 50 * swing))
    return pose


def _climbing_pose(seconds: float) -> _Pose:
    pose = _Pose(3, legs=[], arms=[])
    for phase in _stride_phases(seconds):
        swing = wave(phase)
        pose.legs.append(_Limb(40 + 30 * swing, -15))
        pose.arms.append(_Limb(130 - 30 * swing, 175))
    return pose


def _stride_phases(seconds: float) -> tuple[float, float]:
    """Return how many strides each side of the body has made. They are half a stride apart."""
    strides = seconds * 2.2
    return strides, strides + 0.5
