"""The profile's `rig`: the stick figure's joints, and the built-in poses, clips and models."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from packs.base.units import parse_quantity
from packs.engine.profile import Profile
from packs.runtime.points import Point

Keys = Sequence[Mapping[str, Any]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Joint:
    """A pivot and the bone that turns on it. Parents come before their children."""

    name: str
    index: int
    parent: int | None
    # The bone starts where its parent starts, as a thigh does, and not where it ends.
    from_start: bool
    length: int
    radius: int
    # Where the bone points when every angle is zero.
    direction: int
    # How far along the bone things attach, and how far along the body the bone begins.
    mount: int
    depth: int
    limits: tuple[int, int] | None
    opposite: str
    # Not zero on a limb's first bone: the sign of the angle at which the next one naturally folds.
    bend: int
    # On the side away from the viewer.
    far: bool
    # Holds things pointing along the bone.
    grips: bool
    # Drawn as a disc at the bone's end.
    face: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Model:
    shapes: Sequence[Mapping[str, Any]] = ()
    colour: str = "#d8dee9ff"
    tip: Point = (0, 0)
    shoots: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Activity:
    """Something that a skin's wearer does over and over, and the ticks of the loop at which events happen."""

    clip: Keys
    # Played in its place by a wearer whose weapon shoots.
    shooting_clip: Keys
    events: Mapping[str, Sequence[int]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Wearer:
    # The formula inputs that are the wearer's own, and the values to show for those that no activity sets.
    inputs: Sequence[str]
    shown: Mapping[str, int]
    loop: int
    activities: Mapping[str, Activity]


@dataclass(frozen=True, kw_only=True, eq=False)
class Rig:
    joints: tuple[Joint, ...]
    by_name: Mapping[str, Joint]
    poses: Mapping[str, tuple[int, ...]]
    clips: Mapping[str, Keys]
    models: Mapping[str, Model]
    rest: tuple[int, ...]
    fallen: tuple[int, ...]
    wearer: Wearer
    # Each one's width and height.
    arenas: Mapping[str, Point]

    @property
    def head(self) -> Joint:
        return next((joint for joint in self.joints if joint.face), self.joints[0])

    @property
    def chest(self) -> Joint:
        return self.joints[self.head.parent or 0]

    def pose(self, reference: str | None) -> tuple[int, ...]:
        return self.poses.get(builtin_name(reference), self.rest)

    def model(self, reference: str | None) -> Model:
        """A game may list a weapon or prop without giving its outline. It then has no shapes."""
        return self.models.get(builtin_name(reference), Model())

    def chain(self, joint: Joint) -> list[Joint]:
        """From the root down to this joint."""
        return [joint] if joint.parent is None else [*self.chain(self.joints[joint.parent]), joint]

    def limb(self, end: Joint) -> list[Joint]:
        """From a limb's first joint down to this one. A joint of the trunk stands alone."""
        chain = self.chain(end)
        return next((chain[n:] for n, joint in enumerate(chain) if joint.bend), [end])

    def beyond(self, joint: Joint) -> list[Joint]:
        """This joint and all that hang from it."""
        return [other for other in self.joints if joint in self.chain(other)]


def builtin_name(reference: str | None) -> str:
    return (reference or "").removeprefix("builtin:")


@lru_cache(maxsize=8)
def rig_of(profile: Profile) -> Rig:
    source = profile.section("rig")
    joints: dict[str, Joint] = {}
    for declared in source["joints"]:
        joints[declared["name"]] = _joint(declared, joints)
    poses = {
        name: tuple(_angle(angles.get(joint, "0deg")) for joint in joints)
        for name, angles in source["poses"].items()
    }
    clips = {name: tuple(map(_key, keys)) for name, keys in source["clips"].items()}
    return Rig(
        joints=tuple(joints.values()),
        by_name=joints,
        poses=poses,
        clips=clips,
        models={
            name: Model(**{**model, "tip": tuple(model["tip"])}) for name, model in source["models"].items()
        },
        rest=poses[source["restPose"]],
        fallen=poses[source["fallenPose"]],
        wearer=_wearer(source["wearer"], clips),
        arenas={name: (size["width"], size["height"]) for name, size in source["arenas"].items()},
    )


def _wearer(declared: Mapping[str, Any], clips: Mapping[str, Keys]) -> Wearer:
    activities = {
        name: Activity(
            clip=clips[each["clip"]],
            shooting_clip=clips[each.get("shootingClip", each["clip"])],
            events=each.get("events", {}),
        )
        for name, each in declared["activities"].items()
    }
    return Wearer(
        inputs=declared["inputs"], shown=declared["shown"], loop=declared["loop"], activities=activities
    )


def _joint(declared: Mapping[str, Any], earlier: Mapping[str, Joint]) -> Joint:
    parent = earlier.get(declared.get("parent", ""))
    from_start = declared.get("fromStart", False)
    limits = declared.get("limits")
    return Joint(
        name=declared["name"],
        index=len(earlier),
        parent=parent.index if parent else None,
        from_start=from_start,
        length=declared["length"],
        radius=declared["radius"],
        direction=_angle(declared["direction"]),
        mount=declared["mount"],
        depth=parent.depth + (0 if from_start else parent.length) if parent else 0,
        limits=(_angle(limits[0]), _angle(limits[1])) if limits else None,
        opposite=declared.get("opposite", declared["name"]),
        bend=declared.get("bend", 0),
        far=declared.get("far", False),
        grips=declared.get("grips", False),
        face=declared.get("face", False),
    )


def _key(key: Mapping[str, Any]) -> Mapping[str, Any]:
    angles = {joint: _angle(text) for joint, text in key["value"].get("joints", {}).items()}
    return {**key, "value": {**key["value"], "joints": angles}}


def _angle(text: str) -> int:
    return parse_quantity(text, "angle")
