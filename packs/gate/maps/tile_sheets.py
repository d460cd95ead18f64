"""Checks what only the images themselves can tell: that each has the tiles and the borders that a map asks of it."""

from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from packs.base.findings import Finding
from packs.base.hints import counted
from packs.engine.specs import GORE_LEVELS
from packs.model.content import BoundBehaviour, BoundBlock, Content
from packs.model.tile_rows import read_rows
from packs.model.tile_sheet import Sheet
from packs.preview.maps.images import MAX_FRAMES
from packs.preview.textures import image_size
from packs.runtime.values import Env, resolve

_BEHAVIOURS_WITH_IMAGES = ("mural", "texture", "tiling")


def find_sheet_faults(content: Content) -> list[Finding]:
    """Return a finding for each image that cannot be cut as its block says, at some gore level."""
    findings = []
    for name, gore in product(_BEHAVIOURS_WITH_IMAGES, GORE_LEVELS):
        for block, behaviour in content.having(name):
            slots = resolve(behaviour.slots, Env(gore=gore))
            fault = next(_Cutting(content, block, behaviour, slots).faults(), None)
            if fault and fault not in findings:
                findings.append(fault)
    return findings


class _Cutting:
    """How one block cuts its image."""

    def __init__(
        self, content: Content, block: BoundBlock, behaviour: BoundBehaviour, slots: Mapping[str, Any]
    ) -> None:
        self._content = content
        self._block = block
        self._behaviour = behaviour
        self._slots = slots

    def faults(self) -> Iterator[Finding]:
        """Yield what is wrong. A fault may follow from an earlier one."""
        slots = self._slots
        is_measured_in_pixels = slots["sheet"] or slots["nineSlice"] or slots["fit"] == "repeat"
        if not is_measured_in_pixels:
            return
        sizes = sorted({image_size(file.data) for file in self._content.assets[slots["image"]].values()})
        if len(sizes) > 1:
            found = f"{slots['image']} is {_in_pixels(sizes[0])} on one platform and {_in_pixels(sizes[1])} on another"
            yield self._finding(
                ("image",), found, "Give every platform an image of one size, since it is cut by pixels."
            )
        piece_size = sizes[0]
        if slots["sheet"]:
            sheet = Sheet(**slots["sheet"])
            piece_size = sheet.width, sheet.height
            yield from self._tile_faults(sheet, sizes[0])
        if slots.get("nineSlice"):
            yield from self._border_faults(piece_size)

    def _tile_faults(self, sheet: Sheet, size: tuple[int, int]) -> Iterator[Finding]:
        image = self._slots["image"]
        count = sheet.tile_count(size)
        if not count:
            found = f"{image} is {_in_pixels(size)}, which holds no tile of {_in_pixels((sheet.width, sheet.height))}"
            yield self._finding(
                ("sheet",), found, "Give the size of one tile, and its margin and spacing, in pixels."
            )
        if count > MAX_FRAMES and self._behaviour.name != "tiling" and not self._slots["frames"]:
            found = f"{self._block.id} would play all {count:,} tiles of {image} as frames"
            yield self._finding(("sheet",), found, f'Name up to {MAX_FRAMES} of them, as in "frames": [0].')
        for steps, tile in self._tiles_named():
            if tile >= count:
                found = f"{self._block.id} shows tile {tile}, and {image} has {counted(count, 'tile')}"
                hint = f'Tiles are numbered from 0, so write at most {count - 1}. Or correct the sizes in "sheet".'
                yield self._finding(steps, found, hint)

    def _tiles_named(self) -> Iterator[tuple[tuple[Any, ...], int]]:
        """Yield the highest tile of each list that names some, with the slot and the steps that lead to that list."""
        if self._slots.get("frames"):
            yield ("frames",), max(self._slots["frames"])
        for number, cells in enumerate(read_rows(self._slots.get("rows", ()))):
            yield ("rows", number), max((cell.tile for cell in cells if cell), default=0)
        for number, animation in enumerate(self._slots.get("animations", ())):
            yield ("animations", number), max(animation["frames"])

    def _border_faults(self, size: tuple[int, int]) -> Iterator[Finding]:
        borders = self._slots["nineSlice"]
        if borders["left"] + borders["right"] >= size[0] or borders["top"] + borders["bottom"] >= size[1]:
            found = f"The borders of {self._block.id} leave no middle in a picture of {_in_pixels(size)}"
            yield self._finding(
                ("nineSlice",), found, "Make opposite borders add up to less than the picture."
            )

    def _finding(self, slot_and_steps: tuple[Any, ...], found: str, hint: str) -> Finding:
        path = self._block.path + self._behaviour.pointer(*slot_and_steps)
        return Finding(rule="bad-image-cut", path=path, found=found, hint=hint)


def _in_pixels(size: tuple[int, int]) -> str:
    return f"{size[0]} by {size[1]} pixels"
