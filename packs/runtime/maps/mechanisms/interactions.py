"""Mechanisms that answer to fighters: ground that goes, portals, sensors and spawners."""

from packs.runtime.maps.mechanisms.base import Mechanism, MechanismContext
from packs.runtime.state_hash import NO_INDEX, stream_words, text_word


class Vanish(Mechanism):
    """Takes a body away while its block is on."""

    def start(self) -> None:
        self.step()

    def step(self) -> None:
        self.status.present = not self.status.on


class Break(Mechanism):
    """Breaks a block after blows, a footstep or a pulse, and brings it back if it respawns."""

    state_names = ("broken", "damage", "clock", "warned")

    def prepare(self, context: MechanismContext) -> None:
        self.broken = False
        self.damage = 0
        # Counts from the first footstep while it is whole, and from the break while it is broken.
        self.clock = 0
        # How long it has warned since a pulse.
        self.warned = 0

    def step(self) -> None:
        was_broken = self.broken
        if self.broken:
            self._wait_to_respawn()
        else:
            self._take_wear()
        if self.broken != was_broken:
            self.damage = 0
            self.clock = 0
            self.warned = 0

        if self.broken:
            self.status.present = False
        self.status.warning = not self.broken and (self.clock > 0 or self.warned > 0)
        self.outputs["broken"] = self.broken
        self.outputs["broke"] = self.broken and not was_broken

    def _wait_to_respawn(self) -> None:
        self.clock += 1
        respawn = self.slots["respawn"]
        self.broken = respawn is None or self.clock < respawn

    def _take_wear(self) -> None:
        """Count this tick's blows, footsteps and pulse, and break if they are enough."""
        health = self.slots["health"]
        crumbles_after = self.slots["after"]
        self.damage += self.status.damage
        if crumbles_after is not None and (self.clock > 0 or self.status.touches):
            self.clock += 1
        if self.warned > 0 or self.inputs.get("break"):
            self.warned += 1
        smashed = health is not None and self.damage >= health
        crumbled = crumbles_after is not None and self.clock > crumbles_after
        self.broken = smashed or crumbled or self.warned > self.slots["warn"]

    def state(self) -> tuple[int, ...]:
        return int(self.broken), self.damage, self.clock, self.warned


class Teleport(Mechanism):
    """Keeps a portal or zipline off for its cooldown after each use."""

    state_names = ("cooldownLeft",)

    def prepare(self, context: MechanismContext) -> None:
        self.cooldown_left = 0

    def step(self) -> None:
        if self.outputs.pop("used", 0):
            self.cooldown_left = self.slots["cooldown"]
        elif self.cooldown_left > 0:
            self.cooldown_left -= 1
        self.status.on = self.status.powered and self.cooldown_left == 0

    def state(self) -> tuple[int, ...]:
        return (self.cooldown_left,)


class Sensor(Mechanism):
    """Runs a zone, plate or switch: turns on when fighters touch or press it."""

    state_names = ("on", "holdLeft")

    def prepare(self, context: MechanismContext) -> None:
        self.on = bool(self.slots["startsOn"])
        self.hold_left = 0
        if self.on:
            self.hold_left = self.slots["hold"]
        self.status.on = self.on
        self.outputs["on"] = self.on

    def step(self) -> None:
        was_on = self.on
        mode = self.slots["mode"]
        pressed = self.status.pressed
        fighter_count = len(self.status.touches)
        if mode == "toggle":
            self.on = self.on != pressed
        elif mode == "once":
            self.on = self.on or pressed
        elif mode == "button":
            self._hold(worked=pressed)
        else:
            self._hold(worked=fighter_count >= self.slots["needs"])

        self.status.on = self.on
        self.outputs["on"] = self.on
        self.outputs["began"] = self.on and not was_on
        self.outputs["ended"] = was_on and not self.on
        self.outputs["count"] = fighter_count

    def _hold(self, *, worked: bool) -> None:
        """Stay on while it is worked, and for its `hold` afterwards."""
        self.on = worked or self.hold_left > 0
        if worked:
            self.hold_left = self.slots["hold"]
        else:
            self.hold_left = max(self.hold_left - 1, 0)

    def state(self) -> tuple[int, ...]:
        return int(self.on), self.hold_left

    def summary(self) -> tuple[int, ...]:
        return *self.state(), int(self.outputs.get("count", 0))


class Supply(Mechanism):
    """Runs a spawner: offers an item, and another some time after a fighter takes it."""

    state_names = ("waitLeft", "item", "stream0", "stream1")

    def prepare(self, context: MechanismContext) -> None:
        self.stream = context.random_stream()
        self.wait_left = self.slots["first"]
        self.item = ""

    def step(self) -> None:
        taken = bool(self.item and self.status.touches)
        if taken:
            self.item = ""
            self.wait_left = self.slots["every"]
        elif not self.item and self.status.on:
            self.wait_left -= 1
            if self.wait_left <= 0:
                self.item = self.stream.choice(self.slots["items"])
        self.outputs["ready"] = bool(self.item)
        self.outputs["taken"] = taken

    def state(self) -> tuple[int, ...]:
        item = NO_INDEX
        if self.item:
            item = self.slots["items"].index(self.item)
        return self.wait_left, item, *stream_words(self.stream)

    def summary(self) -> tuple[int, ...]:
        # The state has only the item's index, which is the same for two maps that offer different weapons.
        return *self.state(), text_word(self.item)
