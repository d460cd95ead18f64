/** Snaps what is dragged to its neighbours' edges and middles, or else to the grid, and draws both. */

import { bindingOf } from "../core/blocks.js";
import { boxAround, corners, grown, overlaps } from "../paint/geometry.js";
import { plus } from "../paint/measures.js";
import { COLOURS } from "../paint/pen.js";
import { allPieces } from "./drafts.js";
import { millimetresIn, visibleBox } from "./picture.js";

/** @import {Box, Point} from "../paint/scene.js" */
/** @import {Pen} from "../paint/pen.js" */
/** @import {Piece} from "./pieces.js" */

/** In pixels: how close an edge must come to snap, and how far away a piece is still a neighbour. */
const SNAP_DISTANCE = 5;
const NEIGHBOUR_DISTANCE = 240;
/** In pixels: closer grid lines are left out. */
const MIN_LINE_SPACING = 9;

export const grid = { step: 500, isShown: true, snaps: true };

/** @type {Point[][]} The lines that show what the last snap lined up with. */
let guides = [];

export function clearGuides() {
  guides = [];
}

/** Snaps the moves of one gesture. */
export class Snapper {
  /**
   * @param {string[]} dragged The ids of the pieces that move, which are not neighbours.
   * @param {{canStay?: boolean}} [options] A new block has no place of its own to stay at.
   */
  constructor(dragged, { canStay = true } = {}) {
    this.canStay = canStay;
    const ids = new Set(dragged);
    this.neighbours = allPieces().filter((piece) => !ids.has(piece.id));
  }

  /**
   * Returns the offset by which to move a piece, given how far the mouse has moved.
   * @param {Piece} piece
   * @param {Point} offset
   * @param {boolean} isFree Whether the user holds the key that turns snapping over.
   */
  move(piece, offset, isFree) {
    return this.#snap(piece.anchors, marksOf(piece), offset, [0, 0], isFree);
  }

  /**
   * Returns where a dragged point goes.
   * @param {Point} start
   * @param {Point} offset
   * @param {boolean} isFree
   * @param {Point} [origin] Where its grid is laid from.
   */
  point(start, offset, isFree, origin = [0, 0]) {
    return plus(start, this.#snap([start], [start], offset, origin, isFree));
  }

  /**
   * @param {Point[]} anchors The points that snap to the grid.
   * @param {Point[]} marks The points that line up with neighbours.
   * @param {Point} offset
   * @param {Point} origin
   * @param {boolean} isFree
   * @returns {Point}
   */
  #snap(anchors, marks, offset, origin, isFree) {
    guides = [];
    const snaps = isFree ? !grid.snaps : grid.snaps;
    if (!snaps) return [toCentimetres(offset[0]), toCentimetres(offset[1])];
    const moved = boxAround(marks.map((mark) => plus(mark, offset)));
    const area = grown(moved, millimetresIn(NEIGHBOUR_DISTANCE));
    const targets = this.neighbours.filter((piece) => overlaps(piece.box, area)).flatMap(marksOf);
    const reach = millimetresIn(SNAP_DISTANCE);

    const [right, up] = [0, 1].map((axis) => {
      // Staying put comes first, so that a drag along one axis leaves the other as it is.
      const wanted = offset[axis];
      if (this.canStay && Math.abs(wanted) < Math.min(reach, grid.step / 2)) return 0;
      // A new block stands on its base, wherever that leaves its top and its middle.
      const stands = !this.canStay && axis === 1;
      const floor = stands ? this.#floorNear(moved) : null;
      if (floor !== null) return Math.round(floor - lowest(marks)[0][1]);
      const starts = [...new Set((stands ? lowest(marks) : marks).map((mark) => mark[axis]))];
      const toNeighbours = targets.flatMap((target) => starts.map((start) => target[axis] - start));
      const toGrid = (stands ? lowest(anchors) : anchors).map((anchor) => {
        const from = anchor[axis] - origin[axis];
        return Math.round((from + wanted) / grid.step) * grid.step - from;
      });
      const inReach = toNeighbours.filter((shift) => Math.abs(shift - wanted) <= reach);
      // For a new block, a neighbour's edge that is on the grid wins over a nearer one that is not.
      const onBoth = inReach.filter((shift) => toGrid.some((other) => Math.abs(other - shift) < 1));
      if (!this.canStay && onBoth.length > 0) return Math.round(nearest(onBoth, wanted));
      return Math.round(nearest([...inReach, ...toGrid], wanted));
    });
    guides = linesThrough(
      marks.map((mark) => plus(mark, [right, up])),
      targets,
    );
    return [right, up];
  }

