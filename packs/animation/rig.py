"""Reads the profile's `rig`: the stick figure's joints, and the built-in poses, clips and models."""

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
    # Whether the bone starts where its parent starts, as a thigh does, and not where its parent ends.
    from_start: bool
    length: int
    radius: int
    # Where the bone points when every angle is zero.
    direction: int
    # How far along the bone things attach.
    mount: int
    # How far along the body, from the hips, the bone begins.
    depth: int
    # The least and the greatest angle that a taunt may give it.
    limits: tuple[int, int] | None
    # The name of the same joint on the other side. On the trunk it is the joint's own name.
    opposite: str
    # On a limb's first bone, the sign of the angle at which the next bone naturally folds. Elsewhere 0.
    bend: int
    # Whether it is on the side away from the viewer.
    far: bool
    # Whether it holds things, pointing along the bone, as a hand does.
    grips: bool
    # Whether it is drawn as a disc at the bone's end, as the head is.
    face: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Model:
    """The outline of a built-in weapon or prop."""

    shapes: Sequence[Mapping[str, Any]] = ()
    colour: str = "#d8dee9ff"
    tip: Point = (0, 0)
    shoots: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class Activity:
    """Something that a skin's wearer does over and over, such as running."""

    clip: Keys
    # A wearer whose weapon shoots plays this in place of `clip`.
    shooting_clip: Keys
    # For each event, the ticks of the loop at which it happens.
    events: Mapping[str, Sequence[int]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Wearer:
    """The fighter on whom skins are shown and checked."""

    # The formula inputs that are the wearer's own state.
    inputs: Sequence[str]
    # The values to show for the inputs that no activity sets.
    default_inputs: Mapping[str, int]
    # How many ticks an activity takes to come round again.
    loop: int
    activities: Mapping[str, Activity]


@dataclass(frozen=True, kw_only=True, eq=False)
class Rig:
    """The stick figure, and everything built in for it. A pose here is one angle for each joint."""

    joints: tuple[Joint, ...]
    by_name: Mapping[str, Joint]
    poses: Mapping[str, tuple[int, ...]]
    clips: Mapping[str, Keys]
    models: Mapping[str, Model]
    rest_angles: tuple[int, ...]
    fallen_angles: tuple[int, ...]
    wearer: Wearer
    # Each arena's width and height.
    arenas: Mapping[str, Point]

    @property
    def head(self) -> Joint:
        """Return the joint that has the face, or the root if none has."""
        for joint in self.joints:
            if joint.face:
                return joint
        return self.joints[0]

    @property
    def chest(self) -> Joint:
        """Return the joint that the head is on."""
        return self.joints[self.head.parent or 0]

    def pose(self, reference: str | None) -> tuple[int, ...]:
        """Return the angles of a pose such as "builtin:guard", or of the rest pose if there is no such pose."""
        return self.poses.get(builtin_name(reference), self.rest_angles)

    def model(self, reference: str | None) -> Model:
        """Return a model such as "builtin:hat".

        A game may list a weapon or prop without giving its outline. The model then has no shapes.
        """
        return self.models.get(builtin_name(reference), Model())

    def chain(self, joint: Joint) -> list[Joint]:
        """Return the joints from the root down to this one."""
        if joint.parent is None:
            return [joint]
        return [*self.chain(self.joints[joint.parent]), joint]

    def limb(self, end: Joint) -> list[Joint]:
        """Return the joints from a limb's first down to this one. A joint of the trunk is returned alone."""
        chain = self.chain(end)
        for position, joint in enumerate(chain):
            if joint.bend:
                return chain[position:]
        return [end]

    def beyond(self, joint: Joint) -> list[Joint]:
        """Return this joint and all that hang from it."""
        return [other for other in self.joints if joint in self.chain(other)]


def builtin_name(reference: str | None) -> str:
    """Return "hat" for "builtin:hat", and "" for None."""
    return (reference or "").removeprefix("builtin:")


@lru_cache(maxsize=8)
def rig_of(profile: Profile) -> Rig:
    """Return the rig that a profile declares."""
    section = profile.section("rig")
    joints: dict[str, Joint] = {}
    for declared in section["joints"]:
        joints[declared["name"]] = _read_joint(declared, joints)
    poses = {}
    for name, angles in section["poses"].items():
        poses[name] = tuple(_parse_angle(angles.get(joint_name, "0deg")) for joint_name in joints)
    clips = {}
    for name, keys in section["clips"].items():
        clips[name] = tuple(map(_read_key, keys))
    models = {}
    for name, model in section["models"].items():
        fields = {**model, "tip": tuple(model["tip"])}
        models[name] = Model(**fields)
    return Rig(
        joints=tuple(joints.values()),
        by_name=joints,
        poses=poses,
        clips=clips,
        models=models,
        rest_angles=poses[section["restPose"]],
        fallen_angles=poses[section["fallenPose"]],
        wearer=_read_wearer(section["wearer"], clips),
        arenas={name: (size["width"], size["height"]) for name, size in section["arenas"].items()},
    )


def _read_wearer(declared: Mapping[str, Any], clips: Mapping[str, Keys]) -> Wearer:
    activities = {}
    for name, activity in declared["activities"].items():
        activities[name] = Activity(
            clip=clips[activity["clip"]],
            shooting_clip=clips[activity.get("shootingClip", activity["clip"])],
            events=activity.get("events", {}),
        )
    return Wearer(
        inputs=declared["inputs"],
        default_inputs=declared["shown"],
        loop=declared["loop"],
        activities=activities,
    )


def _read_joint(declared: Mapping[str, Any], earlier_joints: Mapping[str, Joint]) -> Joint:
    """Return the joint that the profile declares next. Its parent is among `earlier_joints`."""
    from_start = declared.get("fromStart", False)
    parent = earlier_joints.get(declared.get("parent", ""))
    parent_index = None
    depth = 0
    if parent is not None:
        parent_index = parent.index
        depth = parent.depth
        if not from_start:
            depth += parent.length
    limits = None
    if declared.get("limits"):
        limits = (_parse_angle(declared["limits"][0]), _parse_angle(declared["limits"][1]))
    return Joint(
        name=declared["name"],
        index=len(earlier_joints),
        parent=parent_index,
        from_start=from_start,
        length=declared["length"],
        radius=declared["radius"],
        direction=_parse_angle(declared["direction"]),
        mount=declared["mount"],
        depth=depth,
        limits=limits,
        opposite=declared.get("opposite", declared["name"]),
        bend=declared.get("bend", 0),
        far=declared.get("far", False),
        grips=declared.get("grips", False),
        face=declared.get("face", False),
    )


def _read_key(key: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return a clip's key with its angles, which the profile writes as text, turned into numbers."""
    value = key["value"]
    angles = {joint_name: _parse_angle(text) for joint_name, text in value.get("joints", {}).items()}
    return {**key, "value": {**value, "joints": angles}}


def _parse_angle(text: str) -> int:
    return parse_quantity(text, "angle")
