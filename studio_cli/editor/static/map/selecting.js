/** The tool that selects, moves and reshapes blocks. */

import { findingsOf } from "../core/blocks.js";
import { canEdit, select, state, toggled } from "../core/store.js";
import { boxAround, contains, distance, grown } from "../paint/geometry.js";
import { describePoint, minus, plus, toMetres, toMillimetres } from "../paint/measures.js";
import { COLOURS } from "../paint/pen.js";
import { carriedPieces, commit, explainLock, preview } from "./drafts.js";
import { handleAt, piecesAt, piecesIn } from "./hits.js";
import { drawOutlines, drawSelection } from "./marks.js";
import { millimetresIn, seenBoxes, shapesAtPoint } from "./picture.js";
import { showHint, showReadout } from "./readout.js";
import { Snapper, clearGuides } from "./snapping.js";

/** @import {Gesture, Pointer} from "../paint/pointer.js" */
/** @import {Box, Point} from "../paint/scene.js" */
/** @import {Draft} from "./drafts.js" */
/** @import {Handle} from "./parts.js" */
/** @import {Piece} from "./pieces.js" */
/** @import {MapTool} from "./tools.js" */

const USUAL_HINT = "Click or drag to select. Wheel zooms, Space and drag pans. A adds a block.";
const MOVING_HINT = "Shift keeps to one axis. Ctrl turns snapping over. Escape cancels.";

/** @type {Piece[]} What a click or the marquee would select. */
let hovered = [];
/** @type {Box | null} */
let marquee = null;

/** @type {MapTool} */
export const selectTool = {
  hover(pointer) {
    const grabbed = pointer && handleAt(pointer);
    hovered = pointer && !grabbed ? piecesAt(pointer).slice(0, 1) : [];
    if (grabbed) {
      const lock = grabbed.piece.whyLocked(grabbed.handle);
      showHint(lock ?? grabbed.handle.tip);
      if (lock) return "not-allowed";
      return grabbed.handle.cursor ?? (grabbed.handle.look === "add" ? "copy" : "crosshair");
    }
    showHint(hovered.length ? describe(hovered[0]) : USUAL_HINT);
    return hovered.length && canEdit() ? "move" : "default";
  },

  press(pointer) {
    const grabbed = handleAt(pointer);
    const hits = piecesAt(pointer);
    hovered = [];
    if (grabbed && pointer.right) return { click: () => removePoint(grabbed.piece, grabbed.handle) };
    if (grabbed) return dragHandle(grabbed.piece, grabbed.handle, pointer);
    if (pointer.right) return null;
    if (pointer.shift || hits.length === 0) return dragMarquee(pointer, hits[0]);
    return dragPieces(pointer, hits);
  },

  draw(pen) {
    for (const piece of hovered) drawOutlines(pen, piece, { colour: COLOURS.hovered, width: 1 });
    drawSelection(pen);
    if (marquee) pen.box(marquee, { colour: COLOURS.selected, width: 1, fill: COLOURS.selectedFill });
  },
};

/** @param {Piece} piece */
function describe(piece) {
  const [finding] = findingsOf(piece.id);
  return finding ? `${piece.id}: ${finding.found ?? finding.hint}` : `${piece.id} (${piece.block.type})`;
}

/**
 * Returns a gesture that shows drafts as it goes, and saves the last ones when it ends.
 * @param {Piece[]} pieces
 * @param {(pointer: Pointer) => {drafts: Draft[], readout: string}} draftAt
 * @returns {Gesture}
 */
function editing(pieces, draftAt) {
  const end = () => {
    clearGuides();
    showReadout("");
  };
  return {
    drag(pointer) {
      const { drafts, readout } = draftAt(pointer);
      preview(drafts);
      showReadout(readout);
      showHint(MOVING_HINT);
    },
    drop(pointer) {
      commit(pieces, draftAt(pointer).drafts);
      end();
    },
    cancel() {
      preview([]);
      end();
    },
  };
}

/**
 * Returns how far the mouse has gone. With Shift, that is along one axis only.
 * @param {Pointer} start
 * @param {Pointer} pointer
 * @returns {Point}
 */
function travel(start, pointer) {
  const [right, up] = toMillimetres(minus(pointer.world, start.world));
  if (!pointer.shift) return [right, up];
  return Math.abs(right) > Math.abs(up) ? [right, 0] : [0, up];
}

