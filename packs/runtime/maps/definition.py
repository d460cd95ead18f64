"""What is known of a map before it runs: its frame, its spawns, and the shape and settings of each block."""

from dataclasses import dataclass
from functools import cached_property

from packs.base.findings import Finding, Refusal, pointer
from packs.engine.behaviours.maps import BEHAVIOURS
from packs.model.content import BoundBlock, Content
from packs.runtime.fighters.fighter import FighterSpec
from packs.runtime.maps.geometry import Box
from packs.runtime.maps.shapes import Shape, shape_of
from packs.runtime.maps.static_block import StaticBlock
from packs.runtime.values import Env, resolve

# How many fighters a match has, where no bots say otherwise.
FIGHTERS = 4
# What formulas read as a match opens.
OPENING_INPUTS = {"time": 0, "alive": FIGHTERS, "score": 0, "phase": 0}
_MAP_BEHAVIOURS = frozenset(behaviour.name for behaviour in BEHAVIOURS)


@dataclass(frozen=True, slots=True, kw_only=True)
class Spawn:
    """A place where a fighter enters the match."""

    # The id of its block.
    block: str
    # Its block, and its place in that block's list: "spawns[2]".
    name: str
    # The JSON Pointer to it in the document.
    path: str
    x: int
    y: int


class MapDefinition:
    """The blocks of a map that affect play, with each formula worth what it is as the match opens.

    Raises Refusal if the content has no frame.
    """

    def __init__(self, content: Content, *, formulas: bool = True) -> None:
        self.content = content
        # With False, every formula is worth its `else`.
        self.formulas = formulas
        self.fighter = FighterSpec.of(content.profile)
        self.blocks = _static_blocks(content, Env(inputs=OPENING_INPUTS, formulas=formulas))
        self.frame = self._read_frame()
        self.spawns = self._read_spawns()

    def having(self, behaviour: str) -> list[StaticBlock]:
        """Return the blocks that have a behaviour, in the document's order."""
        return [block for block in self.blocks if behaviour in block.slots]

    @cached_property
    def fixed_solids(self) -> list[StaticBlock]:
        """The blocks that stop a fighter from every side, and never move or go away."""
        return [block for block in self.blocks if block.is_solid and not block.changes]

    def _read_frame(self) -> Box:
        frames = self.having("frame")
        if not frames:
            found = f"{self.content.item} has no frame"
            raise Refusal(Finding(rule="not-a-map", found=found, hint="Give a map with a frame block."))
        slots = frames[0].slots["frame"]
        return Box(slots["x0"], slots["y0"], slots["x1"], slots["y1"])

    def _read_spawns(self) -> tuple[Spawn, ...]:
        spawns = []
        for block in self.having("spawn"):
            points_path = block.bound.path + block.behaviour("spawn").pointer("points")
            for index, (x, y) in enumerate(block.slots["spawn"]["points"]):
                path = points_path + pointer(index)
                spawns.append(Spawn(block=block.id, name=f"{block.id}[{index}]", path=path, x=x, y=y))
        return tuple(spawns)


def _static_blocks(content: Content, env: Env) -> tuple[StaticBlock, ...]:
    """Return the blocks that have a map behaviour, with their slots resolved."""
    blocks = []
    for bound in content.blocks:
        block = _static_block(bound, env)
        if block.slots:
            blocks.append(block)
    return tuple(blocks)


def _static_block(bound: BoundBlock, env: Env) -> StaticBlock:
    slots = {}
    for behaviour in bound.behaviours:
        if behaviour.name in _MAP_BEHAVIOURS:
            slots[behaviour.name] = resolve(behaviour.slots, env)
    if "shape" not in slots:
        return StaticBlock(bound=bound, slots=slots, shape=Shape())
    return StaticBlock(bound=bound, slots=slots, shape=shape_of(slots["shape"]))
