"""Joins the pieces of this package into the one object that the gate, previews and scenarios read."""

from packs.animation.camera import Camera
from packs.animation.cast import Cast
from packs.animation.effects import Effects
from packs.animation.playback import Conditions, Playback
from packs.animation.props import Props
from packs.animation.skeleton import scale_by
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.units import PLAIN_ONE
from packs.model.content import Content


class Performance:
    """A film, skin or taunt under one set of conditions, ready to be asked about any tick."""

    def __init__(self, content: Content, conditions: Conditions) -> None:
        self.playback = Playback(content, conditions)
        self.cast = Cast(self.playback)
        self.props = Props(self.playback, self.cast)
        self.effects = Effects(self.playback, self.cast, self.props)
        self.camera = Camera(self.playback, self.cast, self.props)

    def volume(self, sound: TimedBehaviour, tick: int) -> int:
        """Return how loud a sound is. Music is lowered by every active sound that has a `duck`."""
        volume = scale_by(sound.slots_at(tick)["volume"], sound.window.strength(tick))
        if sound.slots["music"]:
            return self.ducked(volume, tick)
        return volume

    def ducked(self, volume: int, tick: int) -> int:
        """Return the volume of some music, after each active sound that has a `duck` has lowered it."""
        for other in self.playback.active_behaviours("audio", tick):
            if other.slots["duck"] is not None:
                reduction = scale_by(PLAIN_ONE - other.slots["duck"], other.strength)
                volume = scale_by(volume, PLAIN_ONE - reduction)
        return volume
