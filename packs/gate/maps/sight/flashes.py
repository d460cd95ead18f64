"""Finds the seconds in which a map flashes too often, by the rule in `packs.gate.flash_rule`.

Each channel of each pixel of a small picture counts as a light. Flashes matter only where they take up a large enough
share of the screen: either one area flashes too often, or several take turns.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from PIL import Image, ImageFilter

from packs.analysis.rounding import ceil_div
from packs.base.findings import Finding
from packs.base.units import PLAIN_ONE, TICKS_PER_SECOND
from packs.gate.flash_rule import MIN_CHANGE, MIN_TICKS_APART, Flash, busiest_second, find_rises
from packs.gate.maps.sight.art_layers import ArtLayer
from packs.gate.maps.sight.canvas import FULL, Canvas
from packs.gate.maps.sight.layers import BlockLayer, Layer, Look, names_of
from packs.gate.maps.sight.scenery import Scenery
from packs.gate.maps.sight.watching import Moment, Recording
from packs.gate.maps.sight.whole_pictures import WholePictures
from packs.gate.maps.wording import percent, seconds
from packs.preview.scene import Shape

_ROWS_IN_VIEW = 12
_MAX_PIXELS = 20_000
_CHANNELS = 3
# A match is judged in clips that overlap by a second, so that every second lies wholly within one.
_CLIP_TICKS = 3 * TICKS_PER_SECOND
_CLIP_SPACING = _CLIP_TICKS - TICKS_PER_SECOND
_STEPS_PER_MASK = 20
_PIXELS_PER_STEP = 40
# The least change in a pixel's level that can be a rise. The most that black or white changes it is at least half.
_MIN_LEVELS = FULL // 2 * MIN_CHANGE // PLAIN_ONE


class Strobe(NamedTuple):
    """Too many flashes in one second."""

    finding: Finding
    # Whether it happens only when players work something as fast as they can.
    needs_frantic_players: bool


class _Rises(NamedTuple):
    """The ticks at which one channel of a pixel rises."""

    ticks: tuple[int, ...]
    # Those at which it jumps by the whole of a rise at once.
    sudden_ticks: tuple[int, ...]


class FlashFinder:
    """Looks for too many flashes in the recordings of one map."""

    def __init__(self, scenery: Scenery) -> None:
        self._scenery = scenery
        self._limit: int = scenery.model.content.profile.section("limits")["flashesPerSecond"]
        views = scenery.views
        self._canvas = Canvas(
            views.area,
            pixel_length=max(views.height // _ROWS_IN_VIEW, 1),
            max_pixels=_MAX_PIXELS,
            budget=scenery.budget,
        )
        self._pictures = WholePictures(scenery, self._canvas)
        self._judged_clips: set[tuple[tuple[int, tuple[Look, ...]], ...]] = set()

    def find(self) -> Strobe | None:
        """Return the first strobe in any match."""
        for recording in self._scenery.watcher.recordings():
            for clip in self._new_clips(recording):
                flash_ticks = self._find_too_many_flashes(clip)
                if flash_ticks:
                    return Strobe(self._finding(recording, clip, flash_ticks), recording.plan.is_frantic)
        return None

    def can_flash(self, layers: Sequence[Layer]) -> bool:
        """Return whether these layers together are large and opaque enough to make a flash."""
        shapes: list[Shape] = []
        pixels: set[int] = set()
        for layer in layers:
            if not isinstance(layer, ArtLayer | BlockLayer):
                return True
            pixels.update(self._flickering.get(layer, ()))
            if isinstance(layer, BlockLayer):
                shapes += layer.draw(layer.strongest, self._canvas.area)
            elif layer.can_blink:
                for look in layer.samples:
                    shapes += layer.draw(look, self._canvas.area)
        if shapes:
            opacities = self._canvas.paint_overlay(shapes).opacity().tobytes()
            min_opacity = FULL * MIN_CHANGE // PLAIN_ONE
            pixels.update(pixel for pixel, opacity in enumerate(opacities) if opacity >= min_opacity)
        return self._is_large(pixels)

    @cached_property
    def _flickering(self) -> dict[Layer, list[int]]:
        """For each piece of art, the pixels in which its frames differ by enough to be a flash."""
        return {layer: self._pictures.flickering_pixels(layer, _MIN_LEVELS) for layer in self._scenery.art}

    def _without_gentle_changes(self, moment: Moment) -> Moment:
        """Return a moment with art held still where its motion or its frames cannot flash."""
        looks = []
        for layer, look in zip(self._scenery.changing, moment.looks, strict=True):
            if isinstance(layer, ArtLayer):
                looks.append(layer.look_for_flashes(look, flickers=bool(self._flickering[layer])))
            else:
                looks.append(look)
        return moment._replace(looks=tuple(looks))

    def _new_clips(self, recording: Recording) -> Iterator[list[Moment]]:
        """Yield each stretch of a recording that has enough changes to fail, unless one like it was judged before."""
        steadied = map(self._without_gentle_changes, recording.moments)
        moments = [next(same) for _, same in groupby(steadied, key=lambda moment: moment.looks)]
        ticks = [moment.tick for moment in moments]
        for start in range(0, recording.plan.ticks, _CLIP_SPACING):
            clip = moments[bisect_right(ticks, start) - 1 : bisect_right(ticks, start + _CLIP_TICKS)]
            if len(clip) - 1 <= self._limit:
                continue
            # The first moment only says how things were before, so its tick does not matter.
            pattern = tuple((max(moment.tick - clip[1].tick, 0), moment.looks) for moment in clip)
            if pattern not in self._judged_clips:
                self._judged_clips.add(pattern)
                yield clip

    def _find_too_many_flashes(self, clip: Sequence[Moment]) -> list[int]:
        """Return the ticks of the flashes in a second that has too many, or nothing if the clip has no such second."""
        pictures = [self._pictures.channels(moment.looks) for moment in clip]
        ticks = [moment.tick for moment in clip]
        for channel in range(_CHANNELS):
            pixels_by_rises = self._group_by_rises([picture[channel] for picture in pictures], ticks)
            for flash_ticks in self._in_one_area(pixels_by_rises), self._in_any_area(pixels_by_rises):
                if len(flash_ticks) > self._limit:
                    return flash_ticks
        return []

    def _group_by_rises(self, pictures: Sequence[bytes], ticks: Sequence[int]) -> dict[_Rises, list[int]]:
        """Return the pixels of one channel, grouped by when they rise."""
        pixels_by_values: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for pixel, values in enumerate(zip(*pictures, strict=True)):
            pixels_by_values[values].append(pixel)
        steps_per_picture = self._canvas.pixel_count // _PIXELS_PER_STEP + len(pixels_by_values) // 2
        self._scenery.budget.spend(len(pictures) * steps_per_picture)

        pixels_by_rises: dict[_Rises, list[int]] = defaultdict(list)
        for values, pixels in pixels_by_values.items():
            rises = _find_pixel_rises(values, ticks)
            if rises.ticks:
                pixels_by_rises[rises] += pixels
        return pixels_by_rises

    def _in_one_area(self, pixels_by_rises: dict[_Rises, list[int]]) -> list[int]:
        """Return the ticks of the busiest second, if the pixels that each flash too often make a large area."""
        busiest: list[int] = []
        flashing_pixels = []
        for rises, pixels in pixels_by_rises.items():
            flash_ticks = _busiest_ticks(rises.ticks)
            if len(flash_ticks) > self._limit:
                flashing_pixels += pixels
                busiest = max(busiest, flash_ticks, key=len)
        if self._is_large(flashing_pixels):
            return busiest
        return []

    def _in_any_area(self, pixels_by_rises: dict[_Rises, list[int]]) -> list[int]:
        """Return the ticks of the second in which large areas, the same or not, most often light up at once.

        Light that spreads from tick to tick, as behind a door that opens, is one flash.
        """
        pixels_by_tick: dict[int, list[int]] = defaultdict(list)
        for rises, pixels in pixels_by_rises.items():
            for tick in rises.sudden_ticks:
                for together in range(tick, tick + MIN_TICKS_APART):
                    pixels_by_tick[together] += pixels
        large_ticks = {tick for tick, pixels in pixels_by_tick.items() if self._is_large(pixels)}
        return _busiest_ticks([tick for tick in large_ticks if tick - 1 not in large_ticks])

    def _is_large(self, pixels: Collection[int]) -> bool:
        """Return whether some view has at least the profile's share of its area in these pixels."""
        canvas = self._canvas
        min_share = self._scenery.limits["flashShare"]
        columns = max(self._scenery.views.width // canvas.pixel_length, 1)
        rows = max(self._scenery.views.height // canvas.pixel_length, 1)
        if not pixels or len(pixels) * PLAIN_ONE < min_share * columns * rows:
            return False
        self._scenery.budget.spend(_STEPS_PER_MASK + (canvas.pixel_count + len(pixels)) // _PIXELS_PER_STEP)
        mask = bytearray(canvas.pixel_count)
        for pixel in pixels:
            mask[pixel] = FULL
        # The blur gives each pixel the mean of the view around it. Near the edge, no whole view fits.
        means = Image.frombytes("L", canvas.size, mask).filter(
            ImageFilter.BoxBlur(((columns - 1) / 2, (rows - 1) / 2))
        )
        margin_x = (columns - 1) // 2
        margin_y = (rows - 1) // 2
        whole_views = means.crop((margin_x, margin_y, means.width - margin_x, means.height - margin_y))
        return max(whole_views.tobytes()) * PLAIN_ONE >= min_share * FULL

    def _finding(self, recording: Recording, clip: Sequence[Moment], flash_ticks: Sequence[int]) -> Finding:
        """Return the finding for one second's flashes. It blames the layer that changes the most in that second."""
        weights: dict[Layer, int] = defaultdict(int)
        for before, after in pairwise(clip):
            if not flash_ticks[0] <= after.tick <= flash_ticks[-1]:
                continue
            for layer, old_look, new_look in zip(
                self._scenery.changing, before.looks, after.looks, strict=True
            ):
                if old_look != new_look:
                    weights[layer] += self._pictures.coverage(layer)
        culprits = sorted(weights, key=lambda layer: -weights[layer])
        names = names_of(culprits)
        period = seconds(ceil_div(TICKS_PER_SECOND, max(self._limit, 1)) + 1)
        hint = f"Leave at least {period} from one flash to the next"
        if self._flickering.get(culprits[0]):
            hint += ', with a longer "frameTime"'
        elif recording.plan.is_frantic:
            hint += ', with a "hold" on the plate or button, or a logic.lag on the wire'
        area = percent(self._scenery.limits["flashShare"])
        return Finding(
            rule="too-many-flashes",
            path=culprits[0].block.path,
            found=f"{len(flash_ticks)} flashes in one second, from {seconds(flash_ticks[0])} "
            f"{recording.plan.description}, by {names}",
            allowed=f"at most {self._limit} a second",
            hint=f"{hint}. Or weaken what flashes to under {percent(MIN_CHANGE)}, "
            f"or shrink it to under {area} of the screen.",
        )


def _find_pixel_rises(values: Sequence[int], ticks: Sequence[int]) -> _Rises:
    """Return when one channel of a pixel rises.

    Its level is a share of the most that white or black could change it. So, as in a film, a white or black screen at
    20% is a flash whatever is behind it.
    """
    lowest = min(values)
    highest = max(values)
    full_change = max(highest, FULL - lowest)
    if (highest - lowest) * PLAIN_ONE < MIN_CHANGE * full_change:
        return _Rises((), ())
    levels = [value * PLAIN_ONE // full_change for value in values]
    indexes = list(find_rises(levels))
    sudden_indexes = [index for index in indexes if levels[index] - levels[index - 1] >= MIN_CHANGE]
    return _Rises(tuple(ticks[index] for index in indexes), tuple(ticks[index] for index in sudden_indexes))


def _busiest_ticks(rise_ticks: Sequence[int]) -> list[int]:
    """Return the ticks of the flashes in the busiest second."""
    flashes = busiest_second(Flash(tick, None) for tick in rise_ticks)
    return [flash.screen_tick for flash in flashes]
