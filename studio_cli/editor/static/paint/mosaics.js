/** Paints patterns and layers of tiles, as `packs/preview/mosaics.py` lays them out. */

import { cached } from "../core/cache.js";
import { inverse, scaleOf, transformed, transformedBox } from "./geometry.js";
import { tinted } from "./textures.js";

/** @import {Transform} from "./geometry.js" */
/** @import {Context} from "./painter.js" */
/** @import {Box, Point} from "./scene.js" */

/**
 * @typedef {[number, number, number, number]} Edges Left, top, right and bottom in an image, or else x0, y0, x1 and y1.
 * @typedef {[number, number, number, number]} Sheet A tile's width and height, the margin and the spacing, in pixels.
 * @typedef {[number, boolean, boolean, boolean] | null} Cell A tile, and its diagonal, horizontal and vertical flips.
 * @typedef {{image: ImageBitmap, tint?: string, pixelated: boolean}} Textured
 * @typedef {Textured & {type: "pattern", source: Edges, bounds: Edges, origin: Point, size: Point}} Pattern
 * @typedef {Textured & {type: "tileLayer", sheet: Sheet, at: Point, cellSize: Point, rows: Cell[][],
 *   swaps: [number, number][]}} TileLayer
 */

/** @type {WeakMap<ImageBitmap | OffscreenCanvas, Map<string, OffscreenCanvas>>} */
const pieces = new WeakMap();

/**
 * @param {Context} context
 * @param {Pattern} pattern
 * @param {Transform} transform
 */
export function paintPattern(context, pattern, transform) {
  const { image, opacity } = tinted(pattern.image, pattern.tint);
  const piece = pieceOf(image, pattern.source);
  const [x0, y0, x1, y1] = pattern.bounds;
  const [width, height] = pattern.size;
  const [left, top] = pattern.origin;
  const box = onWholePixels(mosaicBounds(pattern), transform);
  context.save();
  context.setTransform(transform);
  context.globalAlpha *= opacity;
  context.imageSmoothingEnabled = isSmoothed(pattern, (width * scaleOf(transform)) / piece.width);
  const isOneCopy =
    Math.abs(width - (x1 - x0)) + Math.abs(height - (y1 - y0)) + Math.abs(left - x0) + Math.abs(top - y1) <
    1e-4;
  if (isOneCopy) {
    // As a repeating fill, each edge would blend with the opposite one.
    context.scale(1, -1);
    context.drawImage(piece, box.x0, -box.y1, box.x1 - box.x0, box.y1 - box.y0);
  } else {
    const fill = /** @type {CanvasPattern} */ (context.createPattern(piece, "repeat"));
    fill.setTransform({ a: width / piece.width, d: -height / piece.height, e: left, f: top });
    context.fillStyle = fill;
    context.fillRect(box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0);
  }
  context.restore();
}

/**
 * @param {Context} context
 * @param {TileLayer} layer
 * @param {Transform} transform
 */
export function paintTiles(context, layer, transform) {
  const { image, opacity } = tinted(layer.image, layer.tint);
  const swaps = new Map(layer.swaps);
  const [width, height] = layer.cellSize;
  const { x0: left, y1: top } = mosaicBounds(layer);
  const canvas = { x0: 0, y0: 0, x1: context.canvas.width, y1: context.canvas.height };
  const seen = transformedBox(inverse(transform), canvas);
  const lastRow = Math.min(layer.rows.length, (top - seen.y0) / height);

  context.save();
  context.globalAlpha *= opacity;
  context.imageSmoothingEnabled = isSmoothed(layer, (width * scaleOf(transform)) / layer.sheet[0]);
  for (let row = Math.max(0, Math.floor((top - seen.y1) / height)); row < lastRow; row++) {
    const cells = layer.rows[row];
    const lastColumn = Math.min(cells.length, (seen.x1 - left) / width);
    for (let column = Math.max(0, Math.floor((seen.x0 - left) / width)); column < lastColumn; column++) {
      const cell = cells[column];
      const source = cell && tileBox(layer.sheet, swaps.get(cell[0]) ?? cell[0], image);
      if (!source) continue;
      placeCell(context, transform, [left + column * width, top - row * height], layer.cellSize);
      const [, isDiagonal, isHorizontal, isVertical] = cell;
      context.scale(isHorizontal ? -1 : 1, isVertical ? -1 : 1);
      if (isDiagonal) context.transform(0, 1, 1, 0, 0, 0);
      context.drawImage(pieceOf(image, source), -0.5, -0.5, 1, 1);
    }
  }
  context.restore();
}

