"""A part in a running match."""

from collections.abc import Mapping
from typing import Any

from packs.engine.behaviours import BEHAVIOURS
from packs.playtest.scenarios import Reading
from packs.runtime.maps.definition import Layout
from packs.runtime.maps.geometry import REST, Box, Pose, posed
from packs.runtime.maps.mechanisms import interactions, movers, timers
from packs.runtime.maps.mechanisms.base import Mechanism, MechanismContext, Status
from packs.runtime.maps.shapes import Shape
from packs.runtime.maps.static_block import StaticBlock

# In the order in which they step: when, then where, then what.
_MECHANISMS: Mapping[str, type[Mechanism]] = {
    "power": timers.Power,
    "cycle": timers.Cycle,
    "schedule": timers.Schedule,
    "occasion": timers.Occasion,
    "direction": movers.Direction,
    "path": movers.Path,
    "spin": movers.Spin,
    "swing": movers.Swing,
    "tilt": movers.Tilt,
    "slide": movers.Slide,
    "rise": movers.Rise,
    "drop": movers.Drop,
    "body": interactions.Vanish,
    "break": interactions.Break,
    "hazard": Mechanism,
    "launch": Mechanism,
    "teleport": interactions.Teleport,
    "sensor": interactions.Sensor,
    "supply": interactions.Supply,
}


class RunningBlock:
    def __init__(self, fixture: StaticBlock, layout: Layout, *, seed: int = 0, hazards: bool = True) -> None:
        self.id = fixture.id
        self.fixture = fixture
        self.harmful = hazards and "hazard" in fixture.slots
        self.removed = not hazards and fixture.only_a_hazard
        self.status = Status()
        self.live = {name: dict(slots) for name, slots in fixture.slots.items()}
        mount = MechanismContext(layout, fixture, self.status, seed)
        self.mechanisms = {
            name: kind(mount, self.live[name])
            for name, kind in _MECHANISMS.items()
            if name in self.live and (name != "body" or fixture.vanishes)
        }
        self._posed = REST, fixture.form
        self.start()

    def start(self) -> None:
        for mechanism in self.mechanisms.values():
            mechanism.start()

    def step(self) -> None:
        status = self.status
        status.present = True
        for mechanism in self.mechanisms.values():
            mechanism.step()
        status.touches.clear()
        status.pressed, status.damage = False, 0

    def state(self) -> list[int]:
        status = self.status
        state = [*status.pose, status.on + 2 * status.warning + 4 * self.present]
        for mechanism in self.mechanisms.values():
            state += mechanism.state()
        return state

    @property
    def pose(self) -> Pose:
        return self.status.pose

    @property
    def on(self) -> bool:
        return self.status.on

    @property
    def warning(self) -> bool:
        return self.status.warning

    @property
    def present(self) -> bool:
        return self.status.present and not self.removed

    @property
    def form(self) -> Shape:
        if self._posed[0] != self.status.pose:
            self._posed = self.status.pose, self.fixture.at(self.status.pose)
        return self._posed[1]

    def overlaps(self, box: Box) -> bool:
        """As `form.overlaps`, but it seldom has to pose the form, which is slow."""
        dx, dy, angle, rise = self.status.pose
        if not angle and not rise:
            return self.fixture.form.overlaps(Box(box.x0 - dx, box.y0 - dy, box.x1 - dx, box.y1 - dy))
        if angle:
            (middle,) = posed((self.fixture.form.bounds.middle,), self.status.pose, self.fixture.pivot)
            if not box.grown(self.fixture.form.radius).contains(*middle):
                return False
        elif box.y0 >= self.fixture.form.bounds.y1 + rise:
            return False
        return self.form.overlaps(box)

    @property
    def belt(self) -> int:
        """How fast its surface runs to the right while it is on."""
        return self.live["body"]["belt"] * self.status.direction if "body" in self.live else 0

    def slots(self, behaviour: str) -> Mapping[str, Any]:
        """With each formula worth what it is on this tick."""
        return self.live[behaviour]

    def signal(self, behaviour: str, name: str) -> int:
        return int(self.mechanisms[behaviour].outputs.get(name, 0))

    def touch(self, x: int) -> None:
        if self.mechanisms:
            self.status.touches.append(x)

    def pulse(self, behaviour: str, name: str) -> None:
        self.mechanisms[behaviour].outputs[name] = 1

    def readings(self) -> dict[str, Reading]:
        """What a script can `get`: the part's numbers, then where it is, then its ports."""
        found = {**self._numbers(), "on": Reading(self.on), "present": Reading(self.present)}
        if self.fixture.form:
            bounds = self.form.bounds
            lengths = {"x": bounds.middle[0], "y": bounds.middle[1], "top": bounds.y1}
            lengths |= {"dx": self.pose.dx, "dy": self.pose.dy}
            found |= {name: Reading(value, "length") for name, value in lengths.items()}
            found["angle"] = Reading(self.pose.angle, "angle")
        if isinstance(supply := self.mechanisms.get("supply"), interactions.Supply):
            found["item"] = Reading(supply.item)
        for name, jack in self.fixture.jacks.items():
            if jack.direction == "out":
                value = self.signal(jack.behaviour, jack.name)
                found[name] = Reading(value if jack.signal == "number" else bool(value))
            elif jack.behaviour == "direction":
                found[name] = Reading(self.status.direction < 0)
            elif jack.signal == "level":
                found[name] = Reading(self.status.powered)
        return found

    def _numbers(self) -> dict[str, Reading]:
        return {
            param: Reading(value, BEHAVIOURS[bound.name].slots[slot].unit)
            for bound in self.fixture.part.behaviours
            if bound.name in self.live
            for slot, param in bound.params.items()
            if type(value := self.live[bound.name][slot]) is int
        }
