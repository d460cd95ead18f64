"""A block in a running match."""

from collections.abc import Mapping

from packs.runtime.maps.definition import MapDefinition
from packs.runtime.maps.geometry import REST, Box, Pose, posed
from packs.runtime.maps.mechanisms import interactions, movers, timers
from packs.runtime.maps.mechanisms.base import Mechanism, MechanismContext, Status
from packs.runtime.maps.shapes import Shape
from packs.runtime.maps.static_block import StaticBlock

# The mechanism of each behaviour, in the order in which they step: when, then where, then what.
_MECHANISMS: Mapping[str, type[Mechanism]] = {
    "power": timers.Power,
    "cycle": timers.Cycle,
    "schedule": timers.Schedule,
    "occasion": timers.Occasion,
    "ending": timers.Ending,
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
    """One block's state in a match, and the mechanisms that change it."""

    def __init__(
        self, static: StaticBlock, definition: MapDefinition, *, seed: int = 0, hazards: bool = True
    ) -> None:
        self.id = static.id
        self.static = static
        self.harmful = hazards and "hazard" in static.slots
        # With hazards off, a block that is only a hazard is never present.
        self.removed = not hazards and static.only_a_hazard
        self.status = Status()
        # By behaviour, then by slot. The world keeps each formula at what it is worth on this tick.
        self.slots = {name: dict(slots) for name, slots in static.slots.items()}
        self.mechanisms = self._create_mechanisms(MechanismContext(definition, static, self.status, seed))
        # Where it was before its last step. A fighter who rides it moves by the difference.
        self.previous_pose = REST
        self._shape = static.shape
        self._pose_of_shape = REST
        self.start()

    def _create_mechanisms(self, context: MechanismContext) -> dict[str, Mechanism]:
        mechanisms = {}
        for name, mechanism_class in _MECHANISMS.items():
            if name == "body" and not self.static.vanishes:
                continue
            if name in self.slots:
                mechanisms[name] = mechanism_class(context, self.slots[name])
        return mechanisms

    def start(self) -> None:
        """Put every mechanism in the state of tick 0."""
        for mechanism in self.mechanisms.values():
            mechanism.start()
        self.previous_pose = self.status.pose

    def step(self) -> None:
        """Run every mechanism for one tick, then forget what fighters did to the block in the last one."""
        status = self.status
        self.previous_pose = status.pose
        status.present = True
        for mechanism in self.mechanisms.values():
            mechanism.step()
        status.touches.clear()
        status.pressed = False
        status.damage = 0

    def summary(self) -> list[int]:
        """Return the block's part of `World.summary`."""
        status = self.status
        flags = status.on | (status.warning << 1) | (self.present << 2)
        state = [*status.pose, flags]
        for mechanism in self.mechanisms.values():
            state.extend(mechanism.summary())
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
    def shape(self) -> Shape:
        """Its shape where it is on this tick."""
        if self._pose_of_shape != self.status.pose:
            self._pose_of_shape = self.status.pose
            self._shape = self.static.shape_at(self.status.pose)
        return self._shape

    def overlaps(self, box: Box) -> bool:
        """Return whether it overlaps a box on this tick. This seldom has to pose the shape, which is slow."""
        pose = self.status.pose
        if pose == REST:
            return self.static.shape.overlaps(box)
        if not pose.angle and not pose.rise:
            return self.static.shape.overlaps(box.moved(-pose.dx, -pose.dy))
        return self.may_overlap(*box) and self.shape.overlaps(box)

    def may_overlap(self, x0: int, y0: int, x1: int, y1: int) -> bool:
        """Return False if it is clearly apart from a box on this tick. This does not pose the shape."""
        pose = self.status.pose
        written = self.static.shape
        if pose.angle:
            ((x, y),) = posed((written.bounds.middle,), pose, self.static.pivot)
            gap_x = max(x0 - x, x - x1, 0)
            gap_y = max(y0 - y, y - y1, 0)
            return gap_x * gap_x + gap_y * gap_y <= written.radius * written.radius
        bounds = written.bounds
        if bounds.x0 + pose.dx >= x1 or bounds.x1 + pose.dx <= x0:
            return False
        return bounds.y0 + pose.dy < y1 and bounds.y1 + pose.dy + pose.rise > y0

    @property
    def belt(self) -> int:
        """How fast its surface runs to the right while it is on."""
        if "body" not in self.slots:
            return 0
        speed: int = self.slots["body"]["belt"]
        return speed * self.status.direction

    def signal(self, behaviour: str, name: str) -> int:
        """Return the value of one of a behaviour's outputs on this tick."""
        return int(self.mechanisms[behaviour].outputs.get(name, 0))

    def touch(self, x: int) -> None:
        """Record that a fighter at `x` touches the block. Its mechanisms feel that on the next tick."""
        if self.mechanisms:
            self.status.touches.append(x)

    def pulse(self, behaviour: str, name: str) -> None:
        """Raise one of a behaviour's outputs for this tick, such as a hazard's `hit`."""
        self.mechanisms[behaviour].outputs[name] = 1
