"""Anchors and attachments: where on the stage a block is, and the things that are held and worn there."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from packs.animation.cast import SELF, Cast
from packs.animation.playback import Playback
from packs.animation.skeleton import Place, between, scaled, wrapped
from packs.animation.timed_behaviours import Slots, TimedBehaviour
from packs.base.units import PLAIN_ONE
from packs.runtime.points import Point
from packs.runtime.values import sample


@dataclass(frozen=True, slots=True, kw_only=True)
class Prop:
    """An attachment at one tick. Shapes without a colour of their own take `colour`."""

    cue: TimedBehaviour
    place: Place
    scale: int
    shapes: Sequence[Mapping[str, Any]]
    colour: str
    opacity: int
    tip: Place
    # The figure that it is drawn with, if it is on one.
    holder: str | None

    def on_stage(self, point: Point) -> Point:
        return self.place.moved((scaled(point[0], self.scale), scaled(point[1], self.scale))).point


class Props:
    def __init__(self, showing: Playback, cast: Cast) -> None:
        self._showing, self._cast, self._rig = showing, cast, showing.rig
        self.attachments = {cue.id: cue for cue in showing.cues("attachment")}
        self._sets = {cue.id: cue.slots["points"] for cue in showing.cues("anchor") if cue.slots["points"]}
        self._props: dict[tuple[str, int], list[Prop]] = {}

    def visible(self, tick: int) -> Iterator[Prop]:
        return (prop for id in self.attachments for prop in self.of(id, tick) if prop.opacity)

    def of(self, id: str, tick: int) -> list[Prop]:
        """One for each place that its anchor stands for."""
        if (id, tick) not in self._props:
            # Attachments that are on each other in a ring meet this, and are nowhere.
            self._props[id, tick] = []
            cue = self.attachments[id]
            self._props[id, tick] = [self._prop(cue, place, tick) for place in self._carried(cue, tick)]
        return self._props[id, tick]

    def laid_flat(self, id: str, tick: int) -> list[Prop]:
        """An attachment at the origin, with those that are on it, back to front."""
        cue, alone = self.attachments[id], Props(self._showing, self._cast)
        alone._props[id, tick] = [self._prop(cue, Place(0, 0), tick)]
        props = (prop for prop in alone.visible(tick) if cue in self.chain(prop.cue))
        return sorted(props, key=lambda prop: prop.cue.slots["layer"] != "behind")

    def places(self, anchor: Slots, tick: int) -> list[Place]:
        """Usually one. Several on a set of anchors, and none on a block that is not in this showing."""
        bases = self._bases(anchor["on"], anchor["joint"], tick)
        return [
            (base if anchor["turns"] else replace(base, angle=0)).moved(anchor["offset"]) for base in bases
        ]

    def chain(self, cue: TimedBehaviour) -> list[TimedBehaviour]:
        """This cue and the attachments that it is on, down to one that is on a figure or the stage."""
        chain = [cue]
        while (under := self.attachments.get(chain[-1].anchor["on"])) and under not in chain:
            chain.append(under)
        return chain

    def flights(self, id: str) -> list[TimedBehaviour]:
        flights = (cue for cue in self._showing.cues("flight") if cue.slots["prop"] == id)
        return sorted(flights, key=lambda cue: cue.window.start)

    def anchor_at(self, cue: TimedBehaviour, tick: int) -> Slots:
        """An attachment's anchor, which moves to each joint that catches it."""
        landed = (
            flight for flight in self.flights(cue.id) if flight.window.end and flight.window.end <= tick
        )
        catches = [flight.slots["catch"] for flight in landed if flight.slots["catch"]]
        return {**cue.anchor, "on": None, "joint": catches[-1]} if catches else cue.anchor

    def _bases(self, on: str | None, joint: str | None, tick: int) -> list[Place]:
        if on in self.attachments:
            return [prop.tip for prop in self.of(on, tick)]
        if on in self._sets:
            return [self._mount(None, p["joint"], tick).moved(p["offset"]) for p in self._sets[on]]
        if on in self._cast.actors or (on is None and (joint or self._on_the_lead)):
            return [self._mount(on, joint, tick)]
        return [] if on else [Place(0, 0)]

    @property
    def _on_the_lead(self) -> bool:
        """A skin or a taunt has no stage: what is not put anywhere is on its figure."""
        return self._cast.lead == SELF and self._showing.content.document.kind != "film"

    def _mount(self, actor: str | None, joint: str | None, tick: int) -> Place:
        body = self._cast.body(actor or self._cast.lead, tick)
        return body.mount(self._rig.by_name[joint] if joint else self._rig.chest)

    def _carried(self, cue: TimedBehaviour, tick: int) -> list[Place]:
        for flight in self.flights(cue.id):
            if flight.window.elapsed(tick) is not None and (end := flight.window.end):
                throws, catches = (
                    self.places(self.anchor_at(cue, at), at) for at in (flight.window.start, end)
                )
                share = flight.window.progress(tick)
                return [_in_flight(a, b, flight.slots, share) for a, b in zip(throws, catches, strict=False)]
        return self.places(self.anchor_at(cue, tick), tick)

    def _prop(self, cue: TimedBehaviour, place: Place, tick: int) -> Prop:
        slots, since = cue.at(tick), tick - cue.window.start
        model = self._rig.model(slots["model"])
        if slots["moves"]:
            place = place.moved(sample(slots["moves"], since))
        spin = sample(slots["spins"], since) if slots["spins"] else 0
        place = replace(place, angle=place.angle + slots["angle"] + spin)
        tip = slots["tip"] or model.tip
        root = self.chain(cue)[-1].anchor
        on_figure = root["on"] or root["joint"] or self._on_the_lead
        return Prop(
            cue=cue,
            place=place,
            scale=slots["scale"],
            shapes=(*model.shapes, *slots["shapes"]),
            colour=slots["colour"] or model.colour,
            opacity=cue.window.strength(tick),
            tip=place.moved((scaled(tip[0], slots["scale"]), scaled(tip[1], slots["scale"]))),
            holder=root["on"] if root["on"] in self._cast.actors else self._cast.lead if on_figure else None,
        )


def _in_flight(start: Place, end: Place, slots: Slots, share: int) -> Place:
    x, y = between(start.point, end.point, share)
    arc = scaled(4 * slots["height"], scaled(share, PLAIN_ONE - share))
    turn = scaled(wrapped(end.angle - start.angle - slots["spin"]) + slots["spin"], share)
    return Place(x, y + arc, start.angle + turn, start.facing)
