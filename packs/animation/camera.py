"""Works out what a film's camera shows: the current shot, with the zooms, pans, following and shakes over it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from packs.animation.cast import Cast
from packs.animation.playback import ActiveBehaviour, Playback
from packs.animation.props import Props
from packs.animation.skeleton import Bone, Place, point_between, scale_by
from packs.animation.timed_behaviours import TimedBehaviour
from packs.base.rng import Stream
from packs.base.trig import TURN, rotate
from packs.base.units import PLAIN_ONE
from packs.runtime.points import Point
from packs.runtime.values import sample

# Shots are composed for a 16:9 screen. A wider phone sees more to each side, and the widest is 21:9.
_SCREEN_WIDTH = 16
_SCREEN_HEIGHT = 9
_WIDEST_SCREEN_WIDTH = 21
# In mm: the room left around the cast when the film sets no shot.
_MARGIN = 900
# The room that the cast takes up is measured once in this many ticks.
_EXTENT_STEP_TICKS = 3
# A camera that follows something averages this many of its past positions, a third of the lag apart.
_FOLLOW_SAMPLES = 7


@dataclass(frozen=True, slots=True)
class View:
    """The 16:9 rectangle of the stage that is in the picture."""

    centre: Point
    width: int
    roll: int = 0

    @property
    def height(self) -> int:
        return self.width * _SCREEN_HEIGHT // _SCREEN_WIDTH

    def width_to_show(self, point: Point, bar_height: int) -> int:
        """Return the least width at which the point is in the picture, and clear of the letterbox.

        `bar_height` is the share of the picture that each of the two bars covers.
        """
        x, y = self._offset_from_centre(point)
        clear_share = max(PLAIN_ONE - 2 * bar_height, 1)
        half_width_for_y = abs(y) * _SCREEN_WIDTH * PLAIN_ONE // (_SCREEN_HEIGHT * clear_share)
        return 2 * max(abs(x), half_width_for_y)

    def may_show(self, point: Point, radius: int) -> bool:
        """Return whether any of this disc is in the picture on the widest phone."""
        x, y = self._offset_from_centre(point)
        widest = self.width * _WIDEST_SCREEN_WIDTH // _SCREEN_WIDTH
        return 2 * (abs(x) - radius) <= widest and 2 * (abs(y) - radius) <= self.height

    def _offset_from_centre(self, point: Point) -> Point:
        """Return how far right of and above the picture's centre a point appears, allowing for the roll."""
        return rotate(point[0] - self.centre[0], point[1] - self.centre[1], -self.roll)


@dataclass(frozen=True, slots=True)
class Extent:
    """The room that figures take up. Its bottom is the ground."""

    left: int
    right: int
    top: int


