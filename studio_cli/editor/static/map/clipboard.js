/** Copies, pastes and duplicates blocks. The clipboard holds JSON: a clipping, as `editor/pasting.py` describes it. */

import { blocksById, hasRoomFor, ownerOf } from "../core/blocks.js";
import { runCommand } from "../core/commands.js";
import { isSameValue } from "../core/differences.js";
import { edit, editsSettled } from "../core/edits.js";
import { showRefusal, toast } from "../core/notices.js";
import { call } from "../core/server.js";
import { canEdit, state } from "../core/store.js";
import { middle, union } from "../paint/geometry.js";
import { minus, toMillimetres } from "../paint/measures.js";
import { view } from "./picture.js";
import { Piece } from "./pieces.js";
import { grid } from "./snapping.js";
import { Locked, withValues } from "./values.js";

/** @import {Block, Op} from "../core/types.js" */
/** @import {Point} from "../paint/scene.js" */

/**
 * @typedef {object} Clipping
 * @property {Block[]} blocks
 * @property {[string, string][]} [wires]
 * @property {Block[]} [others]
 * @property {string} [file]
 * @property {Record<string, any>} [assets]
 * @property {Record<string, string>} [deps]
 */

/** @type {Promise<unknown>} Each addition must see the ids that the one before took. */
let additions = Promise.resolve();

/**
 * Adds copies of a clipping's blocks to the open document, and selects them.
 * @param {() => Clipping} makeClipping It is called when the earlier edits have been made.
 * @param {Op[]} [firstOps] More commands for the same transaction.
 */
export function addCopies(makeClipping, firstOps = []) {
  const { file } = state;
  const add = async () => {
    await editsSettled();
    if (state.file !== file) return;
    const clipping = makeClipping();
    const blocks = clipping.blocks.filter(hasRoomFor);
    if (blocks.length === 0) {
      toast("The map has as many of these as it may", { level: "warning" });
      return;
    }
    const { commands, ids } = await call("paste", { file, clipping: { ...clipping, blocks } });
    if (state.file === file) await edit([...firstOps, ...commands], { select: ids });
  };
  const added = additions.then(add).catch(showRefusal);
  additions = added.catch(reportError);
}

/** Resolves once every addition so far has been made or refused. */
export async function additionsSettled() {
  await additions;
}

export function duplicate() {
  addCopies(() => shifted(clipSelection(), [grid.step, -grid.step]));
}

/** Listens for the browser's own copy, cut and paste, which need no permission and work between tabs. */
export function listenToClipboard() {
  document.addEventListener("copy", copy);
  document.addEventListener("cut", (event) => copy(event) && runCommand("delete"));
  document.addEventListener("paste", (event) => {
    if (!isForTheMap() || !canEdit()) return;
    event.preventDefault();
    const clipping = readClipping(event.clipboardData?.getData("text/plain") ?? "");
    if (!clipping) {
      toast("The clipboard holds no blocks", {
        level: "warning",
        detail: "Copy some on a map, or a block's JSON.",
      });
      return;
    }
    const offset = pasteOffset(clipping);
    addCopies(() => shifted(clipping, offset));
  });
}

/** @param {ClipboardEvent} event */
function copy(event) {
  const hasChosenText = getSelection()?.type === "Range";
  if (!isForTheMap() || hasChosenText || state.selection.length === 0) return false;
  event.preventDefault();
  event.clipboardData?.setData("text/plain", JSON.stringify(clipSelection(), null, 2));
  return true;
}

function isForTheMap() {
  const isTyping = document.activeElement?.closest("input, textarea, select, dialog");
  return !isTyping && state.mode === "edit" && state.doc?.source?.kind === "map";
}

/**
 * Returns the selection, with the nodes that lie between selected blocks and the wires among them all.
 * @returns {Clipping}
 */
function clipSelection() {
  const { logic, assets, deps } = state.doc?.source ?? {};
  const after = nodesReached(0);
  const between = [...nodesReached(1)].filter((id) => after.has(id));
  const ids = new Set([...state.selection, ...between]);
  const all = [...blocksById().values()];
  const blocks = all.filter((block) => ids.has(block.id));
  const wires = logic?.wires?.filter((wire) => wire.every((port) => ids.has(ownerOf(port))));

  // These are the blocks that may be named. The server knows which are.
  const mentioned = new Set(blocks);
  for (const block of mentioned) {
    const words = new Set(JSON.stringify(block.p ?? {}).match(/[\p{L}\p{N}_-]+/gu));
    for (const word of words) mentioned.add(blocksById().get(word) ?? block);
  }
  const others = [...mentioned].filter((block) => !ids.has(block.id));
  return { blocks, wires, others, file: state.doc?.file, assets, deps };
}

/**
 * Returns the nodes that wires lead to from the selection, or that they come from.
 * @param {0 | 1} end The end of the first wire at which the selection is.
 */
function nodesReached(end) {
  const { wires = [], nodes = [] } = state.doc?.source?.logic ?? {};
  const nodeIds = new Set(nodes.map((node) => node.id));
  const reached = new Set(state.selection);
  for (const id of reached) {
    for (const wire of wires) {
      const next = ownerOf(wire[1 - end]);
      if (ownerOf(wire[end]) === id && nodeIds.has(next)) reached.add(next);
    }
  }
  return reached;
}

/**
 * Returns the clipping that some text is. A block, or a list of blocks, is one too.
 * @param {string} text
 * @returns {Clipping | null}
 */
function readClipping(text) {
  let value;
  try {
    value = JSON.parse(text.trim().replace(/,$/, ""));
  } catch {
    return null;
  }
  const clipping = Array.isArray(value?.blocks) ? value : { blocks: [value].flat() };
  /** @param {any} block */
  const isBlock = (block) => typeof block?.id === "string" && typeof block.type === "string";
  return clipping.blocks.length > 0 && clipping.blocks.every(isBlock) ? clipping : null;
}

/**
 * Returns how far to move pasted blocks, in whole steps of the grid: to the mouse, or else off their originals.
 * @param {Clipping} clipping
 * @returns {Point}
 */
function pasteOffset({ blocks }) {
  const { position } = view.pointer;
  const boxes = blocks.filter(hasRoomFor).flatMap((block) => Piece.of(block)?.box ?? []);
  if (!position) {
    const isOnOriginal = isSameValue(blocksById().get(blocks[0].id), blocks[0]);
    return isOnOriginal ? [grid.step, -grid.step] : [0, 0];
  }
  const offset = minus(toMillimetres(position.world), middle(union(boxes)));
  const [right, up] = offset.map((length) => Math.round(length / grid.step) * grid.step || 0);
  return [right, up];
}

/**
 * Returns a clipping with its blocks moved. One whose place differs by gore level stays where it is.
 * @param {Clipping} clipping
 * @param {Point} offset
 * @returns {Clipping}
 */
function shifted(clipping, offset) {
  const blocks = clipping.blocks.map((block) => {
    const piece = Piece.of(block);
    if (!piece?.body) return block;
    try {
      return withValues(block, piece.spec, piece.values, piece.moved(offset).values);
    } catch (error) {
      if (error instanceof Locked) return block;
      throw error;
    }
  });
  return { ...clipping, blocks };
}
