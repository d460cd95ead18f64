"""Checks that every attachment shows something and is on something, and that every take fits the rig."""

from collections.abc import Iterator

from packs.animation.performance import Performance
from packs.animation.playback import Playback
from packs.animation.props import Props
from packs.animation.timed_behaviours import TimedBehaviour
from packs.assets.takes import read_take
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.gate.figures.common import path_of


def find_attachment_faults(performance: Performance) -> Iterator[Finding]:
    """Yield a finding for each empty attachment, each ring of attachments, and each take for another rig."""
    for attachment in performance.props.attachments.values():
        slots = attachment.slots
        if not (slots["model"] or slots["shapes"] or slots["image"]):
            yield Finding(
                rule="empty-attachment",
                path=path_of(attachment),
                found=f"{attachment.id} has nothing to show",
                hint='Give it a "model" such as "builtin:hat", some "shapes" or an "image".',
            )
        yield from _find_anchor_loop(performance.props, attachment)
    yield from _find_takes_for_other_rigs(performance.playback)


def _find_anchor_loop(props: Props, attachment: TimedBehaviour) -> Iterator[Finding]:
    """Yield a finding if the attachment is, through others, on itself.

    A ring is reported once, at the member whose id sorts first.
    """
    chain = props.support_chain(attachment)
    if chain[-1].anchor["on"] != attachment.id:
        return
    ring_ids = [member.id for member in chain]
    if attachment.id != min(ring_ids):
        return
    ring = " is on ".join([*ring_ids, attachment.id])
    yield Finding(
        rule="anchor-loop",
        path=path_of(attachment, "on"),
        found=f"{ring}, so none of them is anywhere",
        hint=f'Remove "on" from {attachment.id}, and give it a "joint".',
    )


def _find_takes_for_other_rigs(playback: Playback) -> Iterator[Finding]:
    """Yield a finding for each take that moves joints which the rig lacks."""
    for motion in playback.timed_behaviours("motion"):
        if not motion.slots["take"]:
            continue
        take = read_take(playback.content.asset(motion.slots["take"]).data)
        unknown_joints = [name for name in take.joints if name not in playback.rig.by_name]
        if unknown_joints:
            yield Finding(
                rule="take-rig",
                path=path_of(motion, "take"),
                found=f"The take of {motion.id} moves joints that the rig lacks: {listed(unknown_joints)}",
                allowed=listed(playback.rig.by_name),
                hint="Import the clip again in this content folder, with `studio import bvh`.",
            )
