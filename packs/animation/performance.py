"""A film, skin or taunt ready to be asked about any tick: what the gate and the previews both read."""

from packs.animation.camera import Camera
from packs.animation.cast import Cast
from packs.animation.effects import Effects
from packs.animation.playback import Conditions, Playback
from packs.animation.props import Props
from packs.animation.skeleton import scaled
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.units import PLAIN_ONE
from packs.model.content import Content


class Performance:
    def __init__(self, content: Content, conditions: Conditions) -> None:
        self.showing = Playback(content, conditions)
        self.cast = Cast(self.showing)
        self.props = Props(self.showing, self.cast)
        self.effects = Effects(self.showing, self.cast, self.props)
        self.camera = Camera(self.showing, self.cast, self.props)

    def volume(self, cue: TimedBehaviour, tick: int) -> int:
        """How loud a sound is. Music is lowered by every duck."""
        volume = scaled(cue.at(tick)["volume"], cue.window.strength(tick))
        for _, slots, strength in self.showing.acting("audio", tick):
            if cue.slots["music"] and slots["duck"] is not None:
                volume = scaled(volume, PLAIN_ONE - scaled(PLAIN_ONE - slots["duck"], strength))
        return volume
