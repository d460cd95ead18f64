"""Makes the draft map: chooses its scale, and puts its blocks and spawns together."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import Graph, build_graph
from packs.base.findings import Finding, Refusal
from packs.base.fixed import clamp
from packs.base.hints import counted
from packs.engine.profile import Profile
from packs.gate.run import run_gate
from packs.importers.tiled.blocks import Block, format_length, make_blocks, make_spawns_block
from packs.importers.tiled.projecting import Projection
from packs.importers.tiled.roles import Role, sort_by_role
from packs.importers.tiled.source import Source
from packs.importers.tiled.spawns import Spawns, place_spawns
from packs.model.content import Content
from packs.runtime.points import Point

# Compiles blocks as a map.
MapBuilder = Callable[[list[Block]], Content]

_USUAL_TILE_MM = 1000
# A tile width that is worked out from the hero's height is kept in this range, and rounded to this step.
_MIN_TILE_MM = 100
_MAX_TILE_MM = 4000
_TILE_STEP_MM = 50
# If the usual width breaks one of these gate rules, the other widths are tried in order.
_RULES_AFFECTED_BY_SCALE = {"spawn-unreachable", "ground-unreachable", "pit-traps"}
_OTHER_TILE_WIDTHS_MM = (750, 500, 1500, 2000)
# Another width must keep this share of the reachable ground. Any map would pass if a fighter fitted almost nowhere.
_MIN_SHARE_OF_GROUND_KEPT = 0.75
_MAX_SPAWNS = 32


@dataclass(frozen=True, slots=True, kw_only=True)
class Choices:
    """What the author has chosen. Anything that is left out is guessed."""

    # The names of the layers that hold the ground, and of those that mark spawns.
    ground: Sequence[str] = ()
    spawns: Sequence[str] = ()
    # The width of a tile in millimetres.
    tile: int | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """A map's blocks, with sentences for the author about what was guessed and left out."""

    blocks: list[Block]
    # The width of a tile in millimetres.
    tile: int
    # The column and the row of each tile that fighters can get to the top of.
    reachable_tiles: set[tuple[int, int]]
    guessed: list[str]
    left_out: list[str]


def draft_map(source: Source, choices: Choices, profile: Profile, build: MapBuilder) -> Draft:
    """Return the draft of a Tiled map. Raises Refusal if it has no ground, or is too large.

    `build` compiles blocks as a map, so that spawns can be put where a fighter can stand.
    """
    drafter = _Drafter(source, choices, profile, build)
    if choices.tile:
        return drafter.draft_at_scale(choices.tile, reason=None)
    tile_mm = drafter.find_scale_from_hero()
    if tile_mm is not None:
        return drafter.draft_at_scale(tile_mm, reason="which makes the spawn's object as tall as a fighter")
    return drafter.draft_at_playable_scale()


