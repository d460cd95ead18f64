"""Where the camera looks: at the whole frame, or after a fighter by the map's camera rules."""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from packs.engine.behaviours import BEHAVIOURS
from packs.model.content import BoundBlock
from packs.preview.geometry import scene_point
from packs.preview.maps.measures import metres
from packs.preview.scene import Camera
from packs.runtime.maps.geometry import Box
from packs.runtime.values import Env, resolve

_DEFAULT_RULE = {name: slot.default for name, slot in BEHAVIOURS["viewpoint"].slots.items()}


class Step(NamedTuple):
    x: int
    y: int
    facing: int


def fitting(frame: Box, aspect: float) -> Camera:
    """Height to spare goes to the sky, so that ground which reaches the bottom does not seem to float."""
    whole = Camera.fitting(*map(metres, frame), aspect=aspect)
    return Camera((whole.centre[0], metres(frame.y0) + whole.height / 2), whole.height)


def following(
    trail: Sequence[Step], parts: Sequence[BoundBlock], env: Env, frame: Box, aspect: float
) -> Camera:
    """`trail` is where the fighter has been, a step a tick, up to now."""
    rules = (resolve(bound.slots, env) for part in parts if (bound := part.behaviour("viewpoint")))
    *_, rule = _DEFAULT_RULE, *(rule for rule in rules if _applies(rule, trail[-1]))
    height = metres(rule["height"])
    if rule["centre"]:
        return Camera(scene_point(rule["centre"]), height)
    recent = trail[-1 - rule["lag"] :]
    x = metres(fmean(step.x + step.facing * rule["lookAhead"] for step in recent))
    y = metres(fmean(step.y for step in recent) + rule["lift"])
    x0, y0, x1, y1 = map(metres, frame)
    return Camera((_kept_inside(x, height * aspect, x0, x1), _kept_inside(y, height, y0, y1)), height)


def _applies(rule: Mapping[str, Any], step: Step) -> bool:
    return rule["within"] is None or Box(**rule["within"]).contains(step.x, step.y)


def _kept_inside(middle: float, span: float, low: float, high: float) -> float:
    return (low + high) / 2 if span >= high - low else min(high - span / 2, max(low + span / 2, middle))
