"""A film's camera: the shot that holds, and the zooms, pans, following and shakes over it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from packs.animation.cast import Cast
from packs.animation.playback import Playback
from packs.animation.props import Props
from packs.animation.skeleton import between, scaled
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.rng import Stream
from packs.base.trig import TURN, rotate
from packs.base.units import PLAIN_ONE
from packs.runtime.points import Point
from packs.runtime.values import sample

# Shots are composed for this screen. A wider phone sees more to each side.
_ASPECT = (16, 9)
# The widest phone, over 9.
_WIDEST = 21
# In mm: the room left around the cast by a shot that the film does not set.
_MARGIN = 900


@dataclass(frozen=True, slots=True)
class View:
    centre: Point
    width: int
    roll: int = 0

    @property
    def height(self) -> int:
        return self.width * _ASPECT[1] // _ASPECT[0]

    def width_to_show(self, point: Point, bars: int) -> int:
        """The least width at which the point is in the picture, with bars of this share above and below."""
        x, y = rotate(point[0] - self.centre[0], point[1] - self.centre[1], -self.roll)
        return 2 * max(abs(x), abs(y) * _ASPECT[0] * PLAIN_ONE // (_ASPECT[1] * max(PLAIN_ONE - 2 * bars, 1)))

    def may_show(self, point: Point, radius: int) -> bool:
        """Whether any of this disc is in the picture on the widest phone."""
        x, y = rotate(point[0] - self.centre[0], point[1] - self.centre[1], -self.roll)
        return (
            2 * (abs(x) - radius) <= self.width * _WIDEST // _ASPECT[0]
            and 2 * (abs(y) - radius) <= self.height
        )


@dataclass(frozen=True, slots=True)
class Extent:
    left: int
    right: int
    top: int


class Camera:
    def __init__(self, showing: Playback, cast: Cast, props: Props) -> None:
        self._showing, self._cast, self._props = showing, cast, props

    @cached_property
    def extent(self) -> Extent:
        """The room that the cast takes up over the whole showing."""
        return self.extent_with_exits({})

    def extent_with_exits(self, exits: Mapping[str, int]) -> Extent:
        """After the tick of its exit, a figure takes up room only where a player can see it."""
        bones = []
        for tick in (*range(0, self._showing.length, 3), self._showing.length):
            for actor in self._cast.actors:
                view = self.view(tick) if tick > exits.get(actor, tick) else None
                bones += [
                    bone
                    for bone in self._cast.body(actor, tick).bones
                    if not bone.severed and (view is None or view.may_show(bone.end, bone.joint.radius))
                ]
        return Extent(
            min((bone.end[0] - bone.joint.radius for bone in bones), default=0),
            max((bone.end[0] + bone.joint.radius for bone in bones), default=0),
            max((bone.end[1] + bone.joint.radius for bone in bones), default=0),
        )

    @property
    def whole(self) -> View:
        """A shot of all that the cast does."""
        extent = self.extent
        width = max(
            extent.right - extent.left + 2 * _MARGIN, (extent.top + 2 * _MARGIN) * _ASPECT[0] // _ASPECT[1]
        )
        return View(((extent.left + extent.right) // 2, extent.top // 2 + _MARGIN // 4), width)

    def shot(self, tick: int) -> TimedBehaviour | None:
        shots = [cue for cue, _, _ in self._showing.acting("shot", tick)]
        return max(reversed(shots), key=lambda cue: cue.window.start, default=None)

    def bars(self, tick: int) -> int:
        screens = self._showing.acting("screen", tick)
        return max((scaled(slots["bars"], strength) for _, slots, strength in screens), default=0)

    def view(self, tick: int) -> View:
        shot = self.shot(tick)
        view = View(*(shot.at(tick)[slot] for slot in ("centre", "width", "roll"))) if shot else self.whole
        centre, width, moves = view.centre, view.width, list(self._showing.acting("shot-move", tick))
        for cue, slots, strength in moves:
            if slots["follow"] and (subject := self._subject(cue, tick, slots["lag"])):
                centre = between(centre, subject, scaled(slots["follow"], strength))
        x, y = centre
        for cue, slots, strength in moves:
            since = tick - cue.window.start
            if slots["zoom"]:
                width = (
                    width
                    * PLAIN_ONE
                    // max(1, PLAIN_ONE + scaled(sample(slots["zoom"], since) - PLAIN_ONE, strength))
                )
            pan = sample(slots["pan"], since) if slots["pan"] else (0, 0)
            jolt = self._jolt(cue, scaled(slots["shake"], PLAIN_ONE - cue.window.progress(tick)), since)
            x, y = x + scaled(pan[0], strength) + jolt[0], y + scaled(pan[1], strength) + jolt[1]
        return View((x, y), width, view.roll)

    def _subject(self, cue: TimedBehaviour, tick: int, lag: int) -> Point | None:
        """The mean of where the anchor has been, which trails it by about the lag and smooths its path."""
        ticks = [max(0, tick - lag * step // 3) for step in range(7)]
        places = [place for past in ticks for place in self._props.places(cue.anchor, past)]
        if not places:
            return None
        x, y = sum(place.x for place in places), sum(place.y for place in places)
        return x // len(places), y // len(places)

    def _jolt(self, cue: TimedBehaviour, size: int, since: int) -> Point:
        if not size:
            return 0, 0
        stream = Stream.named(self._showing.conditions.seed, cue.id, since // max(cue.slots["period"], 1))
        return rotate(size, 0, stream.below(TURN))
