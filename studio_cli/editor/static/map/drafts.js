/**
 * Holds the pieces that the user has changed, from the start of a gesture until the server's scene shows the change.
 *
 * So a drag is drawn with no help from the server, and the next gesture need not wait for the last one's edit.
 */

import { setOps } from "../core/differences.js";
import { edit } from "../core/edits.js";
import { toast } from "../core/notices.js";
import { state, subscribe } from "../core/store.js";
import { shown, view } from "./picture.js";
import { piecesOf } from "./pieces.js";
import { Locked, withValues } from "./values.js";

/** @import {Op} from "../core/types.js" */
/** @import {Pen} from "../paint/pen.js" */
/** @import {Piece} from "./pieces.js" */

/**
 * @typedef {object} Draft
 * @property {Piece} piece
 * @property {boolean} [isMoved] Whether it only moved, so that its shapes can be drawn in the new place.
 * @property {(pen: Pen) => void} [draw] Draws more of it than its outline.
 */

/** @type {Map<string, Draft>} Those of the gesture that is going on. */
let live = new Map();
/** @type {Map<string, Draft>} Those of edits that have been sent. */
const sent = new Map();
let editsInFlight = 0;
let hiddenIds = "";

export function currentDrafts() {
  return new Map([...sent, ...live]);
}

/**
 * Returns a block's piece as the user sees it.
 * @param {string} id
 */
export function currentPiece(id) {
  const saved = piecesOf(state.doc).get(id);
  return saved && (live.get(id)?.piece ?? sent.get(id)?.piece ?? saved);
}

export function allPieces() {
  return [...piecesOf(state.doc).keys()].flatMap((id) => currentPiece(id) ?? []);
}

export function selectedPieces() {
  return state.selection.flatMap((id) => currentPiece(id) ?? []);
}

/** Returns the selected pieces, and the art that rides on them, which must move with them. */
export function carriedPieces() {
  const selected = new Set(state.selection);
  return allPieces().filter(
    (piece) => selected.has(piece.id) || selected.has(piece.form.ridesOn?.get(piece.values)),
  );
}

/**
 * Shows the drafts of a gesture. An empty list takes them away.
 * @param {Draft[]} drafts
 */
export function preview(drafts) {
  live = new Map(drafts.map((draft) => [draft.piece.id, draft]));
  showDrafts();
}

/**
 * Ends a gesture, and saves its changes as one transaction.
 * @param {Piece[]} before
 * @param {Draft[]} drafts One for each of those pieces.
 */
export function commit(before, drafts) {
  live = new Map();
  /** @type {Op[]} */
  let ops = [];
  try {
    ops = drafts.flatMap(({ piece }, index) => {
      // A piece that was sent holds the block as its edit will leave it.
      const { block, spec, values } = before[index];
      piece.block = withValues(block, spec, values, piece.values);
      return setOps(block, piece.block.p ?? {});
    });
  } catch (error) {
    if (!(error instanceof Locked)) throw error;
    explainLock(error.message);
  }
  if (ops.length) send(ops, drafts);
  showDrafts();
}

/** @param {string} reason */
export function explainLock(reason) {
  toast(reason, { level: "warning", detail: "Change it in the inspector, so that this is not lost." });
}

/**
 * @param {Op[]} ops
 * @param {Draft[]} drafts
 */
async function send(ops, drafts) {
  for (const draft of drafts) sent.set(draft.piece.id, draft);
  editsInFlight += 1;
  const isMade = await edit(ops);
  editsInFlight -= 1;
  if (!isMade) sent.clear();
  dropShownDrafts();
}

function dropShownDrafts() {
  if (editsInFlight === 0 && shown.doc === state.doc) sent.clear();
  showDrafts();
}

function showDrafts() {
  const moved = [...currentDrafts().values()].filter((draft) => draft.isMoved).map((draft) => draft.piece.id);
  // Hiding paints the whole scene again, which a drag must not do on each frame.
  if (moved.join() !== hiddenIds) view.hide(moved);
  hiddenIds = moved.join();
  view.redraw();
}

shown.events.addEventListener("change", dropShownDrafts);
subscribe(["file", "mode"], () => {
  view.pointer.cancel();
  sent.clear();
  preview([]);
});
