"""Makes the draft map: chooses its scale, and puts its blocks and spawns together."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from packs.analysis.map_model import MapModel
from packs.analysis.navigation.graph import Graph, build_graph
from packs.base.findings import Finding, Refusal
from packs.base.fixed import clamp
from packs.base.hints import counted
from packs.base.jsonc.source import steps_of
from packs.engine.profile import Profile
from packs.gate.run import run_gate
from packs.importers.tiled import account
from packs.importers.tiled.art.making import ArtMaker, find_top_of_art
from packs.importers.tiled.assets import AssetFile, AssetFiles
from packs.importers.tiled.blocks import (
    CLEAR,
    Block,
    Ids,
    MadeBlock,
    format_length,
    frame_around,
    make_frame_block,
    make_look_block,
    make_role_blocks,
    make_spawns_block,
)
from packs.importers.tiled.objects.making import (
    ObjectBlocks,
    describe_object,
    find_block_objects,
    list_block_types,
    make_object_blocks,
)
from packs.importers.tiled.objects.placing import base_of
from packs.importers.tiled.projecting import Projection
from packs.importers.tiled.roles import Role, Roles, guess_roles
from packs.importers.tiled.source import Element, OutlineKind, Source
from packs.importers.tiled.spawns import Spawns, place_spawns
from packs.model.content import Content
from packs.runtime.maps.geometry import Box
from packs.runtime.points import Point

# Compiles blocks as a map that has these assets.
MapBuilder = Callable[[list[Block], Mapping[str, AssetFile]], Content]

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
    art: bool = False
    # The column and the row that go to (0, 0). An update keeps those of the first import.
    origin: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Draft:
    """A map's blocks and assets, with sentences for the author about what was guessed and left out."""

    made_blocks: list[MadeBlock]
    assets: Mapping[str, AssetFile]
    projection: Projection
    # The column and the row of each tile that fighters can get to the top of.
    reachable_tiles: set[tuple[int, int]]
    guessed: list[str]
    left_out: list[str]

    @property
    def blocks(self) -> list[Block]:
        return [block.to_json() for block in self.made_blocks]


def draft_map(source: Source, choices: Choices, profile: Profile, build: MapBuilder) -> Draft:
    """Return the draft of a Tiled map. Raises Refusal if it has no ground, is too large, or has a bad object.

    `build` compiles blocks as a map, so that spawns can be put where a fighter can stand.
    """
    if choices.art:
        _check_profile_has_tile_art(profile)
    drafter = _Drafter(source, choices, profile, build)
    if choices.tile:
        return drafter.draft_at_scale(choices.tile, reason=None, with_art=choices.art)
    tile_mm, reason = drafter.guess_scale()
    return drafter.draft_at_scale(tile_mm, reason, with_art=choices.art)


