"""One showing of a film, skin or taunt: which of its blocks take part, when, and with what values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from packs.animation.motions import LIFT, KeyedSource, X
from packs.animation.rig import rig_of
from packs.animation.timed_behaviours import Slots, TimedBehaviour, Window, defaults, with_formulas
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.engine.specs import GoreLevel, Tier
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.model.formula import formulas_in
from packs.runtime.values import Env, resolve

# A runner's feet leave the ground by up to this many mm, which is not being airborne.
_STRIDE_LIFT = 100


@dataclass(frozen=True, kw_only=True)
class Conditions:
    gore: GoreLevel = "medium"
    tier: Tier = "high"
    formulas: bool = True
    seed: int = 0
    # A taunt's second version.
    gloat: bool = False
    # What a skin's wearer is doing, and formula inputs to use in place of the usual ones.
    activity: str = "idle"
    wearer: Mapping[str, int] = field(default_factory=dict)


class Playback:
    """Ticks here are story time. `story_ticks` gives the one that is on screen at each tick of playing."""

    def __init__(self, content: Content, conditions: Conditions) -> None:
        self.content, self.conditions = content, conditions
        self.rig = rig_of(content.profile)
        self.is_skin = content.document.kind == "skin"
        self._wearer = self.rig.wearer
        self._env = Env(formulas=False, gore=conditions.gore, tier=conditions.tier)
        self._envs: dict[int, Env] = {}
        self._cues: dict[str, list[TimedBehaviour]] = {}
        self._marks = {part.id: resolve(mark.slots["at"], self._env) for part, mark in content.having("mark")}

    def cues(self, behaviour: str) -> list[TimedBehaviour]:
        """In the order of the document."""
        if behaviour not in self._cues:
            self._cues[behaviour] = [
                self._cue(part, bound)
                for part, bound in self.content.having(behaviour)
                if self._takes_part(part)
            ]
        return self._cues[behaviour]

    def acting(self, behaviour: str, tick: int) -> Iterator[tuple[TimedBehaviour, Slots, int]]:
        """The cues whose windows are open, each with its slots at this tick and its strength."""
        for cue in self.cues(behaviour):
            if cue.window.elapsed(tick) is not None:
                yield cue, cue.at(tick), cue.window.strength(tick)

    @cached_property
    def length(self) -> int:
        clocks = self.cues("running-time")
        length: int = clocks[0].slots["length"] if clocks else self._wearer.loop
        return length

    @cached_property
    def story_ticks(self) -> tuple[int, ...]:
        slow = [stretch for cue in self.cues("running-time") for stretch in cue.slots["slow"]]
        ticks, time = [], 0
        while (tick := time // PLAIN_ONE) < self.length:
            ticks.append(self._held(tick))
            speeds = (s["speed"] for s in slow if s["at"] <= tick < s["at"] + s["duration"])
            time += max(next(speeds, PLAIN_ONE), PLAIN_ONE // 100)
        return (*ticks, self.length)

    @property
    def playing_length(self) -> int:
        return len(self.story_ticks) - 1

    def story_tick(self, playing: int) -> int:
        return self.story_ticks[min(playing, self.playing_length)]

    def on_screen(self, tick: int) -> int:
        """The first tick of playing by which the story has got this far."""
        return next(
            (playing for playing, shown in enumerate(self.story_ticks) if shown >= tick), self.playing_length
        )

    def _held(self, tick: int) -> int:
        for cue in self.cues("stutter"):
            if (since := cue.window.elapsed(tick)) is not None:
                return tick - since % max(cue.slots["hold"], 1)
        return tick

    @cached_property
    def activity(self) -> KeyedSource:
        """The loop that a skin's wearer plays."""
        activity = self._wearer.activities[self.conditions.activity]
        return KeyedSource(self.rig, activity.shooting_clip if self.shoots else activity.clip)

    @property
    def weapon(self) -> str | None:
        """The weapon that a skin dresses."""
        return next((bound.slots["weapon"] for _, bound in self.content.having("wearable")), None)

    @property
    def shoots(self) -> bool:
        return self.rig.model(self.weapon).shoots

    def on_event(self, event: str, duration: int | None = None) -> Window:
        events = self._wearer.activities[self.conditions.activity].events
        return Window(duration=duration, loop=self._wearer.loop, openings=tuple(events.get(event, ())))

    def _takes_part(self, part: BoundBlock) -> bool:
        if part.gore and self.conditions.gore not in part.gore:
            return False
        if self._fixed(part, "window")["during"] not in ("always", self.conditions.activity):
            return False
        left_out = "drops" if self.conditions.gloat else "adds"
        return all(part.id not in resolve(bound.slots[left_out], self._env) for bound in self._variants)

    @cached_property
    def _variants(self) -> list[BoundBehaviour]:
        return [bound for _, bound in self.content.having("variant")]

    def _cue(self, part: BoundBlock, bound: BoundBehaviour) -> TimedBehaviour:
        return TimedBehaviour(
            part=part,
            behaviour=bound.name,
            window=self._window(part),
            anchor=self._fixed(part, "anchor"),
            slots=resolve(bound.slots, self._env),
            changing=with_formulas(bound.slots) if self.conditions.formulas else {},
            evaluate=self._evaluate,
        )

    def _fixed(self, part: BoundBlock, behaviour: str) -> Slots:
        bound = part.behaviour(behaviour)
        return resolve(bound.slots, self._env) if bound else defaults(behaviour)

    def _window(self, part: BoundBlock) -> Window:
        slots = self._fixed(part, "window")
        if slots["event"]:
            window = self.on_event(slots["event"])
        elif self.is_skin:
            window = Window(loop=self._wearer.loop)
        else:
            window = Window(start=self._marks.get(part.id, slots["at"] + self._marks.get(slots["after"], 0)))
        return replace(window, duration=slots["duration"], fade_in=slots["fadeIn"], fade_out=slots["fadeOut"])

    def _evaluate(self, value: Any, tick: int) -> Any:
        if tick not in self._envs:
            since = {key: max(0, tick - start) for key, start in self._triggers.items()}
            since["sinceMark"] = min((tick - at for at in self._marks.values() if at <= tick), default=0)
            inputs = {"time": max(tick, 0), **since, **(self._wearer_inputs(tick) if self.is_skin else {})}
            self._envs[tick] = replace(self._env, inputs=inputs, formulas=True)
        return resolve(value, self._envs[tick])

    @cached_property
    def _triggers(self) -> Mapping[str, int]:
        """For each `since(ID)` that a formula reads, the tick at which that block starts."""
        parts = {part.id: part for part in self.content.blocks}
        read = (each for part in parts.values() for formula in formulas_in(part.p) for each in formula.inputs)
        return {
            i.key: self._window(parts[i.ids[0]]).start
            for i in read
            if i.name == "since" and i.ids[0] in parts
        }

    def _wearer_inputs(self, tick: int) -> Mapping[str, int]:
        loop = self.activity
        speed = loop.at(loop.length * PLAIN_ONE, {}).get(X, 0) * TICKS_PER_SECOND // loop.length
        airborne = loop.at(tick % loop.length * PLAIN_ONE, {}).get(LIFT, 0) > _STRIDE_LIFT
        return {**self._wearer.shown, "speed": speed, "airborne": int(airborne), **self.conditions.wearer}
