"""The blocks of the draft."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import navigate
from packs.base.findings import Finding, Refusal
from packs.base.hints import counted
from packs.base.units import format_quantity
from packs.engine.profile import Profile
from packs.gate.run import run_gate
from packs.importers.tiled.merging import Pieces, merged, stacked
from packs.importers.tiled.projecting import Projection
from packs.importers.tiled.roles import Casting, Role, cast
from packs.importers.tiled.source import Source
from packs.importers.tiled.spawns import placed
from packs.model.content import Content
from packs.preview.colours import is_light, lighten
from packs.runtime.maps.geometry import Box, bounds_of
from packs.runtime.points import Point

Block = dict[str, Any]
Build = Callable[[list[Block]], Content]

_USUAL_TILE, _SMALLEST_TILE, _LARGEST_TILE, _TILE_STEP = 1000, 100, 4000, 50
_OTHER_TILES, _GROUND_KEPT = (750, 500, 1500, 2000), 0.75
_MATTERS_OF_SCALE = {"spawn-unreachable", "ground-unreachable", "pit-traps"}
# Room around what was drawn, and above it for a jump.
_MARGIN, _HEADROOM = 1000, 4000
_FARTHEST = 1_000_000
_MAX_CORNERS, _MAX_SPAWNS = 128, 32
_ZONES = {
    Role.SPIKES: ("map.spikes", {}),
    Role.LAVA: ("map.liquid", {"kind": "lava"}),
    Role.WATER: ("map.liquid", {"kind": "water"}),
    Role.KILL: ("map.hazard", {"kind": "kill"}),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Choices:
    """What the author says. All that is left out is guessed. `tile` is a tile's width in millimetres."""

    ground: Sequence[str] = ()
    spawns: Sequence[str] = ()
    tile: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    blocks: list[Block]
    tile: int
    # The column and row of each tile that fighters can get to the top of.
    tiles_in_reach: set[tuple[int, int]]
    guessed: list[str]
    left_out: list[str]


def draft(source: Source, choices: Choices, profile: Profile, build: Build) -> Draft:
    """`build` compiles blocks as a map, so that spawns can be put where a fighter can stand."""
    casting = cast(source, ground=choices.ground, spawns=choices.spawns)
    if not (casting.things[Role.GROUND] or casting.things[Role.LEDGE]):
        layers = ", ".join(layer.name for layer in source.layers if layer.things) or None
        hint = "Name the layer that holds the ground with --ground, or draw some in Tiled."
        raise Refusal(Finding(rule="tiled-no-ground", found="No ground was found", allowed=layers, hint=hint))
    at_scale = partial(_draft_at, source, casting, profile, build)
    if choices.tile:
        return at_scale(choices.tile, None)
    if tile := _heros_tile(source, casting, profile):
        return at_scale(tile, "which makes the spawn's object as tall as a fighter")
    return _playable(at_scale(_USUAL_TILE, "as is usual"), at_scale, build)


