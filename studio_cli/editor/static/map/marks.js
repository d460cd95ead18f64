/** Draws what the scene does not show: drafts, the selection with its handles, and blocks that players never see. */

import { state } from "../core/store.js";
import { overlaps } from "../paint/geometry.js";
import { minus, toMetres } from "../paint/measures.js";
import { COLOURS } from "../paint/pen.js";
import { currentDrafts, selectedPieces } from "./drafts.js";
import { handleOnScreen, shownHandles } from "./hits.js";
import { seenBoxes, shapesOf, shown, visibleBox } from "./picture.js";
import { piecesOf } from "./pieces.js";

/** @import {Handle} from "./parts.js" */
/** @import {Pen, Style} from "../paint/pen.js" */
/** @import {Piece} from "./pieces.js" */

const DASH = [5, 4];
/** In pixels. */
const HANDLE_RADIUS = 4;

/**
 * Draws the outlines of a piece, apart from its guides.
 * @param {Pen} pen
 * @param {Piece} piece
 * @param {Style} style
 */
export function drawOutlines(pen, piece, style) {
  const outlines = piece.outlines.filter((outline) => outline.role !== "guide");
  for (const { points, closed, role } of outlines) {
    pen.line(points, { ...style, closed, fill: closed && role === "body" ? style.fill : undefined });
  }
  if (outlines.length) return;
  for (const box of seenBoxes(piece)) pen.box(box, { ...style, fill: undefined });
}

/**
 * Draws a dashed outline for each block that has a place but no shapes now, such as a camera rule or hidden art.
 * @param {Pen} pen
 */
export function drawUnseen(pen) {
  if (!pen.view.scene || shown.doc?.file !== state.file) return;
  for (const piece of piecesOf(shown.doc).values()) {
    if (shapesOf(piece.id).length === 0)
      drawOutlines(pen, piece, { colour: COLOURS.quiet, width: 1, dash: DASH });
  }
}

/** @param {Pen} pen */
export function drawDrafts(pen) {
  for (const { piece, isMoved, draw } of currentDrafts().values()) {
    const drawn = piecesOf(shown.doc).get(piece.id);
    if (isMoved && drawn) {
      pen.view.paintShapes(
        pen.context,
        shapesOf(piece.id),
        toMetres(minus(piece.anchors[0], drawn.anchors[0])),
      );
    } else if (draw) {
      draw(pen);
    } else {
      drawOutlines(pen, piece, { colour: COLOURS.selected, fill: COLOURS.selectedFill });
    }
  }
}

/** @param {Pen} pen */
export function drawSelection(pen) {
  const inView = visibleBox();
  const pieces = selectedPieces();
  for (const piece of pieces) {
    if (pieces.length === 1 || overlaps(piece.box, inView))
      drawOutlines(pen, piece, { colour: COLOURS.selected });
  }
  const only = shownHandles();
  if (!only) return;
  for (const { points, role } of only.piece.outlines) {
    if (role === "guide") pen.line(points, { colour: COLOURS.selected, width: 1, dash: DASH });
  }
  for (const handle of only.handles) drawHandle(pen, handle, Boolean(only.piece.whyLocked(handle)));
}

/**
 * @param {Pen} pen
 * @param {Handle} handle
 * @param {boolean} isLocked
 */
function drawHandle(pen, handle, isLocked) {
  const { context } = pen;
  const [x, y] = handleOnScreen(handle);
  const colour = isLocked ? COLOURS.quiet : COLOURS.selected;
  context.beginPath();
  if (handle.look === "add") {
    if (isLocked) return;
    context.moveTo(x - HANDLE_RADIUS, y);
    context.lineTo(x + HANDLE_RADIUS, y);
    context.moveTo(x, y - HANDLE_RADIUS);
    context.lineTo(x, y + HANDLE_RADIUS);
    pen.finish({ colour: COLOURS.hovered });
    return;
  }
  if (handle.look === "turn") {
    context.moveTo(...pen.toScreen(handle.at));
    context.lineTo(x, y);
    pen.finish({ colour, width: 1 });
    context.beginPath();
  }
  if (handle.look === "size") context.rect(x - 3, y - 3, 6, 6);
  else context.arc(x, y, HANDLE_RADIUS, 0, 2 * Math.PI);
  const fill = handle.look === "turn" ? colour : COLOURS.hovered;
  pen.finish({ colour, fill: isLocked ? COLOURS.ink : fill });
}
