"""At every tick of a film, the cast is in the picture until its exit, and no bone is stretched."""

from collections.abc import Iterator

from packs.animation.performance import Performance
from packs.animation.skeleton import stretch
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.findings import Finding
from packs.base.hints import listed
from packs.base.units import PLAIN_ONE
from packs.gate.figures.common import metres, moment, path_of, percent
from packs.gate.figures.exits import exit_advice, exits


def out_of_frame(film: Performance) -> Iterator[Finding]:
    """One finding for each shot, at its worst moment, so that one change mends it."""
    showing, camera, leaving = film.showing, film.camera, exits(film)
    worst: dict[TimedBehaviour | None, tuple[int, int, str, str]] = {}
    for tick in sorted(set(showing.story_ticks)):
        view, bars, shot = camera.view(tick), camera.bars(tick), camera.shot(tick)
        for actor in (id for id in film.cast.actors if tick <= leaving.get(id, tick)):
            bones = film.cast.body(actor, tick).bones
            head, hips = bones[showing.rig.head.index], bones[0]
            for name, bone, point in (("head", head, head.end), ("hips", hips, hips.start)):
                needed = view.width_to_show(point, bars) * PLAIN_ONE // max(view.width, 1)
                if not bone.severed and needed > worst.get(shot, (PLAIN_ONE,))[0]:
                    worst[shot] = needed, tick, name, actor
    for shot, (needed, tick, name, actor) in worst.items():
        wider = metres(
            (shot.at(tick)["width"] if shot else camera.whole.width) * (needed + PLAIN_ONE // 50) // PLAIN_ONE
        )
        moves = [cue for cue, _, _ in showing.acting("shot-move", tick)]
        fix = (
            f'Widen {shot.id} to "{wider}" or move its centre'
            if shot
            else f'Add a film.camera "{wider}" wide'
        )
        fix += f", or ease off {listed(cue.id for cue in moves)}." if moves else "."
        yield Finding(
            rule="out-of-frame",
            path=path_of(shot, "width") if shot else path_of(moves[0]) if moves else "/blocks",
            found=f"At {moment(showing, tick)}, the picture loses the {name} of {actor}",
            hint=fix + exit_advice(film, actor, tick),
        )


def stretched_bones(film: Performance, most: int) -> Iterator[Finding]:
    showing = film.showing
    for cue in showing.cues("reach"):
        actor, chain = film.cast.actor_of(cue), showing.rig.limb(showing.rig.by_name[cue.slots["limb"]])
        ticks = [
            tick for tick in range(showing.length + 1) if cue.slots["touch"] and cue.window.strength(tick)
        ]
        limbs = {tick: [film.cast.body(actor, tick).bones[joint.index] for joint in chain] for tick in ticks}
        tick = max(ticks, key=lambda tick: sum(map(stretch, limbs[tick])), default=0)
        # Rounding alone can lengthen a bone by a millimetre or two.
        if any((stretch(bone) - 2) * PLAIN_ONE > bone.joint.length * most for bone in limbs.get(tick, ())):
            short = metres(sum(map(stretch, limbs[tick])))
            yield Finding(
                rule="bone-stretch",
                path=path_of(cue, "offset"),
                found=f"At {moment(showing, tick)}, {cue.id} stretches {actor} by {short} to reach its target",
                allowed=f"bones at most {percent(most)} longer",
                hint=f"Bring the target or {actor} {short} closer, or end {cue.id} before they part.",
            )