  /**
   * Returns the height of the floor that a box would stand on, or null if none is near its base.
   * @param {Box} box
   */
  #floorNear(box) {
    const reach = Math.max(millimetresIn(SNAP_DISTANCE), grid.step / 2);
    const heights = this.neighbours
      .filter((piece) => bindingOf(piece.spec, "body"))
      .filter((piece) => piece.box.x0 <= box.x1 && box.x0 <= piece.box.x1)
      .map((piece) => piece.box.y1);
    const height = nearest(heights, box.y0);
    return Math.abs(height - box.y0) <= reach ? height : null;
  }
}

/**
 * Draws the grid. Every tenth line is stronger.
 * @param {Pen} pen
 */
export function drawGrid(pen) {
  if (!grid.isShown) return;
  let step = grid.step;
  while (step < millimetresIn(MIN_LINE_SPACING)) step *= 2;
  const box = visibleBox();
  drawGridLines(pen, box, step, "#8089991f");
  drawGridLines(pen, box, 10 * step, "#80899947");
}

/** @param {Pen} pen */
export function drawGuides(pen) {
  for (const line of guides) pen.line(line, { colour: COLOURS.guide, width: 1 });
}

/**
 * @param {Pen} pen
 * @param {Box} box
 * @param {number} step
 * @param {string} colour
 */
function drawGridLines(pen, box, step, colour) {
  const { context, view } = pen;
  context.fillStyle = colour;
  for (let x = Math.ceil(box.x0 / step) * step; x <= box.x1; x += step) {
    context.fillRect(Math.floor(pen.toScreen([x, 0])[0]), 0, 1, view.height);
  }
  for (let y = Math.ceil(box.y0 / step) * step; y <= box.y1; y += step) {
    context.fillRect(0, Math.floor(pen.toScreen([0, y])[1]), view.width, 1);
  }
}

/**
 * Returns the points by which a piece lines up with others.
 * @param {Piece} piece
 */
function marksOf(piece) {
  if (piece.body?.isLoose || piece.body?.turnsFreely) return piece.anchors;
  return [...corners(piece.box), piece.middle];
}

/**
 * Returns those of the points that no other is below.
 * @param {Point[]} points
 */
function lowest(points) {
  const { y0 } = boxAround(points);
  return points.filter(([, y]) => y === y0);
}

/**
 * Returns a line from a mark to the nearest target that is exactly beside or above it, for each such height or side.
 * @param {Point[]} marks
 * @param {Point[]} targets
 */
function linesThrough(marks, targets) {
  /** @type {Map<string, Point[]>} */
  const lines = new Map();
  for (const [axis, along] of [
    [0, 1],
    [1, 0],
  ]) {
    for (const mark of marks) {
      const inLine = targets.filter((target) => Math.abs(target[axis] - mark[axis]) < 1);
      const closest = nearest(
        inLine.map((target) => target[along]),
        mark[along],
      );
      const target = inLine.find((each) => each[along] === closest);
      if (target) lines.set(`${axis} ${mark[axis]}`, [mark, target]);
    }
  }
  return [...lines.values()];
}

/**
 * @param {number[]} numbers
 * @param {number} wanted
 */
function nearest(numbers, wanted) {
  return numbers.reduce(
    (best, each) => (Math.abs(each - wanted) < Math.abs(best - wanted) ? each : best),
    Infinity,
  );
}

/** @param {number} length */
function toCentimetres(length) {
  return Math.round(length / 10) * 10;
}
