"""Works out where on the stage a block's anchor is, and places the things that are held and worn there.

An "attachment" is the behaviour of a block that shows a weapon, a prop or art. A `Prop` is one copy of it at one tick.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from packs.animation.cast import SELF, Cast
from packs.animation.playback import Playback
from packs.animation.skeleton import Place, point_between, scale_by, wrap_angle
from packs.animation.timed_behaviours import Slots, TimedBehaviour
from packs.base.units import PLAIN_ONE
from packs.runtime.points import Point
from packs.runtime.values import sample


@dataclass(frozen=True, slots=True, kw_only=True)
class Prop:
    """An attachment at one place and one tick."""

    attachment: TimedBehaviour
    place: Place
    scale: int
    shapes: Sequence[Mapping[str, Any]]
    # The colour of the shapes that have none of their own.
    colour: str
    opacity: int
    # Where things that are on it attach, such as a gun's muzzle.
    tip: Place
    # The id of the figure that it is drawn with, if it is on one.
    holder: str | None

    def to_stage(self, point: Point) -> Point:
        """Return where on the stage a point of the prop's own shapes is."""
        return self.place.offset_by(_scale_point(point, self.scale)).point


class Props:
    """Gives the places of anchors, and the props, at any tick."""

    def __init__(self, playback: Playback, cast: Cast) -> None:
        self._playback = playback
        self._cast = cast
        self._rig = playback.rig
        self.attachments = {behaviour.id: behaviour for behaviour in playback.timed_behaviours("attachment")}
        self._anchor_sets: dict[str, Sequence[Slots]] = {}
        for anchor in playback.timed_behaviours("anchor"):
            if anchor.slots["points"]:
                self._anchor_sets[anchor.id] = anchor.slots["points"]
        self._props: dict[tuple[str, int], list[Prop]] = {}

    def visible(self, tick: int) -> Iterator[Prop]:
        """Yield every prop that can be seen at this tick, in the order of the document."""
        for block_id in self.attachments:
            for prop in self.of_attachment(block_id, tick):
                if prop.opacity:
                    yield prop

    def of_attachment(self, block_id: str, tick: int) -> list[Prop]:
        """Return an attachment's props: one for each place that its anchor stands for."""
        if (block_id, tick) not in self._props:
            # Attachments that are on each other in a ring come back to this empty list, and so are nowhere.
            self._props[block_id, tick] = []
            attachment = self.attachments[block_id]
            places = self._attachment_places(attachment, tick)
            self._props[block_id, tick] = [self._make_prop(attachment, place, tick) for place in places]
        return self._props[block_id, tick]

    def at_origin(self, block_id: str, tick: int) -> list[Prop]:
        """Return an attachment laid level at the origin, with the attachments that are on it, back to front."""
        attachment = self.attachments[block_id]
        rearranged = Props(self._playback, self._cast)
        rearranged._props[block_id, tick] = [self._make_prop(attachment, Place(0, 0), tick)]
        behind = []
        in_front = []
        for prop in rearranged.visible(tick):
            if attachment not in self.support_chain(prop.attachment):
                continue
            if prop.attachment.slots["layer"] == "behind":
                behind.append(prop)
            else:
                in_front.append(prop)
        return behind + in_front

    def places(self, anchor: Slots, tick: int) -> list[Place]:
        """Return where an anchor is.

        That is usually one place. It is several on a set of anchors, and none on a block that does not take part.
        """
        places = []
        for base in self._places_before_offset(anchor["on"], anchor["joint"], tick):
            if not anchor["turns"]:
                base = base.without_angle()
            places.append(base.offset_by(anchor["offset"]))
        return places

    def support_chain(self, attachment: TimedBehaviour) -> list[TimedBehaviour]:
        """Return this attachment and those that it is on, down to one that is on a figure or the stage."""
        chain = [attachment]
        while True:
            support = self.attachments.get(chain[-1].anchor["on"])
            if support is None or support in chain:
                return chain
            chain.append(support)

    def flights(self, block_id: str) -> list[TimedBehaviour]:
        """Return the tosses of an attachment, in the order that they start."""
        all_flights = self._playback.timed_behaviours("flight")
        flights = [flight for flight in all_flights if flight.slots["prop"] == block_id]
        return sorted(flights, key=lambda flight: flight.window.start)

    def anchor_at(self, attachment: TimedBehaviour, tick: int) -> Slots:
        """Return an attachment's anchor at this tick. It moves to each joint that catches the attachment."""
        anchor = attachment.anchor
        for flight in self.flights(attachment.id):
            has_landed = flight.window.end and flight.window.end <= tick
            if has_landed and flight.slots["catch"]:
                anchor = {**anchor, "on": None, "joint": flight.slots["catch"]}
        return anchor

    def _places_before_offset(self, on: str | None, joint: str | None, tick: int) -> list[Place]:
        """Return the places that an anchor's `on` and `joint` name."""
        if on is None and (joint or self._defaults_to_lead):
            return [self._mount(None, joint, tick)]
        if not on:
            return [Place(0, 0)]
        if on in self.attachments:
            return [prop.tip for prop in self.of_attachment(on, tick)]
        if on in self._anchor_sets:
            points = self._anchor_sets[on]
            return [self._mount(None, point["joint"], tick).offset_by(point["offset"]) for point in points]
        if on in self._cast.actors:
            return [self._mount(on, joint, tick)]
        return []

    @property
    def _defaults_to_lead(self) -> bool:
        """Return whether what is not put anywhere is on the figure, as in a skin or a taunt, which has no stage."""
        return self._cast.lead == SELF and not self._playback.content.kind.has_camera

    def _mount(self, actor_id: str | None, joint_name: str | None, tick: int) -> Place:
        """Return where things attach on an actor's joint. The defaults are the lead and the chest."""
        body = self._cast.body(actor_id or self._cast.lead, tick)
        if joint_name:
            return body.mount(self._rig.by_name[joint_name])
        return body.mount(self._rig.chest)

    def _attachment_places(self, attachment: TimedBehaviour, tick: int) -> list[Place]:
        """Return where an attachment is: in the air while it is tossed, and otherwise at its anchor."""
        for flight in self.flights(attachment.id):
            window = flight.window
            if not (window.is_open(tick) and window.end):
                continue
            throws = self.places(self.anchor_at(attachment, window.start), window.start)
            catches = self.places(self.anchor_at(attachment, window.end), window.end)
            places = []
            for throw, catch in zip(throws, catches, strict=False):
                places.append(_place_in_flight(throw, catch, flight.slots, window.progress(tick)))
            return places
        return self.places(self.anchor_at(attachment, tick), tick)

    def _make_prop(self, attachment: TimedBehaviour, place: Place, tick: int) -> Prop:
        """Return an attachment's prop at this place, moved and turned by its own keys."""
        slots = attachment.slots_at(tick)
        elapsed = tick - attachment.window.start
        if slots["moves"]:
            place = place.offset_by(sample(slots["moves"], elapsed))
        angle = place.angle + slots["angle"]
        if slots["spins"]:
            angle += sample(slots["spins"], elapsed)
        place = replace(place, angle=angle)
        model = self._rig.model(slots["model"])
        tip = slots["tip"] or model.tip
        return Prop(
            attachment=attachment,
            place=place,
            scale=slots["scale"],
            shapes=(*model.shapes, *slots["shapes"]),
            colour=slots["colour"] or model.colour,
            opacity=attachment.window.strength(tick),
            tip=place.offset_by(_scale_point(tip, slots["scale"])),
            holder=self._holder_of(attachment),
        )

    def _holder_of(self, attachment: TimedBehaviour) -> str | None:
        """Return the id of the actor that carries an attachment, or None if it stands on the stage."""
        anchor = self.support_chain(attachment)[-1].anchor
        on: str | None = anchor["on"]
        if on in self._cast.actors:
            return on
        if on or anchor["joint"] or self._defaults_to_lead:
            return self._cast.lead
        return None


def _scale_point(point: Point, share: int) -> Point:
    return scale_by(point[0], share), scale_by(point[1], share)


def _place_in_flight(start: Place, end: Place, slots: Slots, progress: int) -> Place:
    """Return where a tossed prop is on its arc. It spins about as far as it is told, and lands at the end's angle."""
    x, y = point_between(start.point, end.point, progress)
    height = scale_by(4 * slots["height"], scale_by(progress, PLAIN_ONE - progress))
    whole_turn = slots["spin"] + wrap_angle(end.angle - start.angle - slots["spin"])
    return Place(x, y + height, start.angle + scale_by(whole_turn, progress), start.facing)
