"""Whether a profile's `rig` is one that figures can be posed on."""

import json
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from packs.base.findings import Finding, pointer
from packs.base.hints import choose, quoted
from packs.base.schemas import schema_findings

_SCHEMA_FILE = Path(__file__).with_name("rig.schema.json")


def check_rig(rig: Mapping[str, Any]) -> list[Finding]:
    schema = json.loads(_SCHEMA_FILE.read_bytes())
    return schema_findings(rig, schema, rule="bad-profile", at="/rig") or [*_names(rig), *_clips(rig)]


def _known(name: str, names: Collection[str], *steps: str | int) -> Iterator[Finding]:
    if name not in names:
        found = f"The rig has no {quoted(name)} to use here"
        yield Finding(rule="bad-profile", path=pointer("rig", *steps), found=found, hint=choose(name, names))


def _names(rig: Mapping[str, Any]) -> Iterator[Finding]:
    joints = [joint["name"] for joint in rig["joints"]]
    for index, joint in enumerate(rig["joints"]):
        if index:
            yield from _known(joint.get("parent", ""), joints[:index], "joints", index, "parent")
        yield from _known(joint.get("opposite", joint["name"]), joints, "joints", index, "opposite")
    for pose, angles in rig["poses"].items():
        for name in angles:
            yield from _known(name, joints, "poses", pose, name)
    for key in ("restPose", "fallenPose"):
        yield from _known(rig[key], rig["poses"], key)
    for name, activity in rig["wearer"]["activities"].items():
        for key in sorted(activity.keys() - {"events"}):
            yield from _known(activity[key], rig["clips"], "wearer", "activities", name, key)


def _clips(rig: Mapping[str, Any]) -> Iterator[Finding]:
    joints, poses = [joint["name"] for joint in rig["joints"]], [f"builtin:{name}" for name in rig["poses"]]
    for clip, keys in rig["clips"].items():
        if not keys[-1]["at"] or any(a["at"] >= b["at"] for a, b in pairwise(keys)):
            hint = "Put its keys in order of time, each at a tick of its own, and end after tick 0."
            yield Finding(
                rule="bad-profile",
                path=pointer("rig", "clips", clip),
                found="The keys are out of order",
                hint=hint,
            )
        for index, key in enumerate(keys):
            if "pose" in key["value"]:
                yield from _known(key["value"]["pose"], poses, "clips", clip, index, "value", "pose")
            for name in key["value"].get("joints", ()):
                yield from _known(name, joints, "clips", clip, index, "value", "joints", name)
