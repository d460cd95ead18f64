"""Mechanisms that say when a block is on: power, cycles, timelines, events and endings."""

from enum import IntEnum

from packs.runtime.maps.mechanisms.base import Mechanism, MechanismContext
from packs.runtime.state_hash import optional_word, stream_words


class _Stage(IntEnum):
    REST = 0
    WARN = 1
    ON = 2


class Power(Mechanism):
    """Runs or stops a block.

    A block can have both a wire and pulses: whichever came last, a change of the wire or a pulse, wins.
    """

    state_names = ("lastWire",)

    def prepare(self, context: MechanismContext) -> None:
        self.last_wire: int | None = None

    def start(self) -> None:
        self.last_wire = self.inputs.get("on")
        if self.last_wire is None:
            self.status.powered = bool(self.slots["startsOn"])
        else:
            self.status.powered = bool(self.last_wire)
        self.status.on = self.status.powered

    def step(self) -> None:
        status = self.status
        wire = self.inputs.get("on")
        if wire is not None and wire != self.last_wire:
            status.powered = bool(wire)
        self.last_wire = wire
        if self.inputs.get("flip"):
            status.powered = not status.powered
        status.on = status.powered

    def state(self) -> tuple[int, ...]:
        return (optional_word(self.last_wire),)


class _StagedMechanism(Mechanism):
    """Rests, warns and is on. The warning is a stage of its own, so that no formula or wire can cut it short."""

    def _enter(self, stage: _Stage) -> None:
        self.stage = stage
        self.elapsed = 0

    def _show_stage(self) -> None:
        """End a warning whose time is up, and show the stage that is reached."""
        if self.stage == _Stage.WARN and self.elapsed >= self.slots["warn"]:
            self._enter(_Stage.ON)
        self.status.on = self.stage == _Stage.ON
        self.status.warning = self.stage == _Stage.WARN
        self.outputs["active"] = self.status.on
        self.outputs["warning"] = self.status.warning


class Cycle(_StagedMechanism):
    """Takes a powered block through rest, warning and on, over and over."""

    state_names = ("stage", "elapsed", "delay")

    def prepare(self, context: MechanismContext) -> None:
        self.is_steady = not context.block.cycles

    def start(self) -> None:
        self._reset()
        if self.status.powered and self.is_steady:
            self.stage = _Stage.ON
        self._move_through_stages()

    def step(self) -> None:
        if self.status.powered:
            self.elapsed += 1
        else:
            self._reset()
        self._move_through_stages()

    def _reset(self) -> None:
        self._enter(_Stage.REST)
        self.delay = self.slots["delay"]
        if not self.status.powered:
            # One short of zero, so that a stage lasts as long after a pause as at the start.
            self.elapsed = -1

    def _move_through_stages(self) -> None:
        """Leave every stage whose time is up, and show the stage that is reached."""
        slots = self.slots
        status = self.status
        if self.stage == _Stage.ON:
            time_is_up = slots["on"] and self.elapsed >= slots["on"]
            if status.spent or time_is_up:
                self._enter(_Stage.REST)
        if self.stage == _Stage.REST and self.elapsed >= self.delay + max(slots["off"] - slots["warn"], 0):
            self._enter(_Stage.WARN)
            self.delay = 0
        status.spent = False
        self._show_stage()

    def state(self) -> tuple[int, ...]:
        return int(self.stage), self.elapsed, self.delay


class Schedule(Mechanism):
    """Runs a timeline: fires each cue as its clock passes it."""

    def prepare(self, context: MechanismContext) -> None:
        self.clock = 0
        # The match's new phase, on the tick at which a cue sets one.
        self.phase: int | None = None
        cue_names = [cue["name"] for cue in self.slots["cues"]]
        self.state_names = ("clock", "phase", *cue_names)

    def start(self) -> None:
        self._fire_cues()

    def step(self) -> None:
        if self.inputs.get("restart"):
            self.clock = 0
        elif self.status.on:
            self.clock += 1
            if self.clock == self.slots["repeat"]:
                self.clock = 0
        self._fire_cues()

    def _fire_cues(self) -> None:
        self.outputs.clear()
        self.phase = None
        for cue in self.slots["cues"]:
            since_cue = self.clock - cue["at"]
            if since_cue == 0 and self.status.on:
                self.outputs[cue["name"]] = 1
                if cue.get("phase") is not None:
                    self.phase = cue["phase"]
            elif 0 < since_cue < (cue.get("for") or 0):
                self.outputs[cue["name"]] = 1

    def state(self) -> tuple[int, ...]:
        state = [self.clock, optional_word(self.phase)]
        for cue in self.slots["cues"]:
            state.append(self.outputs.get(cue["name"], 0))
        return tuple(state)


class Occasion(_StagedMechanism):
    """Runs an event: at its time or on a pulse, and by chance, it warns and then lasts a while."""

    state_names = ("stage", "elapsed", "ticksUntilDue", "stream0", "stream1")

    def prepare(self, context: MechanismContext) -> None:
        self.stream = context.random_stream()
        self._enter(_Stage.REST)
        self.ticks_until_due: int | None = self.slots["at"]
        if self.ticks_until_due is None:
            self.ticks_until_due = self.slots["every"]
        self._move_through_stages()

    def step(self) -> None:
        self.elapsed += 1
        if self.ticks_until_due is not None:
            self.ticks_until_due -= 1
        self._move_through_stages()

    def _move_through_stages(self) -> None:
        """Leave every stage whose time is up, and show the stage that is reached."""
        slots = self.slots
        was_on = self.stage == _Stage.ON
        is_due = self.ticks_until_due == 0
        if is_due:
            self.ticks_until_due = slots["every"]
        if self.stage == _Stage.ON and self.elapsed >= slots["lasts"]:
            self.stage = _Stage.REST
        may_begin = self.stage == _Stage.REST and (is_due or self.inputs.get("trigger"))
        if may_begin and self.stream.chance(slots["chance"]):
            self._enter(_Stage.WARN)
        self._show_stage()
        self.outputs["started"] = self.status.on and not was_on
        self.outputs["ended"] = was_on and not self.status.on

    def state(self) -> tuple[int, ...]:
        return int(self.stage), self.elapsed, optional_word(self.ticks_until_due), *stream_words(self.stream)


class Ending(Mechanism):
    """Marks the map's intended ending, which begins at its time or on its wire and then lasts for good."""

    state_names = ("hasBegun", "ticksUntilDue")

    def prepare(self, context: MechanismContext) -> None:
        self.ticks_until_due: int | None = self.slots["at"]
        self.has_begun = False

    def start(self) -> None:
        self._begin_if_due()

    def step(self) -> None:
        if self.ticks_until_due:
            self.ticks_until_due -= 1
        self._begin_if_due()

    def _begin_if_due(self) -> None:
        if self.ticks_until_due == 0 or self.inputs.get("begin"):
            self.has_begun = True
            self.ticks_until_due = None
        self.outputs["begun"] = self.has_begun

    def state(self) -> tuple[int, ...]:
        return int(self.has_begun), optional_word(self.ticks_until_due)
