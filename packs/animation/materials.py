"""A skin's materials: the colour at each distance along a limb, a weapon or a piece of art."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from packs.animation.effects import pulse
from packs.animation.playback import Playback
from packs.animation.skeleton import scaled
from packs.animation.timed_behaviours import Slots, TimedBehaviour
from packs.base.fixed import ONE
from packs.base.rng import fnv1a
from packs.base.units import PLAIN_ONE
from packs.runtime.colours import painted_over
from packs.runtime.values import blend

_HUES = ("#ff4d4dff", "#ffd23fff", "#3ddc84ff", "#3fd0ffff", "#6a6affff", "#ff5de1ff", "#ff4d4dff")
# In mm: how far a sweep travels in a cycle, and how far its band reaches to each side.
_SWEEP_RANGE, _SWEEP_BAND = 1600, 200


@dataclass(frozen=True, slots=True)
class Finish:
    """The coats on one thing at one tick, each with its strength."""

    coats: tuple[tuple[Slots, int], ...] = ()
    tick: int = 0

    @property
    def outline(self) -> str | None:
        return next((slots["outline"] for slots, _ in reversed(self.coats) if slots["outline"]), None)

    @property
    def opacity(self) -> int:
        opacity = PLAIN_ONE
        for slots, _ in self.coats:
            opacity = scaled(opacity, slots["opacity"])
        return opacity

    def colour(self, base: str, along: int, joint: str | None = None) -> str:
        colour = base
        for slots, strength in self.coats:
            for layer in slots["layers"]:
                if _covers(layer, joint):
                    mixed = _mixed(colour, layer["colour"], layer["blend"])
                    colour = painted_over(colour, mixed, scaled(layer["amount"], strength))
            if slots["colour"] and _covers(slots, joint):
                paint = (
                    _hue(along, self.tick, slots["period"]) if slots["wave"] == "rainbow" else slots["colour"]
                )
                cover = scaled(_pattern(slots, along), wave(slots, along, self.tick))
                colour = painted_over(colour, paint, scaled(scaled(slots["amount"], strength), cover))
        return colour


def target_of(showing: Playback, cue: TimedBehaviour) -> str | None:
    """The attachment that a coat colours, or None for the fighter."""
    weapon = next((item.id for item in showing.cues("wearable") if item.slots["weapon"]), None)
    target: str | None = cue.slots["target"] or weapon
    return target


def finish_of(showing: Playback, target: str | None, tick: int) -> Finish:
    acting = showing.acting("coat", tick)
    return Finish(
        tuple((slots, strength) for cue, slots, strength in acting if target_of(showing, cue) == target), tick
    )


def wave(slots: Slots, along: int, tick: int) -> int:
    period = max(slots["period"], 1)
    if slots["wave"] == "pulse":
        return pulse(tick, period)
    if slots["wave"] == "sweep":
        centre = tick % period * _SWEEP_RANGE // period - _SWEEP_BAND
        return max(0, PLAIN_ONE - abs(along - centre) * PLAIN_ONE // _SWEEP_BAND)
    return PLAIN_ONE


def _covers(slots: Slots, joint: str | None) -> bool:
    return joint is None or not slots["joints"] or joint in slots["joints"]


def _pattern(slots: Slots, along: int) -> int:
    spacing, share = max(slots["spacing"], 2), max(slots["share"], 1)
    if slots["pattern"] == "stripes":
        return PLAIN_ONE if along % spacing * PLAIN_ONE < share * spacing else 0
    if slots["pattern"] == "speckle":
        return PLAIN_ONE if fnv1a(f"{2 * along // spacing}:speckle".encode()) % PLAIN_ONE < share else 0
    if slots["pattern"] == "gradient":
        return min(PLAIN_ONE, max(0, (along * PLAIN_ONE // spacing - PLAIN_ONE + share) * PLAIN_ONE // share))
    return PLAIN_ONE


def _hue(along: int, tick: int, period: int) -> str:
    steps = list(pairwise(_HUES))
    phase = (tick * ONE // max(period, 1) - along * ONE // _SWEEP_RANGE) % ONE
    step, share = divmod(phase * len(steps), ONE)
    colour: str = blend(*steps[step], share)
    return colour


@lru_cache(maxsize=1024)
def _mixed(under: str, over: str, mode: str) -> str:
    pairs = zip(bytes.fromhex(under[1:7]), bytes.fromhex(over[1:7]), strict=True)
    mixed = (
        a * b // 255 if mode == "multiply" else min(255, a + b) if mode == "add" else b for a, b in pairs
    )
    return f"#{bytes(mixed).hex()}{over[7:]}"
