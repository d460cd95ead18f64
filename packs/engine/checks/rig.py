"""Checks that figures can be posed on a profile's `rig`."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, pointer
from packs.base.hints import choose, quoted
from packs.base.schemas import schema_findings

_SCHEMA_FILE = Path(__file__).with_name("rig.schema.json")


def check_rig(rig: Mapping[str, Any]) -> list[Finding]:
    """Check a rig against its JSON Schema. If it passes, check the names that it uses and the order of its keys."""
    schema = json.loads(_SCHEMA_FILE.read_bytes())
    findings = schema_findings(rig, schema, rule="bad-profile", at="/rig")
    if findings:
        return findings

    joint_names = [joint["name"] for joint in rig["joints"]]
    findings += _check_joints(rig, joint_names)
    findings += _check_poses(rig, joint_names)
    findings += _check_activities(rig)
    findings += _check_clips(rig, joint_names)
    return findings


def _check_joints(rig: Mapping[str, Any], joint_names: Sequence[str]) -> Iterator[Finding]:
    """Check that each joint but the first has an earlier joint as its parent, and that each opposite exists."""
    for index, joint in enumerate(rig["joints"]):
        if index > 0:
            earlier_joints = joint_names[:index]
            yield from _check_name(
                joint.get("parent", ""), earlier_joints, pointer("joints", index, "parent")
            )
        if "opposite" in joint:
            yield from _check_name(joint["opposite"], joint_names, pointer("joints", index, "opposite"))


def _check_poses(rig: Mapping[str, Any], joint_names: Sequence[str]) -> Iterator[Finding]:
    """Check that poses turn only joints that exist, and that the rest pose and the fallen pose exist."""
    for pose_name, angles in rig["poses"].items():
        for joint_name in angles:
            yield from _check_name(joint_name, joint_names, pointer("poses", pose_name, joint_name))
    for key in ("restPose", "fallenPose"):
        yield from _check_name(rig[key], rig["poses"], pointer(key))


def _check_activities(rig: Mapping[str, Any]) -> Iterator[Finding]:
    """Check that each activity of a skin's wearer plays only clips that exist."""
    for name, activity in rig["wearer"]["activities"].items():
        for key in sorted(activity.keys() - {"events"}):
            yield from _check_name(activity[key], rig["clips"], pointer("wearer", "activities", name, key))


def _check_clips(rig: Mapping[str, Any], joint_names: Sequence[str]) -> Iterator[Finding]:
    """Check that each clip's keys are in order, and use only poses and joints that exist."""
    pose_references = [f"builtin:{name}" for name in rig["poses"]]
    for clip_name, keys in rig["clips"].items():
        if not _are_keys_in_order(keys):
            yield Finding(
                rule="bad-profile",
                path=pointer("rig", "clips", clip_name),
                found="The keys are out of order",
                hint="Put its keys in order of time, each at a tick of its own, and end after tick 0.",
            )
        for index, key in enumerate(keys):
            value = key["value"]
            path = pointer("clips", clip_name, index, "value")
            if "pose" in value:
                yield from _check_name(value["pose"], pose_references, f"{path}/pose")
            for joint_name in value.get("joints", ()):
                yield from _check_name(joint_name, joint_names, path + pointer("joints", joint_name))


def _are_keys_in_order(keys: Sequence[Mapping[str, Any]]) -> bool:
    """Return whether each key of a clip is later than the one before, and the last is after tick 0."""
    if keys[-1]["at"] == 0:
        return False
    return all(earlier["at"] < later["at"] for earlier, later in pairwise(keys))


def _check_name(name: str, known: Collection[str], path_in_rig: str) -> Iterator[Finding]:
    """Report a name that is not among the known ones."""
    if name not in known:
        found = f"The rig has no {quoted(name)} to use here"
        yield Finding(rule="bad-profile", path=f"/rig{path_in_rig}", found=found, hint=choose(name, known))
