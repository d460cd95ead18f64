"""Makes the art of a draft, layer by layer from the back to the front."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from packs.base.hints import counted
from packs.documents.compiler.blocks import slug
from packs.documents.compiler.scalars import composed
from packs.importers.tiled import vocabulary
from packs.importers.tiled.art.images import Images, Piece
from packs.importers.tiled.art.styles import MIRROR_AND_TURN_BY_FLIPS, ArtStyle, animation_params, sheet_param
from packs.importers.tiled.art.tile_layers import fills_cell, list_frames, make_grids
from packs.importers.tiled.assets import AssetFiles
from packs.importers.tiled.blocks import CLEAR, BlockId, Ids, MadeBlock, format_angle, format_length
from packs.importers.tiled.projecting import Projection
from packs.importers.tiled.source import Element, Layer, LayerKind, Pixels, Source, Sprite
from packs.importers.tiled.vocabulary import words_in
from packs.model.tile_rows import MAX_CELLS_IN_A_ROW, Cell, write_rows
from packs.model.tile_sheet import Sheet
from packs.runtime.maps.geometry import Box

_FRONT_WORDS = {"foreground", "front", "fg", "overlay"}
_MAX_NAME_LENGTH = 40
# The smallest and the largest side of a picture that `map.art` takes, and of a cell, in millimetres.
_MIN_SIDE_MM = 50
_MAX_CELL_MM = 100_000
# A repeating image goes this far past the frame, because a wide screen shows more than the frame.
_REPEAT_MARGIN_MM = 20_000


class ArtMaker:
    """Makes one draft's art. `blocks`, `drawn` and `left_out` hold the result.

    `parts` has the id of the block that each object became, if art can ride on that block.
    """

    def __init__(
        self,
        source: Source,
        projection: Projection,
        frame: Box,
        ids: Ids,
        assets: AssetFiles,
        parts: Mapping[Element, str],
    ) -> None:
        self._source = source
        self._projection = projection
        self._frame = frame
        self._ids = ids
        self._parts = parts
        self.blocks: list[MadeBlock] = []
        self.drawn: set[Element] = set()
        self.left_out: list[str] = []
        self._images = Images(assets, self.left_out)
        self._pieces: dict[Sprite, Piece] = {}
        # The boxes of the pictures that stay in place when the camera moves.
        self._covered: list[Box] = []

    def make(self, markers: Collection[Element]) -> None:
        """Make the art of every layer that shows. `markers` are for the editor alone, as the hero's picture is."""
        layers = list(self._list_shown_layers())
        elements_by_layer = [self._list_drawable(layer, markers) for layer in layers]
        self._gather_sheets(layers, elements_by_layer)
        is_front = False
        for layer, elements in zip(layers, elements_by_layer, strict=True):
            # What Tiled draws over the foreground is foreground too.
            is_front = is_front or bool(words_in(layer.names) & _FRONT_WORDS)
            style = ArtStyle(
                source=self._source,
                layer=layer,
                projection=self._projection,
                middle=self._frame.middle,
                is_front=is_front,
            )
            block_count = len(self.blocks)
            if layer.kind is LayerKind.IMAGE:
                self._make_image_layer(style)
            else:
                self._make_tiles(elements, style)
            if len(self.blocks) > block_count:
                self.left_out += style.list_losses()

    def hide_what_art_shows(self, blocks: Sequence[MadeBlock]) -> list[MadeBlock]:
        """Return the blocks, with no look of their own for those that have art somewhere down their middle."""
        step = self._projection.tile_mm
        covered_by_column = defaultdict(list)
        for box in self._covered:
            for column in range(max(box.x0, self._frame.x0) // step, min(box.x1, self._frame.x1) // step + 1):
                covered_by_column[column].append(box)
        result = []
        for block in blocks:
            assert block.box is not None
            x = block.box.middle[0]
            line = block.box._replace(x0=x, x1=x + 1)
            if any(line.overlaps(box) for box in covered_by_column[x // step]):
                block = replace(block, params=block.params | {"colour": CLEAR})
            result.append(block)
        return result

    def _list_shown_layers(self) -> Iterator[Layer]:
        """Yield the layers to draw. One called "Collision" only marks the ground, if another has pictures."""
        with_pictures = []
        for layer in self._source.layers:
            if not layer.image and not any(element.sprite for element in layer.elements):
                continue
            if layer.style.is_visible:
                with_pictures.append(layer)
            else:
                self.left_out.append(f'The art of "{layer.name}", which is hidden.')
        for layer in with_pictures:
            is_marking = layer.words & words_in([layer.name]) & (vocabulary.COLLISION - {"solid"})
            if is_marking and len(with_pictures) > 1:
                self.left_out.append(f'The art of "{layer.name}", which by its name only marks the ground.')
            else:
                yield layer

    def _list_drawable(self, layer: Layer, markers: Collection[Element]) -> list[Element]:
        """Return a layer's tiles and tile objects that have a picture, in the order in which Tiled draws them."""
        elements = []
        lost_count = 0
        for element in layer.elements:
            is_hidden = element.object is not None and not element.object.is_visible
            if not element.is_tile or is_hidden or (element.object and element in markers):
                continue
            if element.sprite and self._images.box_of(element.sprite):
                elements.append(element)
            else:
                lost_count += 1
        if lost_count:
            self.left_out.append(
                f'The art of {counted(lost_count, "tile")} of "{layer.name}": no image has it.'
            )
        if layer.is_tile_layer:
            elements.sort(key=self._place_in_render_order)
        elif layer.is_drawn_top_down:
            elements.sort(key=lambda element: element.object.position[1] if element.object else 0)
        return elements

    def _place_in_render_order(self, tile: Element) -> Pixels:
        """Return a key that sorts tiles by row and then by column, in the directions that the map gives."""
        x, y = tile.bottom_left
        if self._source.render_order.startswith("left"):
            x = -x
        if self._source.render_order.endswith("up"):
            y = -y
        return y, x

    def _gather_sheets(self, layers: Sequence[Layer], elements_by_layer: Sequence[list[Element]]) -> None:
        """Find a sheet for each tile that needs one: a sheet's own, a cell's, and an animated one's."""
        needed: dict[Sprite, None] = {}
        for layer, elements in zip(layers, elements_by_layer, strict=True):
            for element in elements:
                sprite = element.sprite
                assert sprite is not None
                if sprite not in needed and (sprite.sheet or sprite.frames or self._is_cell(element, layer)):
                    needed[sprite] = None
                    needed |= dict.fromkeys(frame for frame, _ in sprite.frames if self._images.box_of(frame))
        sprites_by_sheet = defaultdict(list)
        for sprite in needed:
            sheet_image = sprite.sheet and sprite.image
            key = (sprite.tileset_number, sheet_image, self._size_in_pixels(sprite))
            sprites_by_sheet[key].append(sprite)
        for sprites in sprites_by_sheet.values():
            piece_by_id = self._images.add_tiles(sprites)
            self._pieces |= {sprite: piece_by_id[sprite.id] for sprite in sprites}
        for sprite in needed:
            if len(list_frames(sprite, self._pieces)) < len(sprite.frames):
                subject = f'tile {sprite.id} of "{sprite.tileset_name}"'
                self.left_out.append(f"The frames of {subject} that are missing or of another size.")

    def _size_in_pixels(self, sprite: Sprite) -> tuple[int, int]:
        box = self._images.box_of(sprite)
        assert box is not None
        left, top, right, bottom = box
        return right - left, bottom - top

    def _is_cell(self, element: Element, layer: Layer) -> bool:
        assert element.sprite is not None
        pixel_size = self._size_in_pixels(element.sprite)
        return layer.is_tile_layer and fills_cell(element, pixel_size, self._source.tile_size)

    def _make_tiles(self, elements: Sequence[Element], style: ArtStyle) -> None:
        """Make a grid of the tiles that fill their cells, and an image of each other tile and object."""
        layer = style.layer
        cells = []
        others = []
        for element in elements:
            if self._is_cell(element, layer):
                cells.append(element)
            else:
                others.append(element)
        for tileset_name, params in make_grids(cells, self._pieces, style):
            self._add_block(layer.name, params, f"tiles {layer.id or layer.name} {tileset_name}")
        for element in others:
            source = f"art of layer {layer.id or layer.name}"
            if element.object and element.object.id:
                source = f"art of object {element.object.id}"
            box = self._projection.bounding_box(element)
            self._add_block(element.name or layer.name, self._image_params(element, style), source, box)
        self.drawn.update(elements)
        if not style.parallax:
            self._covered += map(self._projection.bounding_box, elements)

    def _image_params(self, element: Element, style: ArtStyle) -> dict[str, Any]:
        """Return the parameters of an image that shows one tile or tile object."""
        sprite = element.sprite
        assert sprite is not None
        top_left, top_right, bottom_right, bottom_left = element.outline.points
        width = math.dist(top_left, top_right)
        height = math.dist(top_left, bottom_left)
        if element.flips.diagonal:
            width, height = height, width
        if sprite.keeps_proportions:
            pixels_across, pixels_down = self._size_in_pixels(sprite)
            scale = min(width / pixels_across, height / pixels_down)
            width, height = pixels_across * scale, pixels_down * scale
        centre = ((top_left[0] + bottom_right[0]) / 2, (top_left[1] + bottom_right[1]) / 2)
        params = {
            "kind": "image",
            **self._picture_params(sprite),
            **self._place(centre, (width, height), style),
        }

        is_mirrored, turn = MIRROR_AND_TURN_BY_FLIPS[element.flips]
        degrees = turn - (element.object.rotation if element.object else 0)
        if degrees % 360:
            params["angle"] = format_angle(degrees)
        if is_mirrored:
            params["mirrored"] = True
        params |= style.params(element.object.opacity if element.object else 1)
        if element in self._parts and not style.parallax:
            params["on"] = BlockId(self._parts[element])
            if not style.is_front:
                params["layer"] = "middle"
        return params

    def _picture_params(self, sprite: Sprite) -> dict[str, Any]:
        """Return the parameters that choose a tile's picture, and its frames."""
        if not (sprite.sheet or sprite.frames):
            return {"image": self._images.add_image(sprite.image, self._images.box_of(sprite))}
        piece = self._pieces[sprite]
        params = {"image": piece.asset, "sheet": sheet_param(piece.sheet), "frames": [piece.number]}
        frames = list_frames(sprite, self._pieces)
        if frames:
            params |= animation_params(frames)
        return params

    def _place(self, centre: Pixels, size: Pixels, style: ArtStyle) -> dict[str, Any]:
        width, height = (format_length(max(side, _MIN_SIDE_MM)) for side in self._projection.size_of(size))
        return {"at": style.place(centre), "width": width, "height": height}

    def _make_image_layer(self, style: ArtStyle) -> None:
        layer = style.layer
        size = layer.image and self._images.size_of(layer.image)
        if not layer.image or not size:
            return
        left, top = layer.style.offset
        params: dict[str, Any] = {"kind": "image", "image": self._images.add_image(layer.image)}
        sides_mm = self._projection.size_of(size)
        can_repeat = min(sides_mm) >= _MIN_SIDE_MM and max(sides_mm) <= _MAX_CELL_MM
        if any(layer.repeats) and can_repeat:
            params |= self._repeat_params(size, style)
        else:
            params |= self._place((left + size[0] / 2, top + size[1] / 2), size, style)
        if any(layer.repeats) and not can_repeat:
            self.left_out.append(
                f'The repeats of "{layer.name}", whose image is too large or too small for them.'
            )
        self._add_block(layer.name, params | style.params(), f"image {layer.id or layer.name}")
        if not style.parallax:
            x0, y1 = self._projection.exact_point((left, top))
            self._covered.append(Box(x0, y1 - sides_mm[1], x0 + sides_mm[0], y1))

    def _repeat_params(self, size: tuple[int, int], style: ArtStyle) -> dict[str, Any]:
        """Return a grid whose only tile is a layer's whole image, and that covers the frame where it repeats."""
        layer = style.layer
        left, top = layer.style.offset
        width, height = self._projection.size_of(size)
        x, y = style.point((left, top))
        columns = rows = range(1)
        if layer.repeats[0]:
            columns = _copies_between(self._frame.x0 - x, self._frame.x1 - x, width)
        if layer.repeats[1]:
            rows = _copies_between(y - self._frame.y1, y - self._frame.y0, height)
        return {
            "kind": "tiles",
            "sheet": sheet_param(Sheet(*size)),
            "at": style.place((left + columns.start * size[0], top + rows.stop * size[1])),
            "tile": format_length(width),
            "tileHeight": format_length(height),
            "rows": write_rows([[Cell(0)] * len(columns)] * len(rows)),
        }

    def _add_block(self, name: str, params: dict[str, Any], source: str, box: Box | None = None) -> None:
        block_id = self._ids.take(slug(f"art-{composed(name)[:_MAX_NAME_LENGTH]}"))
        self.blocks.append(MadeBlock(id=block_id, type="map.art", params=params, source=source, box=box))


def find_top_of_art(source: Source, projection: Projection) -> int:
    """Return the height of the highest tile that shows and does not scroll, or 0 if there is none."""
    tops = [0]
    for layer in source.layers:
        if layer.style.is_visible and layer.style.parallax == (1, 1):
            tops += [projection.bounding_box(element).y1 for element in layer.elements if element.sprite]
    return max(tops)


def _copies_between(start_mm: int, end_mm: int, side_mm: int) -> range:
    """Return the numbers of the copies of an image that cover a stretch, counted from the copy at 0."""
    first = (start_mm - _REPEAT_MARGIN_MM) // side_mm
    last = (end_mm + _REPEAT_MARGIN_MM) // side_mm
    return range(first, last + 1)[:MAX_CELLS_IN_A_ROW]
