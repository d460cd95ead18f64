"""Decides where the camera looks: at the whole frame, or at a fighter by the map's camera rules."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from packs.engine.behaviours import BEHAVIOURS
from packs.model.content import BoundBlock
from packs.preview.geometry import scene_point
from packs.preview.maps.measures import clamp, metres
from packs.preview.scene import Camera
from packs.runtime.maps.geometry import Box
from packs.runtime.values import Env, resolve

_DEFAULT_RULE = {name: slot.default for name, slot in BEHAVIOURS["viewpoint"].slots.items()}


class TrailPoint(NamedTuple):
    """Where the followed fighter was on one tick, and which way it faced."""

    x: int
    y: int
    facing: int


def whole_frame_camera(frame: Box, aspect: float) -> Camera:
    """Return a camera that shows the whole frame.

    Spare height goes to the sky, so that ground which reaches the bottom does not seem to float.
    """
    x0, y0, x1, y1 = map(metres, frame)
    centred = Camera.fitting(x0, y0, x1, y1, aspect=aspect)
    return Camera((centred.centre[0], y0 + centred.height / 2), centred.height)


def following_camera(
    trail: Sequence[TrailPoint], blocks: Sequence[BoundBlock], env: Env, frame: Box, aspect: float
) -> Camera:
    """Return a camera that follows a fighter. `trail` has one point for each tick up to now."""
    rule = _find_camera_rule(blocks, env, trail[-1])
    height = metres(rule["height"])
    if rule["centre"]:
        return Camera(scene_point(rule["centre"]), height)

    recent = trail[-1 - rule["lag"] :]
    x = metres(fmean(point.x + point.facing * rule["lookAhead"] for point in recent))
    y = metres(fmean(point.y for point in recent) + rule["lift"])
    x0, y0, x1, y1 = map(metres, frame)
    centre = _keep_inside(x, height * aspect, x0, x1), _keep_inside(y, height, y0, y1)
    return Camera(centre, height)


def above_a_strip(camera: Camera, strip_height: float) -> Camera:
    """Return a camera that shows all that another does, above a strip with this share of the screen's height."""
    height = camera.height / (1 - strip_height)
    x, y = camera.centre
    return Camera((x, y - (height - camera.height) / 2), height)


def _find_camera_rule(blocks: Sequence[BoundBlock], env: Env, fighter: TrailPoint) -> Mapping[str, Any]:
    """Return the last camera rule that applies where the fighter is, or the default rule."""
    chosen: Mapping[str, Any] = _DEFAULT_RULE
    for block in blocks:
        viewpoint = block.behaviour("viewpoint")
        if viewpoint is None:
            continue
        rule = resolve(viewpoint.slots, env)
        if rule["within"] is None or Box(**rule["within"]).contains(fighter.x, fighter.y):
            chosen = rule
    return chosen


def _keep_inside(middle: float, span: float, low: float, high: float) -> float:
    """Move the middle of a view so that it stays between two limits. Centre a view that is too wide."""
    if span >= high - low:
        return (low + high) / 2
    return clamp(middle, low + span / 2, high - span / 2)