class _Drafter:
    """Drafts one Tiled map, at any scale."""

    def __init__(self, source: Source, choices: Choices, profile: Profile, build: MapBuilder) -> None:
        self._source = source
        self._profile = profile
        self._build = build
        self._elements = sort_by_role(source, ground=choices.ground, spawns=choices.spawns)
        self._ground = self._elements.by_role[Role.GROUND] + self._elements.by_role[Role.LEDGE]
        if not self._ground:
            raise _no_ground_error(source)

    def find_scale_from_hero(self) -> int | None:
        """Return the tile width that makes the first spawn marker as tall as a fighter, if its height says so."""
        markers = self._elements.by_role[Role.SPAWN]
        if not markers:
            return None
        ys = [y for _, y in markers[0].outline.points]
        height_in_tiles = (max(ys) - min(ys)) / self._source.tile_size[0]
        # A marker of one tile or less says nothing about how tall the hero is.
        if height_in_tiles <= 1:
            return None
        exact_mm = self._profile.section("fighter")["height"] / height_in_tiles
        rounded_mm = round(exact_mm / _TILE_STEP_MM) * _TILE_STEP_MM
        return clamp(rounded_mm, _MIN_TILE_MM, _MAX_TILE_MM)

    def draft_at_playable_scale(self) -> Draft:
        """Return the draft at the usual scale, or at another scale if only that one passes the gate.

        When nothing tells the hero's size, a jump that is too long or a gap that is too low may be the scale's fault.
        """
        usual = self.draft_at_scale(_USUAL_TILE_MM, reason="as is usual")
        findings = run_gate(self._build(usual.blocks)).findings
        if not any(finding.rule in _RULES_AFFECTED_BY_SCALE for finding in findings):
            return usual
        reason = f"since the map passes the gate so, and not with {format_length(usual.tile)}"
        min_tiles_kept = _MIN_SHARE_OF_GROUND_KEPT * len(usual.reachable_tiles)
        for tile_mm in _OTHER_TILE_WIDTHS_MM:
            with suppress(Refusal):
                other = self.draft_at_scale(tile_mm, reason)
                tiles_kept = len(other.reachable_tiles & usual.reachable_tiles)
                if tiles_kept >= min_tiles_kept and run_gate(self._build(other.blocks)).passed:
                    return other
        return usual

    def draft_at_scale(self, tile_mm: int, reason: str | None) -> Draft:
        """Return the draft in which a tile is this wide. `reason` says why, if the width is a guess."""
        projection = Projection.centred_under(self._ground, self._source.tile_size, tile_mm)
        blocks = make_blocks(self._elements.by_role, projection, self._source.background)
        # The spawns need one more block.
        if len(blocks) >= self._profile.limit("blocksPerDocument"):
            found = f"The map makes {len(blocks):,} blocks"
            hint = "Cut it down in Tiled to one arena."
            raise Refusal(Finding(rule="tiled-too-large", found=found, hint=hint))
        markers = self._find_spawn_markers(projection)
        spawns = self._place_spawns(blocks, markers[:_MAX_SPAWNS])

        guessed = list(self._elements.guessed)
        if reason:
            guessed.append(f"A tile is {format_length(tile_mm)} wide, {reason}. If not, set --scale.")
        if len(spawns.points) > spawns.marked_count:
            guessed.append(
                f"The map marks {spawns.marked_count} of the {len(spawns.points)} spawns, "
                "and the importer placed the rest. Move them, or name their layer with --spawns."
            )
        left_out = list(self._elements.left_out)
        unused_markers = len(markers) - spawns.marked_count
        if unused_markers > 0:
            left_out.append(
                f"{counted(unused_markers, 'spawn')}: on the same spot as another, "
                f"or after the first {_MAX_SPAWNS}."
            )
        return Draft(
            blocks=[*blocks, make_spawns_block(spawns.points)],
            tile=tile_mm,
            reachable_tiles=_find_reachable_tiles(spawns, tile_mm),
            guessed=guessed,
            left_out=left_out,
        )

    def _find_spawn_markers(self, projection: Projection) -> list[Point]:
        """Return the middle of the bottom edge of each element that marks a spawn."""
        markers = []
        for element in self._elements.by_role[Role.SPAWN]:
            box = projection.bounding_box(element)
            markers.append((box.middle[0], box.y0))
        return markers

    def _place_spawns(self, blocks: list[Block], markers: Sequence[Point]) -> Spawns:
        def graph_with(spawn_points: Sequence[Point]) -> Graph:
            content = self._build([*blocks, make_spawns_block(spawn_points)])
            return build_graph(MapModel(content))

        return place_spawns(markers, graph_with)


def _no_ground_error(source: Source) -> Refusal:
    layer_names = ", ".join(layer.name for layer in source.layers if layer.elements)
    hint = "Name the layer that holds the ground with --ground, or draw some in Tiled."
    return Refusal(
        Finding(rule="tiled-no-ground", found="No ground was found", allowed=layer_names or None, hint=hint)
    )


def _find_reachable_tiles(spawns: Spawns, tile_mm: int) -> set[tuple[int, int]]:
    """Return the column and the row of each tile that fighters can get to the top of."""
    tiles = set()
    for surface in spawns.reachable_ground:
        left, right = surface.underfoot
        row = surface.y // tile_mm
        for column in range(left // tile_mm, math.ceil(right / tile_mm)):
            tiles.add((column, row))
    return tiles