def _draft_at(
    source: Source, casting: Casting, profile: Profile, build: Build, tile: int, reason: str | None
) -> Draft:
    ground = casting.things[Role.GROUND] + casting.things[Role.LEDGE]
    projection = Projection.centred_under(ground, source.tile_size, tile)
    boxes = {role: list(map(projection.box, things)) for role, things in casting.things.items()}
    blocks = [_frame([*boxes[Role.GROUND], *boxes[Role.LEDGE], *boxes[Role.LADDER]]), *_look(source)]
    for role in Role:
        found = _blocks(role, projection.pieces(casting.things[role]), boxes[role], tile)
        blocks += ({"id": f"{role.value}-{n}", "type": type, "p": p} for n, (type, p) in enumerate(found, 1))
    if len(blocks) >= profile.limit("blocksPerDocument"):
        raise _too_large(f"The map makes {len(blocks):,} blocks", "Cut it down in Tiled to one arena.")
    markers = [(box.middle[0], box.y0) for box in boxes[Role.SPAWN]]
    spawns = placed(markers[:_MAX_SPAWNS], lambda at: navigate(MapModel(build([*blocks, _spawns(at)]))))
    guessed, left_out = list(casting.guessed), list(casting.left_out)
    if reason:
        guessed.append(f"A tile is {_length(tile)} wide, {reason}. If not, set --scale.")
    if len(spawns.points) > spawns.marked:
        guessed.append(
            f"The map marks {spawns.marked} of the {len(spawns.points)} spawns, and the importer placed the rest. "
            "Move them, or name their layer with --spawns."
        )
    if spare := len(markers) - spawns.marked:
        left_out.append(
            f"{counted(spare, 'spawn')}: on the same spot as another, or after the first {_MAX_SPAWNS}."
        )
    return Draft(
        blocks=[*blocks, _spawns(spawns.points)],
        tile=tile,
        tiles_in_reach={
            (column, each.y // tile)
            for each in spawns.ground
            for column in range(each.underfoot[0] // tile, -(-each.underfoot[1] // tile))
        },
        guessed=guessed,
        left_out=left_out,
    )


def _heros_tile(source: Source, casting: Casting, profile: Profile) -> int | None:
    for marker in casting.things[Role.SPAWN][:1]:
        ys = [y for _, y in marker.whole.points]
        # A marker of one tile or less says nothing of how tall the hero is.
        if (tall := (max(ys) - min(ys)) / source.tile_size[0]) > 1:
            fitting: int = round(profile.section("fighter")["height"] / tall / _TILE_STEP) * _TILE_STEP
            return min(_LARGEST_TILE, max(_SMALLEST_TILE, fitting))
    return None


def _playable(usual: Draft, at_scale: Callable[[int, str], Draft], build: Build) -> Draft:
    """When nothing tells the hero's size, jumps that are too long or gaps that are too low may be the scale's fault."""
    if not {finding.rule for finding in run_gate(build(usual.blocks)).findings} & _MATTERS_OF_SCALE:
        return usual
    for tile in _OTHER_TILES:
        with suppress(Refusal):
            other = at_scale(tile, f"since the map passes the gate so, and not with {_length(usual.tile)}")
            # Shrunk until a fighter fits almost nowhere, any map would pass.
            kept = other.tiles_in_reach & usual.tiles_in_reach
            if len(kept) >= _GROUND_KEPT * len(usual.tiles_in_reach) and run_gate(build(other.blocks)).passed:
                return other
    return usual


def _frame(boxes: Sequence[Box]) -> Block:
    drawn = bounds_of(box.outline for box in boxes).grown(_MARGIN)
    frame = drawn._replace(y1=drawn.y1 - _MARGIN + _HEADROOM)
    if max(map(abs, frame)) > _FARTHEST:
        found = f"The map would be {_length(frame.x1 - frame.x0)} by {_length(frame.y1 - frame.y0)}"
        raise _too_large(found, "Give a smaller --scale, or cut the map down in Tiled.")
    return {"id": "frame", "type": "map.frame", "p": _edges(frame)}


def _look(source: Source) -> Iterator[Block]:
    if sky := source.background:
        look = {"theme": "meadow"} if is_light(sky) else {"theme": "night", "horizon": lighten(sky, 0.08)}
        yield {"id": "look", "type": "map.look", "p": {**look, "sky": sky}}


def _blocks(role: Role, pieces: Pieces, boxes: list[Box], tile: int) -> Iterator[tuple[str, Block]]:
    if role in (Role.GROUND, Role.LEDGE):
        one_way = {"oneWay": True} if role is Role.LEDGE else {}
        yield from ((type, p | one_way) for type, p in _solids(pieces))
    elif role is Role.LADDER:
        for box in stacked(box for box in boxes if box.y0 < box.y1):
            ends = {"x": _length(box.middle[0]), "y0": _length(box.y0), "y1": _length(box.y1)}
            yield "map.traverse", {"kind": "ladder", **ends}
    elif role in _ZONES:
        type, p = _ZONES[role]
        for box in merged([box for box in boxes if box.x0 < box.x1 and box.y0 < box.y1]):
            # Spikes are drawn in the lower half of their tile.
            short = role is Role.SPIKES and box.y1 - box.y0 == tile
            yield type, p | _edges(box._replace(y1=box.middle[1]) if short else box)


def _solids(pieces: Pieces) -> Iterator[tuple[str, Block]]:
    yield from (("map.solid", _edges(box)) for box in merged(pieces.boxes))
    for box, rising in dict.fromkeys(pieces.ramps):
        yield "map.solid", {**_edges(box), "slope": "rising" if rising else "falling"}
    for points in dict.fromkeys(pieces.polygons):
        kept = points[:: -(-len(points) // _MAX_CORNERS)]
        yield "map.terrain", {"kind": "polygon", "points": _points(kept)}
    for points in dict.fromkeys(pieces.lines):
        for start in range(0, len(points) - 1, _MAX_CORNERS - 1):
            yield "map.terrain", {"kind": "line", "points": _points(points[start : start + _MAX_CORNERS])}


def _spawns(points: Sequence[Point]) -> Block:
    return {"id": "spawns", "type": "map.spawns", "p": {"points": _points(points)}}


def _edges(box: Box) -> Block:
    return {edge: _length(value) for edge, value in box._asdict().items()}


def _points(points: Sequence[Point]) -> list[list[str]]:
    return [[_length(x), _length(y)] for x, y in points]


def _length(millimetres: int) -> str:
    return format_quantity(millimetres, "length")


def _too_large(found: str, hint: str) -> Refusal:
    return Refusal(Finding(rule="tiled-too-large", found=found, hint=hint))
