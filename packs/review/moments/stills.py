"""Draws a map's moments for its review, and writes the account of them that is stored beside the stills."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from packs.model.content import Content
from packs.playtest.match import Match
from packs.preview.colours import BLACK, WHITE
from packs.preview.geometry import rounded_box_outline
from packs.preview.limits import shape_count
from packs.preview.maps.block_view import CAUTION
from packs.preview.maps.measures import metres
from packs.preview.maps.reels import at_gore_level
from packs.preview.maps.scenes import MapScenes
from packs.preview.output import Format, encode
from packs.preview.painter import paint
from packs.preview.reel import Options
from packs.preview.review_pictures import Picture
from packs.preview.scene import Scene, Shape, Stroke, Text
from packs.review.moments import ACCOUNT_NAME, STILL_PREFIX
from packs.review.moments.finding import MAX_WORK, Moment, find_moments, format_time
from packs.review.moments.probes import Probe, probes_of_look, probes_of_running_block
from packs.review.moments.situations import Situation
from packs.review.moments.watching import work_per_tick
from packs.runtime.maps.world import World
from packs.runtime.variation import as_played

MAX_STILLS = 24
_STILL_SIZE = (640, 360)
# For all the stills together. A crowded map gets fewer of them.
_MAX_SHAPES = 120_000
_MAX_MARKS = 12
# In millimetres: the gap between a block and its mark.
_MARK_GAP = 150


class _Still(NamedTuple):
    """A moment's picture, and the words for each block's state in it that is not the one it started in."""

    jpeg: bytes
    changed: list[str]


def moment_pictures(content: Content) -> list[Picture]:
    """Return the account of a map's moments, and then a still of each for which there is room."""
    found = find_moments(content)
    still_by_index = _draw_stills(content, found.moments)
    gaps = list(found.gaps)
    if len(still_by_index) < len(found.moments):
        gaps.append(f"Only {len(still_by_index)} of the {len(found.moments)} moments have a picture.")

    first_time_by_words = {}
    for moment in found.moments:
        for sighting in moment.sightings:
            first_time_by_words[sighting.words] = format_time(moment.tick)

    entries = []
    stills = []
    for index, moment in enumerate(found.moments):
        entry = _moment_to_json(moment)
        if index in still_by_index:
            still = still_by_index[index]
            entry["still"] = f"{STILL_PREFIX}{index + 1}"
            entry["also"] = _explain_other_changes(moment, still, first_time_by_words)
            stills.append(Picture(entry["still"], entry["time"], Format.JPEG.value, still.jpeg))
        entries.append(entry)
    account = {"length": format_time(found.match_ticks), "moments": entries, "gaps": gaps}
    return [
        Picture(ACCOUNT_NAME, "The whole match", "application/json", json.dumps(account).encode()),
        *stills,
    ]


def _moment_to_json(moment: Moment) -> dict[str, Any]:
    return {
        "time": format_time(moment.tick),
        "situation": moment.situation.describe(moment.tick),
        "changes": [{"words": sighting.words, "cause": sighting.cause} for sighting in moment.sightings],
        "still": None,
        "also": [],
    }


def _explain_other_changes(
    moment: Moment, still: _Still, first_time_by_words: Mapping[str, str]
) -> list[str]:
    """Return, for each other change that a still shows, a pointer to the moment that gives its cause."""
    own_words = {sighting.words for sighting in moment.sightings}
    pointers = []
    for words in still.changed:
        if words in first_time_by_words and words not in own_words:
            pointers.append(f"{words}, as at {first_time_by_words[words]}")
    return pointers[:_MAX_MARKS]


def _read_states(world: World) -> list[str]:
    """Return the words for the present state of each block that can change, such as "gate opens"."""
    probes: list[Probe] = []
    for running_block in world.running:
        probes += probes_of_running_block(running_block)
    signals = world.logic.signals()
    for block in world.definition.content.blocks:
        if block.spec.effect == "look":
            probes += probes_of_look(block, signals)
    return [f"{probe.block_id} {probe.read()}" for probe in probes]


def _draw_stills(content: Content, moments: Sequence[Moment]) -> dict[int, _Still]:
    """Return a still for each moment that is chosen and can be afforded, by the moment's index."""
    still_by_index = {}
    work_left = MAX_WORK
    shapes_left = _MAX_SHAPES
    for situation, indexes in _choose_moments(content, moments).items():
        played = as_played(content, seed=situation.seed, tier=situation.tier)
        match = Match(at_gore_level(played, situation.gore), seed=situation.seed, bots=0)
        scenes = MapScenes(played, Options(gore=situation.gore, tier=situation.tier, seed=situation.seed))
        tick_work = work_per_tick(match.world)
        opening_states = set(_read_states(match.world))
        for index in sorted(indexes, key=lambda index: moments[index].shown_tick):
            moment = moments[index]
            work = (moment.shown_tick - match.world.tick) * tick_work
            if work > work_left or shapes_left <= 0:
                break
            work_left -= work
            while match.world.tick < moment.shown_tick:
                situation.step(match.world)
            scene = scenes.scene(match)
            shapes_left -= shape_count(scene.shapes)
            scene = replace(scene, shapes=(*scene.shapes, *_draw_marks(moment, match.world, scene)))
            jpeg = encode(paint(scene, _STILL_SIZE, oversample=2), Format.JPEG)
            changed = [state for state in _read_states(match.world) if state not in opening_states]
            still_by_index[index] = _Still(jpeg, changed)
    return still_by_index


def _choose_moments(content: Content, moments: Sequence[Moment]) -> dict[Situation, list[int]]:
    """Return the indexes of the moments to draw, by situation. Art and banners come first: words show them worst."""
    pictorial_ids = {block.id for block in content.blocks if block.spec.effect == "look"}
    pictorial_ids.update(block.id for block, _ in content.having("occasion"))

    def is_only_play(index: int) -> bool:
        return pictorial_ids.isdisjoint(sighting.block_id for sighting in moments[index].sightings)

    indexes_by_situation = defaultdict(list)
    for index in sorted(range(len(moments)), key=is_only_play)[:MAX_STILLS]:
        indexes_by_situation[moments[index].situation].append(index)
    return indexes_by_situation


def _draw_marks(moment: Moment, world: World, scene: Scene) -> Iterator[Shape]:
    """Draw an outline and a name on each block of the moment that takes part in play."""
    line_width = scene.camera.height / 200
    for sighting in moment.sightings[:_MAX_MARKS]:
        block = world.by_id.get(sighting.block_id)
        if block is None or not block.shape:
            continue
        x0, y0, x1, y1 = map(metres, block.shape.bounds.grown(_MARK_GAP))
        yield Stroke(rounded_box_outline(x0, y0, x1, y1, metres(_MARK_GAP)), line_width, CAUTION, closed=True)
        yield Text(block.id, ((x0 + x1) / 2, y1 + 9 * line_width), 13 * line_width, WHITE, outline=BLACK)
