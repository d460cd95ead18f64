"""Mechanisms that answer to fighters: things that break, feel, carry and supply."""

from packs.base.rng import Stream
from packs.runtime.maps.mechanisms.base import Mechanism, MechanismContext


class Vanish(Mechanism):
    def start(self) -> None:
        self.status.present = not self.status.on

    def step(self) -> None:
        self.status.present = not self.status.on


class Break(Mechanism):
    def prepare(self, mount: MechanismContext) -> None:
        self.broken = False
        # `clock` counts from the first footstep while it is whole, and from the break while it is broken.
        self.damage = self.clock = 0

    def step(self) -> None:
        slots, status, was_broken = self.slots, self.status, self.broken
        if self.broken:
            self.clock += 1
            self.broken = slots["respawn"] is None or self.clock < slots["respawn"]
        else:
            self.damage += status.damage
            self.clock += slots["after"] is not None and bool(self.clock or status.touches)
            smashed = slots["health"] is not None and self.damage >= slots["health"]
            crumbled = slots["after"] is not None and self.clock > slots["after"]
            self.broken = smashed or crumbled or bool(self.inputs.get("break"))
        if self.broken != was_broken:
            self.damage = self.clock = 0
        status.present = status.present and not self.broken
        status.warning = not self.broken and self.clock > 0
        self.outputs.update(broken=self.broken, broke=self.broken > was_broken)

    def state(self) -> tuple[int, ...]:
        return self.damage, self.clock


class Teleport(Mechanism):
    def prepare(self, mount: MechanismContext) -> None:
        self.cooling = 0

    def step(self) -> None:
        self.cooling = self.slots["cooldown"] if self.outputs.pop("used", 0) else max(self.cooling - 1, 0)
        self.status.on = self.status.powered and not self.cooling

    def state(self) -> tuple[int, ...]:
        return (self.cooling,)


class Sensor(Mechanism):
    def prepare(self, mount: MechanismContext) -> None:
        self.on = bool(self.slots["startsOn"])
        self.holding = self.slots["hold"] if self.on else 0
        self.outputs["on"] = self.status.on = self.on

    def step(self) -> None:
        slots, status, was_on = self.slots, self.status, self.on
        count = len(status.touches)
        if slots["mode"] == "toggle":
            self.on ^= status.pressed
        elif slots["mode"] == "once":
            self.on |= status.pressed
        else:
            worked = status.pressed if slots["mode"] == "button" else count >= slots["needs"]
            self.on = worked or self.holding > 0
            self.holding = slots["hold"] if worked else max(self.holding - 1, 0)
        status.on = self.on
        self.outputs.update(on=self.on, began=self.on > was_on, ended=self.on < was_on, count=count)

    def state(self) -> tuple[int, ...]:
        return self.holding, self.outputs.get("count", 0)


class Supply(Mechanism):
    def prepare(self, mount: MechanismContext) -> None:
        self.stream = Stream.named(mount.seed, mount.layout.content.item, mount.fixture.id)
        self.waiting = self.slots["first"]
        self.item = ""

    def step(self) -> None:
        taken = bool(self.item and self.status.touches)
        if taken:
            self.item, self.waiting = "", self.slots["every"]
        elif not self.item and self.status.on:
            self.waiting -= 1
            if self.waiting <= 0:
                self.item = self.stream.choice(self.slots["items"])
        self.outputs.update(ready=bool(self.item), taken=taken)

    def state(self) -> tuple[int, ...]:
        return self.waiting, int.from_bytes(self.item.encode())
