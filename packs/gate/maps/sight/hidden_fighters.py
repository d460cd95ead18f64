"""Finds front art that hides fighters. They may pass behind a pillar or a tree, but not stay out of sight."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product

from packs.base.findings import Finding
from packs.base.units import PLAIN_ONE
from packs.gate.maps.sight.art_cover import ArtCover
from packs.gate.maps.sight.lasting_faults import Describe, find_lasting_faults
from packs.gate.maps.sight.layers import names_of
from packs.gate.maps.sight.neighbours import join_neighbours
from packs.gate.maps.sight.scenery import Scenery
from packs.gate.maps.wording import metres, percent, point, seconds
from packs.runtime.maps.geometry import Box, bounds_of
from packs.runtime.points import Point

# The places where a fighter can be are tried on a grid with this spacing.
_SPACING = 500
_RUNG_SPACING = 1500
# A column and a row of that grid.
_Cell = tuple[int, int]


def find_hidden_fighters(scenery: Scenery) -> Iterator[Finding]:
    """Yield a finding if front art hides a long stretch, or a large share, of the places where fighters can be."""
    if scenery.front_art:
        judge = partial(_judge, scenery, _find_places(scenery))
        yield from find_lasting_faults(scenery, scenery.front_art, judge)


def _find_places(scenery: Scenery) -> dict[_Cell, Point]:
    """Return a place where a fighter can stand, climb or swim, in each cell of the grid that has one."""
    frame = scenery.model.frame
    places: dict[_Cell, Point] = {}
    for surface in scenery.graph.reachable:
        xs = [*range(surface.x0, surface.x1, _SPACING), surface.x1]
        ys = [surface.y]
        if "climb" in surface.block.slots:
            # A fighter can also be anywhere from one rung up to the next.
            top = min(surface.y + _RUNG_SPACING, surface.positions.bounds.y1)
            ys += range(surface.y + _SPACING, top, _SPACING)
        scenery.budget.spend(len(xs) * len(ys))
        for x, y in product(xs, ys):
            if frame.contains(x, y):
                places.setdefault((x // _SPACING, y // _SPACING), (x, y))
    return places


def _judge(
    scenery: Scenery, places: Mapping[_Cell, Point], cover: ArtCover, vacant: Sequence[Box]
) -> dict[str, Describe]:
    """Return the fault, if the art hides too much at one moment."""
    limits = scenery.limits
    hidden = {}
    for cell, (x, y) in places.items():
        fighter = scenery.model.fighter.box(x, y)
        if cover.front_opacity(fighter) < limits["hiddenOpacity"]:
            continue
        if not any(area.overlaps(fighter) for area in vacant):
            hidden[cell] = x, y
    if not hidden:
        return {}

    stretch = max(join_neighbours(hidden), key=lambda places: _length(bounds_of([places])))
    bounds = bounds_of([stretch])
    hidden_share = len(hidden) * PLAIN_ONE // len(places)
    if _length(bounds) > limits["hiddenLength"]:
        where = f"from {point(bounds.x0, bounds.y0)} to {point(bounds.x1, bounds.y1)}"
    elif hidden_share > limits["hiddenShare"]:
        where = f"in {percent(hidden_share)} of the places where they can be"
    else:
        return {}
    return {"fighters": partial(_finding, scenery, cover, bounds, where)}


def _length(bounds: Box) -> int:
    return max(bounds.width, bounds.height)


def _finding(scenery: Scenery, cover: ArtCover, stretch: Box, where: str) -> Finding:
    limits = scenery.limits
    art = cover.art_in_front_of(stretch._replace(y1=stretch.y1 + scenery.model.fighter.height))
    names = names_of(art)
    if art[0].block.behaviour("texture"):
        hint = f'Give {names} a see-through "tint", or make its image more see-through,'
    elif art[0].block.behaviour("weather"):
        hint = f'Give {names} "layer": "back", or lower its "density"'
    else:
        hint = f'Give {names} "layer": "back", move it, shrink it, or make it see-through'
    return Finding(
        rule="art-hides-fighters",
        path=art[0].block.path,
        found=f"Fighters are hidden behind {names} {where}",
        allowed=f"at most {metres(limits['hiddenLength'])} at a stretch and {percent(limits['hiddenShare'])} in all, "
        f"or for at most {seconds(limits['hiddenTicks'])}",
        hint=f"{hint} until all the art in front of a fighter is under {percent(limits['hiddenOpacity'])} opaque.",
    )