class _Drafter:
    """Drafts one Tiled map, at any scale."""

    def __init__(self, source: Source, choices: Choices, profile: Profile, build: MapBuilder) -> None:
        self._source = source
        self._choices = choices
        self._profile = profile
        self._build = build
        self._specs = find_block_objects(source, profile)
        self._roles = self._guess_roles()
        self._ground = self._roles.having(Role.GROUND, Role.LEDGE) + self._objects_having("body")
        if not self._ground:
            raise _no_ground_error(source)

    def _objects_having(self, behaviour: str) -> list[Element]:
        """Return the objects whose block has this behaviour."""
        return [element for element, spec in self._specs.items() if behaviour in spec.behaviour_names]

    def _guess_roles(self) -> Roles:
        """Guess the roles of everything but the objects that are blocks, and the lines that those follow."""
        # Which objects are referred to does not depend on the scale.
        any_projection = Projection(self._source.tile_size, _USUAL_TILE_MM, 0, 0)
        assets = AssetFiles(self._source.check_path)
        linked = make_object_blocks(self._source, self._specs, any_projection, Ids(), assets).linked
        taken = set(self._specs) | {element for element in linked if element.outline.kind is OutlineKind.LINE}
        return guess_roles(
            self._source, ground=self._choices.ground, spawns=self._choices.spawns, taken=taken
        )

    def guess_scale(self) -> tuple[int, str]:
        """Return a width for a tile, and the reason for it.

        When nothing tells the hero's size, a jump that is too long or a gap that is too low may be the scale's fault.
        So another scale than the usual one is taken if only that one passes the gate.
        """
        from_hero = self._find_scale_from_hero()
        if from_hero is not None:
            return from_hero, "which makes the spawn's object as tall as a fighter"
        usual = self.draft_at_scale(_USUAL_TILE_MM)
        findings = run_gate(self._build(usual.blocks, usual.assets)).findings
        if not any(finding.rule in _RULES_AFFECTED_BY_SCALE for finding in findings):
            return _USUAL_TILE_MM, "as is usual"
        min_tiles_kept = _MIN_SHARE_OF_GROUND_KEPT * len(usual.reachable_tiles)
        for tile_mm in _OTHER_TILE_WIDTHS_MM:
            with suppress(Refusal):
                other = self.draft_at_scale(tile_mm)
                tiles_kept = len(other.reachable_tiles & usual.reachable_tiles)
                if tiles_kept >= min_tiles_kept and run_gate(self._build(other.blocks, other.assets)).passed:
                    usual_width = format_length(_USUAL_TILE_MM)
                    return tile_mm, f"since the map passes the gate so, and not with {usual_width}"
        return _USUAL_TILE_MM, "as is usual"

    def _find_scale_from_hero(self) -> int | None:
        """Return the tile width that makes the first spawn marker as tall as a fighter, if its height says so."""
        markers = self._roles.having(Role.SPAWN)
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

    def draft_at_scale(self, tile_mm: int, reason: str | None = None, *, with_art: bool = False) -> Draft:
        """Return the draft in which a tile is this wide. `reason` says why, if the width is a guess."""
        source = self._source
        projection = Projection.centred_under(self._ground, source.tile_size, tile_mm)
        if self._choices.origin:
            projection = Projection(source.tile_size, tile_mm, *self._choices.origin)
        ids = Ids()
        assets = AssetFiles(source.check_path)
        objects = make_object_blocks(source, self._specs, projection, ids, assets)
        frame = self._find_frame(projection, with_art=with_art)
        blocks = self._make_frame_and_look(frame, ids, with_art=with_art)
        role_blocks = make_role_blocks(self._roles, projection, ids)
        spawns_id = ids.take("spawns")
        part_ids = {element: objects.by_element[element].id for element in self._objects_having("shape")}
        art = ArtMaker(source, projection, frame, ids, assets, part_ids)
        if with_art:
            art.make(markers=set(self._roles.having(Role.SPAWN)))
            role_blocks = art.hide_what_art_shows(role_blocks)
            for element in art.drawn & objects.by_element.keys():
                if "colour" in self._specs[element].params:
                    objects.by_element[element].params.setdefault("colour", CLEAR)
        blocks += [*role_blocks, *objects.by_element.values()]
        self._check_block_count(len(blocks) + len(art.blocks) + 1)

        markers = self._find_spawn_markers(projection)

        def graph_with(spawn_points: Sequence[Point]) -> Graph:
            all_blocks = [*blocks, make_spawns_block(spawns_id, spawn_points)]
            return build_graph(MapModel(self._build_blocks(all_blocks, assets, objects)))

        spawns = place_spawns(markers[:_MAX_SPAWNS], graph_with)
        blocks.append(make_spawns_block(spawns_id, spawns.points, is_guess=not markers))
        blocks += art.blocks
        if art.blocks:
            self._build_blocks(blocks, assets, objects)

        guessed, left_out = self._describe(objects, art, has_art=with_art)
        if reason:
            guessed.append(f"A tile is {format_length(tile_mm)} wide, {reason}. If not, set --scale.")
        _describe_spawns(spawns, len(markers), guessed, left_out)
        return Draft(
            made_blocks=blocks,
            assets=assets.by_name,
            projection=projection,
            reachable_tiles=_find_reachable_tiles(spawns, tile_mm),
            guessed=guessed,
            left_out=left_out,
        )

    def _find_frame(self, projection: Projection, *, with_art: bool) -> Box:
        """Return the box of the object that is the frame, or else a box around all that fighters can stand on."""
        frames = self._objects_having("frame")
        if frames:
            return projection.bounding_box(frames[0])
        framed = self._ground + self._roles.having(Role.LADDER) + self._objects_having("shape")
        frame = frame_around([projection.bounding_box(element) for element in framed])
        if with_art:
            # The camera stays in the frame. Only its top may move, because the other edges are where fighters die.
            return frame._replace(y1=max(frame.y1, find_top_of_art(self._source, projection)))
        return frame

    def _make_frame_and_look(self, frame: Box, ids: Ids, *, with_art: bool) -> list[MadeBlock]:
        """Return the blocks for the frame and the sky, except any that an object gives."""
        types = {spec.type for spec in self._specs.values()}
        blocks = []
        if "map.frame" not in types:
            blocks.append(make_frame_block(ids.take("frame"), frame))
        if self._source.background and "map.look" not in types:
            blocks.append(make_look_block(ids.take("look"), self._source.background, is_plain=with_art))
        return blocks

    def _check_block_count(self, count: int) -> None:
        if count > self._profile.limit("blocksPerDocument"):
            found = f"The map makes {count:,} blocks"
            hint = "Cut it down in Tiled to one arena."
            raise Refusal(Finding(rule="tiled-too-large", found=found, hint=hint))

    def _build_blocks(
        self, blocks: Sequence[MadeBlock], assets: AssetFiles, objects: ObjectBlocks
    ) -> Content:
        """Compile the blocks. A mistake is told in terms of the Tiled map."""
        try:
            return self._build([block.to_json() for block in blocks], assets.by_name)
        except Refusal as refusal:
            names = {block.id: describe_object(element) for element, block in objects.by_element.items()}
            findings = [self._blame_map(finding, blocks, names) for finding in refusal.findings]
            raise Refusal(*findings) from None

    def _blame_map(self, finding: Finding, blocks: Sequence[MadeBlock], names: Mapping[str, str]) -> Finding:
        """Return a finding about one of the blocks as one about the map. `names` has each object's, by block id."""
        steps = steps_of(finding.path or "")
        if len(steps) < 2 or steps[0] != "blocks":
            return replace(finding, line=None, column=None)
        block_id = blocks[int(steps[1])].id
        rule = "tiled-bad-object"
        advice = "Mend the object or its properties in Tiled."
        if block_id not in names:
            rule = finding.rule
            advice = "Change it in Tiled, or give another --scale."
        subject = names.get(block_id, f"the block {block_id}")
        if len(steps) > 3:
            subject += f', "{steps[3]}"'
        found = f"In {subject}: {finding.found}"
        file = str(self._source.file)
        return Finding(
            rule=rule, file=file, found=found, allowed=finding.allowed, hint=f"{advice} {finding.hint}"
        )

    def _find_spawn_markers(self, projection: Projection) -> list[Point]:
        """Return the middle of the bottom edge of each element that marks a spawn."""
        return [base_of(projection.bounding_box(element)) for element in self._roles.having(Role.SPAWN)]

    def _describe(
        self, objects: ObjectBlocks, art: ArtMaker, *, has_art: bool
    ) -> tuple[list[str], list[str]]:
        """Return what was guessed and what was left out, of the layers, the objects and their properties."""
        source = self._source
        half_known, unknown = account.describe_properties(source, self._specs)
        guessed = [*account.describe_guesses(source, self._roles), *half_known, *objects.guessed]
        used = {*self._roles.by_element, *self._specs, *objects.linked}
        types = list_block_types(self._profile)
        left_out = [
            *source.left_out,
            *account.describe_unused(source, used, art.drawn, has_art=has_art),
            *account.describe_near_classes(source, types, self._roles.by_element, self._specs),
            *unknown,
            *objects.left_out,
            *art.left_out,
        ]
        return guessed, left_out


def _describe_spawns(spawns: Spawns, marker_count: int, guessed: list[str], left_out: list[str]) -> None:
    """Add the sentences about spawns that were made up, and about markers that got none."""
    if len(spawns.points) > spawns.marked_count:
        guessed.append(
            f"The map marks {spawns.marked_count} of the {len(spawns.points)} spawns, "
            "and the importer placed the rest. Move them, or name their layer with --spawns."
        )
    unused_markers = marker_count - spawns.marked_count
    if unused_markers > 0:
        left_out.append(
            f"{counted(unused_markers, 'spawn')}: on the same spot as another, or after the first {_MAX_SPAWNS}."
        )


def _check_profile_has_tile_art(profile: Profile) -> None:
    art = profile.blocks.get("map.art")
    if art is None or "tiles" not in art.modes:
        found = "--art needs map.art of the kind tiles, which the game's profile does not have"
        hint = 'Adopt release 1.1 with "adopts" in the profile, or leave out --art.'
        raise Refusal(Finding(rule="usage", found=found, hint=hint))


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
