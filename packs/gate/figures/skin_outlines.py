"""All that a skin draws, as outlines, at moments all through what its wearer does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from packs.animation.performance import Performance
from packs.animation.skeleton import Body
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.units import PLAIN_ONE
from packs.gate.figures.outlines import Outline, outlines_of

_STEP = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class Patch:
    """Something that a skin draws."""

    cue: TimedBehaviour
    outline: Outline
    opacity: int = PLAIN_ONE
    hides: bool = False
    # It streams out behind the wearer, so it is capped by its length and only its first point must be near.
    trails: bool = False


@dataclass(frozen=True, slots=True)
class Moment:
    activity: str
    body: Body
    patches: Sequence[Patch]


def moments_of(worn: Sequence[Performance]) -> list[Moment]:
    return [
        Moment(
            each.showing.conditions.activity, each.cast.body(each.cast.lead, tick), list(_patches(each, tick))
        )
        for each in worn
        for tick in range(0, each.showing.length, _STEP)
    ]


def _patches(skin: Performance, tick: int) -> Iterator[Patch]:
    for prop in skin.props.visible(tick):
        # The weapon's own outline is the game's, and the same for everyone.
        if not prop.cue.part.behaviour("wearable"):
            hides = prop.cue.slots["layer"] == "front"
            yield from (Patch(cue=prop.cue, outline=outline, hides=hides) for outline in outlines_of(prop))
    for glow in skin.effects.radiance(tick):
        yield Patch(cue=glow.cue, outline=Outline([glow.centre], glow.radius), opacity=glow.opacity)
    for trail in skin.effects.trails(tick):
        if trail.cue.behaviour == "trail":
            yield Patch(cue=trail.cue, outline=Outline(trail.points, trail.width // 2), trails=True)
    for particle in skin.effects.particles(tick):
        yield Patch(
            cue=particle.cue, outline=Outline([particle.point], particle.size // 2), hides=True, trails=True
        )