/**
 * @param {Pattern | TileLayer} shape
 * @returns {Box}
 */
export function mosaicBounds(shape) {
  if (shape.type === "pattern") {
    const [x0, y0, x1, y1] = shape.bounds;
    return { x0, y0, x1, y1 };
  }
  const [x0, y0] = shape.at;
  const columns = Math.max(0, ...shape.rows.map((row) => row.length));
  return { x0, y0, x1: x0 + columns * shape.cellSize[0], y1: y0 + shape.rows.length * shape.cellSize[1] };
}

/**
 * Returns whether a layer has a tile at a point.
 * @param {TileLayer} layer
 * @param {Point} point
 */
export function hasTileAt({ at, cellSize, rows }, [x, y]) {
  const row = rows.length - 1 - Math.floor((y - at[1]) / cellSize[1]);
  return Boolean(rows[row]?.[Math.floor((x - at[0]) / cellSize[0])]);
}

/**
 * Returns how many tiles an image of this size has across and down.
 * @param {Sheet} sheet
 * @param {{width: number, height: number}} image
 */
export function sheetSize([width, height, margin, spacing], image) {
  const columns = Math.max(0, Math.floor((image.width - margin + spacing) / (width + spacing)));
  const rows = Math.max(0, Math.floor((image.height - margin + spacing) / (height + spacing)));
  return { columns, rows };
}

/**
 * Returns the pixels of a tile, or null if an image of this size has no such tile.
 * @param {Sheet} sheet
 * @param {number} tile
 * @param {{width: number, height: number}} image
 * @returns {Edges | null}
 */
export function tileBox(sheet, tile, image) {
  const [width, height, margin, spacing] = sheet;
  const { columns, rows } = sheetSize(sheet, image);
  if (!(tile < columns * rows)) return null;
  const left = margin + (tile % columns) * (width + spacing);
  const top = margin + Math.floor(tile / columns) * (height + spacing);
  return [left, top, left + width, top + height];
}

/**
 * Returns whether to smooth an image. Pixel art that is barely enlarged would lose or double whole rows without it.
 * @param {Textured} shape
 * @param {number} enlargement
 */
function isSmoothed(shape, enlargement) {
  return !shape.pixelated || enlargement < 1.5;
}

/**
 * Returns a box with its edges moved to whole pixels, unless it is turned. The nine slices of an image then have no seams.
 * @param {Box} box
 * @param {Transform} transform
 */
function onWholePixels(box, transform) {
  if (transform.b || transform.c) return box;
  const [x0, y0, x1, y1] = Object.values(transformedBox(transform, box)).map(Math.round);
  return transformedBox(inverse(transform), { x0, y0, x1, y1 });
}

/**
 * Makes the unit square about the origin cover a cell. Its corners go to whole pixels, so that tiles have no seams.
 * @param {Context} context
 * @param {Transform} transform
 * @param {Point} topLeft
 * @param {Point} size
 */
function placeCell(context, transform, [x, y], [width, height]) {
  const [left, top] = transformed(transform, [x, y]).map(Math.round);
  const [acrossX, acrossY] = transformed(transform, [x + width, y]).map(Math.round);
  const [downX, downY] = transformed(transform, [x, y - height]).map(Math.round);
  const middle = [(acrossX + downX) / 2, (acrossY + downY) / 2];
  context.setTransform(acrossX - left, acrossY - top, downX - left, downY - top, middle[0], middle[1]);
}

/**
 * Returns a piece of an image, cut out so that its neighbours on a sheet do not bleed into its edges.
 * @param {ImageBitmap | OffscreenCanvas} image
 * @param {Edges} source
 * @returns {OffscreenCanvas}
 */
function pieceOf(image, [left, top, right, bottom]) {
  const byEdges = cached(pieces, image, () => new Map());
  const key = `${left} ${top} ${right} ${bottom}`;
  if (!byEdges.has(key)) {
    const piece = new OffscreenCanvas(right - left, bottom - top);
    piece.getContext("2d")?.drawImage(image, -left, -top);
    byEdges.set(key, piece);
  }
  return byEdges.get(key);
}
