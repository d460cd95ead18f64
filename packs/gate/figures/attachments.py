"""Every attachment shows something and is on something, and every take fits the rig."""

from collections.abc import Iterator

from packs.animation.performance import Performance
from packs.assets.takes import read_take
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.gate.figures.common import path_of


def attachment_findings(performance: Performance) -> Iterator[Finding]:
    showing, props = performance.showing, performance.props
    for cue in props.attachments.values():
        if not (cue.slots["model"] or cue.slots["shapes"] or cue.slots["image"]):
            yield Finding(
                rule="empty-attachment",
                path=path_of(cue),
                found=f"{cue.id} has nothing to show",
                hint='Give it a "model" such as "builtin:hat", some "shapes" or an "image".',
            )
        chain = props.chain(cue)
        if chain[-1].anchor["on"] == cue.id == min(link.id for link in chain):
            yield Finding(
                rule="anchor-loop",
                path=path_of(cue, "on"),
                found=f"{' is on '.join(link.id for link in (*chain, cue))}, so none of them is anywhere",
                hint=f'Remove "on" from {cue.id}, and give it a "joint".',
            )
    for cue in showing.cues("motion"):
        joints = read_take(showing.content.asset(cue.slots["take"]).data).joints if cue.slots["take"] else ()
        if strangers := [name for name in joints if name not in showing.rig.by_name]:
            yield Finding(
                rule="take-rig",
                path=path_of(cue, "take"),
                found=f"The take of {cue.id} moves joints that the rig lacks: {listed(strangers)}",
                allowed=listed(showing.rig.by_name),
                hint="Import the clip again in this content folder, with `studio import bvh`.",
            )
