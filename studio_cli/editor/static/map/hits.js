/** Finds the pieces and the handles that are under the mouse. */

import { clamp } from "../core/numbers.js";
import { canEdit } from "../core/store.js";
import { contains, distance, grown, overlaps } from "../paint/geometry.js";
import { minus, plus, times, toMillimetres } from "../paint/measures.js";
import { blocksAt } from "../paint/picking.js";
import { allPieces, selectedPieces } from "./drafts.js";
import { millimetresIn, seenBoxes, toScreen, view } from "./picture.js";

/** @import {Pointer} from "../paint/pointer.js" */
/** @import {Box, Point} from "../paint/scene.js" */
/** @import {Handle, Outline} from "./parts.js" */
/** @import {Piece} from "./pieces.js" */

/** In pixels: how far from a line, and from a handle, the mouse still hits it. */
const LINE_REACH = 4;
const HANDLE_REACH = 7;
/** In pixels: a handle that adds a point is left out if it is closer than this to another. */
const HANDLE_ROOM = 12;

/**
 * Returns the pieces under the mouse. The smallest is first, since a larger one can be grabbed elsewhere.
 * @param {Pointer} pointer
 */
export function piecesAt(pointer) {
  const point = toMillimetres(pointer.world);
  const reach = millimetresIn(LINE_REACH);
  const drawn = new Set(view.scene ? blocksAt(view.scene, pointer.world) : []);
  const hits = allPieces().filter((piece) => drawn.has(piece.id) || touches(piece, point, reach));
  return hits.reverse().sort((one, other) => areaOf(one) - areaOf(other));
}

/**
 * Returns the pieces that a box touches. A piece that is only an edge, such as the frame, must be wholly inside it.
 * @param {Box} box
 */
export function piecesIn(box) {
  return allPieces().filter((piece) => {
    const { x0, y0, x1, y1 } = piece.box;
    if (piece.outlines[0]?.role === "edge") return contains(box, [x0, y0]) && contains(box, [x1, y1]);
    return seenBoxes(piece).some((seen) => overlaps(seen, box));
  });
}

/** Returns the selected piece if there is only one and it can be edited, and its handles. */
export function shownHandles() {
  const pieces = selectedPieces();
  if (pieces.length !== 1 || !canEdit()) return null;
  const all = pieces[0].handles();
  const fixed = all.filter((handle) => handle.look !== "add").map(handleOnScreen);
  const handles = all.filter((handle) => {
    if (handle.look !== "add") return true;
    const at = handleOnScreen(handle);
    return fixed.every((other) => distance(other, at) >= HANDLE_ROOM);
  });
  return { piece: pieces[0], handles };
}

/** @param {Pointer} pointer */
export function handleAt(pointer) {
  const shown = shownHandles();
  if (!shown) return null;
  const isInside = contains(grown(shown.piece.box, -millimetresIn(1)), toMillimetres(pointer.world));
  /** @param {Handle} handle */
  const gap = (handle) => distance(handleOnScreen(handle), pointer.screen);
  const near = shown.handles.filter((handle) => gap(handle) <= HANDLE_REACH && !(isInside && handle.out));
  const [handle] = near.sort((one, other) => gap(one) - gap(other));
  return handle ? { piece: shown.piece, handle } : null;
}

/**
 * @param {Handle} handle
 * @returns {Point}
 */
export function handleOnScreen({ at, out = [0, 0] }) {
  const [x, y] = toScreen(at);
  return [x + out[0], y - out[1]];
}

/**
 * @param {Piece} piece
 * @param {Point} point
 * @param {number} reach
 */
function touches(piece, point, reach) {
  if (!contains(grown(piece.box, 2 * reach), point)) return false;
  const outlines = piece.outlines.filter(({ role }) => role === "body" || role === "edge");
  if (outlines.length === 0) return piece.anchors.some((anchor) => distance(anchor, point) <= 2 * reach);
  return outlines.some(
    (outline) => isNear(outline, point, reach) || (outline.role === "body" && isInside(outline, point)),
  );
}

/**
 * @param {Outline} outline
 * @returns {[Point, Point][]}
 */
function sidesOf({ points, closed }) {
  const ends = closed ? [...points.slice(1), points[0]] : points.slice(1);
  return ends.map((end, index) => [points[index], end]);
}

/**
 * @param {Outline} outline
 * @param {Point} point
 * @param {number} reach
 */
function isNear(outline, point, reach) {
  return sidesOf(outline).some(([start, end]) => {
    const along = minus(end, start);
    const [x, y] = minus(point, start);
    const share = (x * along[0] + y * along[1]) / (along[0] ** 2 + along[1] ** 2 || 1);
    return distance(plus(start, times(along, clamp(share, 0, 1))), point) <= reach;
  });
}

/**
 * Returns whether a point is inside an outline: a ray from it to the right then crosses an odd number of sides.
 * @param {Outline} outline
 * @param {Point} point
 */
function isInside(outline, [x, y]) {
  if (!outline.closed) return false;
  const crossed = sidesOf(outline).filter(
    ([[x0, y0], [x1, y1]]) => y0 > y !== y1 > y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0),
  );
  return crossed.length % 2 === 1;
}

/** @param {Piece} piece */
function areaOf(piece) {
  const { x0, y0, x1, y1 } = seenBoxes(piece)[0];
  const isLine = piece.body?.turnsFreely && !piece.outlines[0].closed;
  return isLine ? 0 : (x1 - x0) * (y1 - y0);
}
