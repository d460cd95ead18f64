"""Mechanisms that say when: power, cycles, timelines and events."""

from enum import IntEnum

from packs.base.rng import Stream
from packs.runtime.maps.mechanisms.base import Mechanism, MechanismContext


class _Stage(IntEnum):
    REST = 0
    WARN = 1
    ON = 2


class Power(Mechanism):
    """The last of a wire's change and a pulse wins, so that one part can have both."""

    def prepare(self, mount: MechanismContext) -> None:
        self.wire: int | None = None

    def start(self) -> None:
        self.wire = self.inputs.get("on")
        self.status.powered = self.status.on = bool(
            self.slots["startsOn"] if self.wire is None else self.wire
        )

    def step(self) -> None:
        status = self.status
        if self.inputs:
            if (wire := self.inputs.get("on")) != self.wire:
                self.wire = wire
                status.powered = status.powered if wire is None else bool(wire)
            if self.inputs.get("flip"):
                status.powered = not status.powered
        status.on = status.powered


class Cycle(Mechanism):
    """The warning is a stage of its own, so that no formula or wire can cut it short."""

    def prepare(self, mount: MechanismContext) -> None:
        self.steady = not mount.fixture.cycles

    def start(self) -> None:
        self._reset()
        if self.status.powered and self.steady:
            self.stage = _Stage.ON
        self._settle()

    def step(self) -> None:
        if self.status.powered:
            self.elapsed += 1
        else:
            self._reset()
        self._settle()

    def _reset(self) -> None:
        # One short of zero while it has no power, so that a stage lasts as long after a pause as at the start.
        self.stage, self.elapsed, self.delay = _Stage.REST, self.status.powered - 1, self.slots["delay"]

    def _settle(self) -> None:
        slots, status = self.slots, self.status
        if self.stage == _Stage.ON and (status.spent or (slots["on"] and self.elapsed >= slots["on"])):
            self.stage, self.elapsed = _Stage.REST, 0
        if self.stage == _Stage.REST and self.elapsed >= self.delay + max(slots["off"] - slots["warn"], 0):
            self.stage, self.elapsed, self.delay = _Stage.WARN, 0, 0
        if self.stage == _Stage.WARN and self.elapsed >= slots["warn"]:
            self.stage, self.elapsed = _Stage.ON, 0
        status.spent = False
        self.outputs["active"] = status.on = self.stage == _Stage.ON
        self.outputs["warning"] = status.warning = self.stage == _Stage.WARN

    def state(self) -> tuple[int, ...]:
        return int(self.stage), self.elapsed


class Schedule(Mechanism):
    def prepare(self, mount: MechanismContext) -> None:
        self.clock = 0
        self.phase: int | None = None

    def start(self) -> None:
        self._fire()

    def step(self) -> None:
        if self.inputs.get("restart"):
            self.clock = 0
        elif self.status.on:
            self.clock = 0 if self.clock + 1 == self.slots["repeat"] else self.clock + 1
        self._fire()

    def _fire(self) -> None:
        self.outputs.clear()
        self.phase = None
        for cue in self.slots["cues"]:
            since = self.clock - cue["at"]
            if since == 0 and self.status.on:
                self.outputs[cue["name"]] = 1
                self.phase = self.phase if cue.get("phase") is None else cue["phase"]
            elif 0 < since < (cue.get("for") or 0):
                self.outputs[cue["name"]] = 1

    def state(self) -> tuple[int, ...]:
        return self.clock, *map(int.from_bytes, map(str.encode, self.outputs))


class Occasion(Mechanism):
    def prepare(self, mount: MechanismContext) -> None:
        self.stream = Stream.named(mount.seed, mount.layout.content.item, mount.fixture.id)
        self.stage, self.elapsed = _Stage.REST, 0
        # Ticks until it next comes round.
        self.due: int | None = self.slots["every"] if self.slots["at"] is None else self.slots["at"]
        self._settle()

    def step(self) -> None:
        self.elapsed += 1
        if self.due is not None:
            self.due -= 1
        self._settle()

    def _settle(self) -> None:
        slots, was_on = self.slots, self.stage == _Stage.ON
        comes = self.due == 0 or self.inputs.get("trigger")
        if self.due == 0:
            self.due = slots["every"]
        if self.stage == _Stage.ON and self.elapsed >= slots["lasts"]:
            self.stage = _Stage.REST
        if self.stage == _Stage.REST and comes and self.stream.chance(slots["chance"]):
            self.stage, self.elapsed = _Stage.WARN, 0
        if self.stage == _Stage.WARN and self.elapsed >= slots["warn"]:
            self.stage, self.elapsed = _Stage.ON, 0
        self.status.on = on = self.stage == _Stage.ON
        self.status.warning = self.stage == _Stage.WARN
        self.outputs.update(active=on, warning=self.status.warning, started=on > was_on, ended=on < was_on)

    def state(self) -> tuple[int, ...]:
        return int(self.stage), self.elapsed, self.due or 0
