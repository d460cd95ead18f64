"""Takes snapshots of everything that a skin draws, as outlines, all through what its wearer does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from packs.animation.performance import Performance
from packs.animation.skeleton import Body
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.units import PLAIN_ONE
from packs.gate.figures.outlines import Outline, outlines_of

_TICKS_BETWEEN_SNAPSHOTS = 10


@dataclass(frozen=True, slots=True, kw_only=True)
class SkinOutline:
    """The outline of one thing that a skin draws."""

    behaviour: TimedBehaviour
    outline: Outline
    opacity: int = PLAIN_ONE
    # Whether it is drawn in front of the wearer.
    hides: bool = False
    # Whether it streams out behind the wearer. Its length is then capped, and only its first point must be near.
    trails: bool = False


@dataclass(frozen=True, slots=True)
class Snapshot:
    """The wearer, and all that the skin draws, at one tick of one activity."""

    activity: str
    body: Body
    outlines: Sequence[SkinOutline]


def take_snapshots(versions: Sequence[Performance]) -> list[Snapshot]:
    """Return snapshots at even steps through the wearer's loop, for every version."""
    snapshots = []
    for skin in versions:
        for tick in range(0, skin.playback.length, _TICKS_BETWEEN_SNAPSHOTS):
            body = skin.cast.body(skin.cast.lead, tick)
            outlines = list(_outlines_at(skin, tick))
            snapshots.append(Snapshot(skin.playback.conditions.activity, body, outlines))
    return snapshots


def _outlines_at(skin: Performance, tick: int) -> Iterator[SkinOutline]:
    """Yield the outlines of the skin's art, auras, ribbons and particles at this tick."""
    for prop in skin.props.visible(tick):
        # The weapon's own outline is the game's, and the same for everyone.
        if prop.attachment.block.behaviour("wearable"):
            continue
        is_in_front = prop.attachment.slots["layer"] == "front"
        for outline in outlines_of(prop):
            yield SkinOutline(behaviour=prop.attachment, outline=outline, hides=is_in_front)
    for radiance in skin.effects.radiance(tick):
        outline = Outline([radiance.centre], radiance.radius)
        yield SkinOutline(behaviour=radiance.behaviour, outline=outline, opacity=radiance.opacity)
    for trail in skin.effects.trails(tick):
        is_ribbon = trail.behaviour.name == "trail"
        if is_ribbon:
            outline = Outline(trail.points, trail.width // 2)
            yield SkinOutline(behaviour=trail.behaviour, outline=outline, trails=True)
    for particle in skin.effects.particles(tick):
        outline = Outline([particle.point], particle.size // 2)
        yield SkinOutline(behaviour=particle.behaviour, outline=outline, hides=True, trails=True)
