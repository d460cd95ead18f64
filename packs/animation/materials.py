"""Works out a skin's materials: the colour at each distance along a limb, a weapon or a piece of art.

Each material block has a `coat` behaviour. Coats are painted one over another, in the order of the document.
"""

from dataclasses import dataclass
from functools import lru_cache

from packs.animation.effects import pulse
from packs.animation.playback import ActiveBehaviour, Playback
from packs.animation.skeleton import scale_by
from packs.animation.timed_behaviours import Slots, TimedBehaviour
from packs.base.fixed import ONE
from packs.base.rng import fnv1a
from packs.base.units import PLAIN_ONE
from packs.runtime.colours import painted_over
from packs.runtime.values import blend

# It ends on the colour that it starts with, so that it cycles smoothly.
_RAINBOW = ("#ff4d4dff", "#ffd23fff", "#3ddc84ff", "#3fd0ffff", "#6a6affff", "#ff5de1ff", "#ff4d4dff")
# In mm: how far a sweep travels in a cycle, and how far its band reaches to each side.
_SWEEP_RANGE = 1600
_SWEEP_BAND = 200


@dataclass(frozen=True, slots=True)
class Finish:
    """The coats that are on one thing at one tick."""

    coats: tuple[ActiveBehaviour, ...] = ()
    tick: int = 0

    @property
    def outline(self) -> str | None:
        """Return the outline colour of the topmost coat that sets one."""
        for coat in reversed(self.coats):
            outline: str | None = coat.slots["outline"]
            if outline:
                return outline
        return None

    @property
    def opacity(self) -> int:
        """Return the opacities of all the coats, multiplied together."""
        opacity = PLAIN_ONE
        for coat in self.coats:
            opacity = scale_by(opacity, coat.slots["opacity"])
        return opacity

    def colour(self, base: str, along: int, joint: str | None = None) -> str:
        """Return the colour `along` mm along a thing whose bare colour is `base`. A bone also gives its joint."""
        colour = base
        for _, slots, strength in self.coats:
            for layer in slots["layers"]:
                if _covers_joint(layer, joint):
                    blended = _apply_blend_mode(colour, layer["colour"], layer["blend"])
                    colour = painted_over(colour, blended, scale_by(layer["amount"], strength))
            if slots["colour"] and _covers_joint(slots, joint):
                paint = slots["colour"]
                if slots["wave"] == "rainbow":
                    paint = _rainbow_colour(along, self.tick, slots["period"])
                cover = scale_by(_pattern_cover(slots, along), wave_cover(slots, along, self.tick))
                amount = scale_by(slots["amount"], strength)
                colour = painted_over(colour, paint, scale_by(amount, cover))
        return colour


def coat_target(playback: Playback, coat: TimedBehaviour) -> str | None:
    """Return the id of the attachment that a coat colours, or None for the fighter.

    A coat that names no target colours the skin's weapon, if it dresses one.
    """
    target: str | None = coat.slots["target"]
    if target:
        return target
    for item in playback.timed_behaviours("wearable"):
        if item.slots["weapon"]:
            return item.id
    return None


def finish_of(playback: Playback, target: str | None, tick: int) -> Finish:
    """Return the coats that are on the attachment with this id, or on the fighter if `target` is None."""
    coats = []
    for coat in playback.active_behaviours("coat", tick):
        if coat_target(playback, coat.behaviour) == target:
            coats.append(coat)
    return Finish(tuple(coats), tick)


def wave_cover(slots: Slots, along: int, tick: int) -> int:
    """Return the share of a coat's colour that its pulse or sweep shows, at this distance and tick."""
    period = max(slots["period"], 1)
    if slots["wave"] == "pulse":
        return pulse(tick, period)
    if slots["wave"] == "sweep":
        band_centre = tick % period * _SWEEP_RANGE // period - _SWEEP_BAND
        return max(0, PLAIN_ONE - abs(along - band_centre) * PLAIN_ONE // _SWEEP_BAND)
    return PLAIN_ONE


def _covers_joint(slots: Slots, joint: str | None) -> bool:
    """Return whether a coat or a layer is painted on this joint. One that lists no joints is painted on all."""
    return joint is None or not slots["joints"] or joint in slots["joints"]


def _pattern_cover(slots: Slots, along: int) -> int:
    """Return the share of a coat's colour that its stripes, speckle or gradient shows at this distance."""
    spacing = max(slots["spacing"], 2)
    share = max(slots["share"], 1)
    if slots["pattern"] == "gradient":
        position = along * PLAIN_ONE // spacing
        cover: int = (position - PLAIN_ONE + share) * PLAIN_ONE // share
        return min(PLAIN_ONE, max(0, cover))
    is_painted = True
    if slots["pattern"] == "stripes":
        is_painted = along % spacing * PLAIN_ONE < share * spacing
    elif slots["pattern"] == "speckle":
        speck_number = 2 * along // spacing
        is_painted = fnv1a(f"{speck_number}:speckle".encode()) % PLAIN_ONE < share
    if is_painted:
        return PLAIN_ONE
    return 0


def _rainbow_colour(along: int, tick: int, period: int) -> str:
    """Return the colour, at this distance and tick, of a rainbow that flows along once a period."""
    phase = (tick * ONE // max(period, 1) - along * ONE // _SWEEP_RANGE) % ONE
    index, share = divmod(phase * (len(_RAINBOW) - 1), ONE)
    colour: str = blend(_RAINBOW[index], _RAINBOW[index + 1], share)
    return colour


@lru_cache(maxsize=1024)
def _apply_blend_mode(under: str, over: str, mode: str) -> str:
    """Return `over` multiplied by `under`, added to it, or alone, as the mode says. It keeps its own alpha."""
    channels = bytearray()
    for lower, upper in zip(bytes.fromhex(under[1:7]), bytes.fromhex(over[1:7]), strict=True):
        if mode == "multiply":
            channels.append(lower * upper // 255)
        elif mode == "add":
            channels.append(min(255, lower + upper))
        else:
            channels.append(upper)
    return f"#{channels.hex()}{over[7:]}"