/**
 * @param {Pointer} start
 * @param {Piece[]} hits
 * @returns {Gesture}
 */
function dragPieces(start, hits) {
  // A selected piece can be dragged even where a smaller one covers it. With Alt, a click goes on to the next.
  const selectedAt = hits.findIndex((piece) => state.selection.includes(piece.id));
  const grabbed = hits[Math.max(0, selectedAt)];
  const clicked = start.alt ? hits[(selectedAt + 1) % hits.length] : hits[0];
  const click = () => select([clicked.id]);
  if (selectedAt < 0) select([grabbed.id]);
  if (!canEdit()) return { click };

  const pieces = carriedPieces();
  const loosePoint = state.selection.length === 1 && grabLoosePoint(grabbed, start);
  if (loosePoint) return { ...loosePoint, click };
  const snapper = new Snapper(pieces.map((piece) => piece.id));
  const gesture = editing(pieces, (pointer) => {
    const offset = snapper.move(grabbed, travel(start, pointer), pointer.ctrl);
    const drafts = pieces.map((piece) => ({ piece: piece.moved(offset), isMoved: true }));
    return { drafts, readout: describePoint(plus(grabbed.anchors[0], offset)) };
  });
  return { ...gesture, click };
}

/**
 * Returns the gesture that drags one spawn of several, or one tree, if the mouse is on such a thing.
 * @param {Piece} piece
 * @param {Pointer} start
 */
function grabLoosePoint(piece, start) {
  if (!piece.body?.isLoose || piece.anchors.length < 2) return null;
  const point = toMillimetres(start.world);
  const boxes = seenBoxes(piece).map((box) => grown(box, millimetresIn(2)));
  const under = [...piece.anchors.keys()].filter((index) => contains(boxes[index], point));
  const [index] = under.sort((a, b) => distance(piece.anchors[a], point) - distance(piece.anchors[b], point));
  const handle = piece.handles()[index];
  if (!handle || piece.whyLocked(handle)) return null;
  return dragHandle(piece, handle, start);
}

/**
 * @param {Piece} piece
 * @param {Handle} handle
 * @param {Pointer} start
 * @returns {Gesture}
 */
function dragHandle(piece, handle, start) {
  const lock = piece.whyLocked(handle);
  if (lock) return { click: () => explainLock(lock), drop: () => explainLock(lock) };
  const snapper = new Snapper([piece.id]);
  const isLoosePoint = piece.body?.isLoose && handle.look === "point";
  const pointIndex = isLoosePoint ? piece.anchors.findIndex((anchor) => !distance(anchor, handle.at)) : -1;

  /** @param {Pointer} pointer */
  const draftAt = (pointer) => {
    let to = toMillimetres(pointer.world);
    if (handle.look !== "turn")
      to = snapper.point(handle.at, travel(start, pointer), pointer.ctrl, handle.origin);
    let readout = "";
    /** @type {Draft} */
    const draft = { piece: piece.changed((values) => (readout = handle.drag(values, to, pointer.ctrl))) };
    if (pointIndex >= 0) {
      const shapes = shapesAtPoint(piece.id, pointIndex);
      draft.draw = (pen) => pen.view.paintShapes(pen.context, shapes, toMetres(minus(to, handle.at)));
    }
    return { drafts: [draft], readout };
  };
  const gesture = editing([piece], draftAt);
  return handle.look === "add" ? { ...gesture, click: () => gesture.drop?.(start) } : gesture;
}

/**
 * @param {Piece} piece
 * @param {Handle} handle
 */
function removePoint(piece, handle) {
  const { remove } = handle;
  if (remove) commit([piece], [{ piece: piece.changed(remove) }]);
}

/**
 * @param {Pointer} start
 * @param {Piece | undefined} hit
 * @returns {Gesture}
 */
function dragMarquee(start, hit) {
  const kept = start.shift ? state.selection : [];
  const cancel = () => {
    marquee = null;
    hovered = [];
  };
  return {
    drag(pointer) {
      marquee = boxAround([start.world, pointer.world].map(toMillimetres));
      hovered = piecesIn(marquee);
    },
    drop() {
      select([...new Set([...kept, ...hovered.map((piece) => piece.id)])]);
      cancel();
    },
    click() {
      select(hit ? toggled(kept, hit.id) : kept);
    },
    cancel,
  };
}