class Camera:
    """Gives the view at any tick."""

    def __init__(self, playback: Playback, cast: Cast, props: Props) -> None:
        self._playback = playback
        self._cast = cast
        self._props = props

    @cached_property
    def extent(self) -> Extent:
        """Return the room that the cast takes up from start to end."""
        return self.extent_with_exits({})

    def extent_with_exits(self, exit_ticks: Mapping[str, int]) -> Extent:
        """Return the room that the cast takes up, given the tick at which each actor exits.

        After its exit, a figure takes up room only where a player can see it.
        """
        length = self._playback.length
        bones: list[Bone] = []
        for tick in (*range(0, length, _EXTENT_STEP_TICKS), length):
            for actor_id in self._cast.actors:
                if actor_id in exit_ticks and tick > exit_ticks[actor_id]:
                    bones += self._visible_bones(actor_id, tick)
                else:
                    bones += self._cast.body(actor_id, tick).attached_bones
        if not bones:
            return Extent(0, 0, 0)
        return Extent(
            left=min(bone.end[0] - bone.joint.radius for bone in bones),
            right=max(bone.end[0] + bone.joint.radius for bone in bones),
            top=max(bone.end[1] + bone.joint.radius for bone in bones),
        )

    def _visible_bones(self, actor_id: str, tick: int) -> list[Bone]:
        """Return the actor's attached bones whose ends are in the picture on the widest phone."""
        view = self.view(tick)
        bones = self._cast.body(actor_id, tick).attached_bones
        return [bone for bone in bones if view.may_show(bone.end, bone.joint.radius)]

    @property
    def whole_stage_view(self) -> View:
        """Return a view that holds everything the cast does."""
        extent = self.extent
        needed_width = extent.right - extent.left + 2 * _MARGIN
        needed_height = extent.top + 2 * _MARGIN
        width = max(needed_width, needed_height * _SCREEN_WIDTH // _SCREEN_HEIGHT)
        centre = ((extent.left + extent.right) // 2, extent.top // 2 + _MARGIN // 4)
        return View(centre, width)

    def current_shot(self, tick: int) -> TimedBehaviour | None:
        """Return the active shot that started last. Of two that start together, the later block wins."""
        current = None
        for active in self._playback.active_behaviours("shot", tick):
            shot = active.behaviour
            if current is None or shot.window.start >= current.window.start:
                current = shot
        return current

    def bar_height(self, tick: int) -> int:
        """Return the share of the picture's height that each letterbox bar covers."""
        screens = self._playback.active_behaviours("screen", tick)
        return max((scale_by(screen.slots["bars"], screen.strength) for screen in screens), default=0)

    def view(self, tick: int) -> View:
        """Return what the camera shows: the current shot, then following, then zooms, pans and shakes."""
        view = self._shot_view(tick)
        moves = list(self._playback.active_behaviours("shot-move", tick))
        for move in moves:
            view = self._apply_follow(view, move, tick)
        for move in moves:
            view = self._apply_zoom_pan_and_shake(view, move, tick)
        return view

    def _shot_view(self, tick: int) -> View:
        """Return the view of the current shot before any move, or of the whole stage if there is no shot."""
        shot = self.current_shot(tick)
        if shot is None:
            return self.whole_stage_view
        slots = shot.slots_at(tick)
        return View(slots["centre"], slots["width"], slots["roll"])

    def _apply_follow(self, view: View, move: ActiveBehaviour, tick: int) -> View:
        """Return the view with its centre pulled towards what the move follows, if it follows anything."""
        if not move.slots["follow"]:
            return view
        subject = self._lagging_position(move.behaviour, tick, move.slots["lag"])
        if subject is None:
            return view
        pull = scale_by(move.slots["follow"], move.strength)
        return View(point_between(view.centre, subject, pull), view.width, view.roll)

    def _apply_zoom_pan_and_shake(self, view: View, move: ActiveBehaviour, tick: int) -> View:
        behaviour, slots, strength = move
        elapsed = tick - behaviour.window.start
        width = view.width
        if slots["zoom"]:
            zoom = PLAIN_ONE + scale_by(sample(slots["zoom"], elapsed) - PLAIN_ONE, strength)
            width = width * PLAIN_ONE // max(1, zoom)
        x, y = view.centre
        if slots["pan"]:
            pan_x, pan_y = sample(slots["pan"], elapsed)
            x += scale_by(pan_x, strength)
            y += scale_by(pan_y, strength)
        shake_size = scale_by(slots["shake"], PLAIN_ONE - behaviour.window.progress(tick))
        shake_x, shake_y = self._shake_offset(behaviour, shake_size, elapsed)
        return View((x + shake_x, y + shake_y), width, view.roll)

    def _lagging_position(self, move: TimedBehaviour, tick: int, lag: int) -> Point | None:
        """Return the mean of where the move's anchor has been, or None if it has been nowhere.

        The mean trails the anchor by about the lag, and smooths its path.
        """
        places: list[Place] = []
        for step in range(_FOLLOW_SAMPLES):
            past_tick = max(0, tick - lag * step // 3)
            places += self._props.places(move.anchor, past_tick)
        if not places:
            return None
        total_x = sum(place.x for place in places)
        total_y = sum(place.y for place in places)
        return total_x // len(places), total_y // len(places)

    def _shake_offset(self, move: TimedBehaviour, size: int, elapsed: int) -> Point:
        """Return an offset of this size, in a random direction that changes once in each of the move's periods."""
        if not size:
            return 0, 0
        period_number = elapsed // max(move.slots["period"], 1)
        stream = Stream.named(self._playback.conditions.seed, move.id, period_number)
        return rotate(size, 0, stream.below(TURN))
