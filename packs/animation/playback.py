"""Works out which blocks of a film, skin or taunt take part in one playing of it, when, and with what values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from packs.animation.motions import LIFT_CHANNEL, X_CHANNEL, KeyedSource
from packs.animation.rig import rig_of
from packs.animation.steering import Steering
from packs.animation.timed_behaviours import Slots, TimedBehaviour, Window, default_slots, slots_with_formulas
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.engine.specs import GoreLevel, Tier
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.model.formula import formulas_in
from packs.runtime.values import Env, resolve

# In mm: a runner's feet leave the ground by up to this much, which does not count as being airborne.
_STRIDE_LIFT = 100
# Slow motion is never slower than this, so that the story always reaches its end.
_MIN_SPEED = PLAIN_ONE // 100
# An event that a game reports happens only once, so its window has a loop that never comes round.
_ENDLESS_LOOP = 1 << 32


@dataclass(frozen=True, kw_only=True)
class Conditions:
    """Everything outside the document that decides how it plays."""

    gore: GoreLevel = "medium"
    tier: Tier = "high"
    formulas: bool = True
    seed: int = 0
    # Whether to play a taunt's second version.
    gloat: bool = False
    # What a skin's wearer is doing.
    activity: str = "idle"
    # The wearer's formula inputs to use in place of the usual ones.
    wearer: Mapping[str, int] = field(default_factory=dict)
    # Where a game has said that the wearer is, and what they have done.
    steering: Steering = field(default_factory=Steering)


class ActiveBehaviour(NamedTuple):
    """A behaviour whose window is open, with its slots and its strength at that tick."""

    behaviour: TimedBehaviour
    slots: Slots
    strength: int


class Playback:
    """The timeline of one document under one set of conditions.

    There are two clocks. A plain `tick` is story time, in which the document is written. A `screen_tick` is time
    on screen, which slow motion stretches.
    """

    def __init__(self, content: Content, conditions: Conditions) -> None:
        self.content = content
        self.conditions = conditions
        self.rig = rig_of(content.profile)
        self.has_wearer = content.kind.has_wearer
        self._wearer = self.rig.wearer
        self._env_without_formulas = Env(formulas=False, gore=conditions.gore, tier=conditions.tier)
        self._envs_by_tick: dict[int, Env] = {}
        self._behaviours_by_name: dict[str, list[TimedBehaviour]] = {}
        self._mark_ticks: dict[str, int] = {}
        for block, mark in content.having("mark"):
            self._mark_ticks[block.id] = resolve(mark.slots["at"], self._env_without_formulas)

    def timed_behaviours(self, name: str) -> list[TimedBehaviour]:
        """Return the behaviours of this name, of the blocks that take part, in the order of the document."""
        if name not in self._behaviours_by_name:
            behaviours = []
            for block, bound in self.content.having(name):
                if self.takes_part(block):
                    behaviours.append(self._make_timed_behaviour(block, bound))
            self._behaviours_by_name[name] = behaviours
        return self._behaviours_by_name[name]

    def active_behaviours(self, name: str, tick: int) -> Iterator[ActiveBehaviour]:
        """Yield the behaviours of this name whose windows are open at this tick."""
        for behaviour in self.timed_behaviours(name):
            if behaviour.window.is_open(tick):
                yield ActiveBehaviour(behaviour, behaviour.slots_at(tick), behaviour.window.strength(tick))

    @cached_property
    def length(self) -> int:
        """Return the length in story time. Without a clock, as on a skin, it is that of the wearer's loop."""
        clocks = self.timed_behaviours("running-time")
        if not clocks:
            return self._wearer.loop
        length: int = clocks[0].slots["length"]
        return length

    @cached_property
    def story_ticks(self) -> tuple[int, ...]:
        """Return the story tick that is shown at each screen tick, from the first to the last."""
        story_ticks = []
        # In 1/10000 tick, since slow motion moves the story on by less than a tick.
        story_time = 0
        tick = 0
        while tick < self.length:
            story_ticks.append(self._apply_stutter(tick))
            story_time += self._speed_at(tick)
            tick = story_time // PLAIN_ONE
        story_ticks.append(self.length)
        return tuple(story_ticks)

    @property
    def screen_length(self) -> int:
        """Return the length on screen, with slow motion."""
        return len(self.story_ticks) - 1

    def story_tick(self, screen_tick: int) -> int:
        """Return the story tick that is shown at this screen tick. Past the end, the last one holds."""
        return self.story_ticks[min(screen_tick, self.screen_length)]

    def screen_tick(self, tick: int) -> int:
        """Return the first screen tick by which the story has reached this tick."""
        for screen_tick, story_tick in enumerate(self.story_ticks):
            if story_tick >= tick:
                return screen_tick
        return self.screen_length

    def _speed_at(self, tick: int) -> int:
        """Return how fast the story runs at this tick: `PLAIN_ONE`, unless it is in slow motion."""
        for clock in self.timed_behaviours("running-time"):
            for stretch in clock.slots["slow"]:
                if stretch["at"] <= tick < stretch["at"] + stretch["duration"]:
                    speed: int = stretch["speed"]
                    return max(speed, _MIN_SPEED)
        return PLAIN_ONE

    def _apply_stutter(self, tick: int) -> int:
        """Return the earlier tick on which a stutter holds the picture, or this tick if there is no stutter."""
        for stutter in self.timed_behaviours("stutter"):
            elapsed = stutter.window.elapsed(tick)
            if elapsed is not None:
                hold: int = max(stutter.slots["hold"], 1)
                return tick - elapsed % hold
        return tick

    @cached_property
    def activity_clip(self) -> KeyedSource:
        """Return the clip that a skin's wearer plays over and over."""
        activity = self._wearer.activities[self.conditions.activity]
        if self.weapon_shoots:
            return KeyedSource(self.rig, activity.shooting_clip)
        return KeyedSource(self.rig, activity.clip)

    @property
    def weapon(self) -> str | None:
        """Return the weapon that a skin dresses, such as "builtin:katana", or None."""
        for _, item in self.content.having("wearable"):
            weapon: str | None = item.slots["weapon"]
            return weapon
        return None

    @property
    def weapon_shoots(self) -> bool:
        return self.rig.model(self.weapon).shoots

    def event_window(self, event: str, duration: int | None = None) -> Window:
        """Return a window that opens each time that this event happens in the wearer's activity, or in the game."""
        steering = self.conditions.steering
        if steering.has_begun:
            return Window(duration=duration, loop=_ENDLESS_LOOP, openings=steering.events.get(event, ()))
        events = self._wearer.activities[self.conditions.activity].events
        return Window(duration=duration, loop=self._wearer.loop, openings=tuple(events.get(event, ())))

    def takes_part(self, block: BoundBlock) -> bool:
        """Return whether a block plays at this gore level, in this activity and in this version of a taunt."""
        if not block.is_for(self.conditions.gore):
            return False
        if self._opening_slots(block, "window")["during"] not in ("always", self.conditions.activity):
            return False
        return block.id not in self._blocks_of_other_version

    @cached_property
    def _blocks_of_other_version(self) -> set[str]:
        """Return the ids of the blocks that a gloat drops, or in the usual version of those that it adds."""
        block_ids: set[str] = set()
        for _, variant in self.content.having("variant"):
            if self.conditions.gloat:
                left_out = variant.slots["drops"]
            else:
                left_out = variant.slots["adds"]
            block_ids.update(resolve(left_out, self._env_without_formulas))
        return block_ids

    def _make_timed_behaviour(self, block: BoundBlock, bound: BoundBehaviour) -> TimedBehaviour:
        formula_slots: Slots = {}
        if self.conditions.formulas:
            formula_slots = slots_with_formulas(bound.slots)
        return TimedBehaviour(
            block=block,
            name=bound.name,
            window=self._window_of(block),
            anchor=self._opening_slots(block, "anchor"),
            slots=resolve(bound.slots, self._env_without_formulas),
            formula_slots=formula_slots,
            evaluate=self.evaluate,
        )

    def _opening_slots(self, block: BoundBlock, behaviour_name: str) -> Slots:
        """Return the slots of a block's behaviour with formulas off, or the defaults if it lacks the behaviour."""
        bound = block.behaviour(behaviour_name)
        if bound is None:
            return default_slots(behaviour_name)
        slots: Slots = resolve(bound.slots, self._env_without_formulas)
        return slots

    def _window_of(self, block: BoundBlock) -> Window:
        """Return when a block acts: at an event, all through a wearer's loop, or from a tick of the story."""
        slots = self._opening_slots(block, "window")
        if slots["event"]:
            window = self.event_window(slots["event"])
        elif self.has_wearer:
            window = Window(loop=self._wearer.loop)
        elif block.id in self._mark_ticks:
            window = Window(start=self._mark_ticks[block.id])
        else:
            window = Window(start=self._mark_ticks.get(slots["after"], 0) + slots["at"])
        return replace(window, duration=slots["duration"], fade_in=slots["fadeIn"], fade_out=slots["fadeOut"])

    def evaluate(self, value: Any, tick: int) -> Any:
        """Return the value with each formula in it worked out at this tick."""
        if tick not in self._envs_by_tick:
            inputs = self._formula_inputs(tick)
            self._envs_by_tick[tick] = replace(self._env_without_formulas, inputs=inputs, formulas=True)
        return resolve(value, self._envs_by_tick[tick])

    def _formula_inputs(self, tick: int) -> dict[str, int]:
        """Return every input that a formula may read at this tick."""
        inputs = {"time": max(tick, 0)}
        for key, start in self._since_input_starts.items():
            inputs[key] = max(0, tick - start)
        passed_marks = [mark_tick for mark_tick in self._mark_ticks.values() if mark_tick <= tick]
        inputs["sinceMark"] = tick - max(passed_marks, default=tick)
        if self.has_wearer:
            inputs.update(self._wearer_inputs(tick))
        return inputs

    @cached_property
    def _since_input_starts(self) -> Mapping[str, int]:
        """Return, for each `since(ID)` that a formula reads, the tick at which that block starts."""
        blocks_by_id = {block.id: block for block in self.content.blocks}
        starts = {}
        for block in blocks_by_id.values():
            for formula in formulas_in(block.p):
                for read in formula.inputs:
                    if read.name == "since" and read.ids[0] in blocks_by_id:
                        starts[read.key] = self._window_of(blocks_by_id[read.ids[0]]).start
        return starts

    def _wearer_inputs(self, tick: int) -> Mapping[str, int]:
        """Return the formula inputs that describe a skin's wearer. The conditions override any of them."""
        clip = self.activity_clip
        travel_per_loop = clip.channels_at(clip.length * PLAIN_ONE, {}).get(X_CHANNEL, 0)
        lift = clip.channels_at(tick % clip.length * PLAIN_ONE, {}).get(LIFT_CHANNEL, 0)
        inputs = dict(self._wearer.default_inputs)
        inputs["speed"] = travel_per_loop * TICKS_PER_SECOND // clip.length
        # A formula reads a flag as 0 or 1.
        inputs["airborne"] = int(lift > _STRIDE_LIFT)
        inputs.update(self.conditions.wearer)
        return inputs
