/** Changes the open document. Edits are sent one at a time, in the order in which they were made. */

import { describeFinding } from "./dialogs.js";
import { openDocument, showAnswer } from "./documents.js";
import { describeConflict, placeOf } from "./edit_messages.js";
import { showRefusal, toast } from "./notices.js";
import { enqueue } from "./queue.js";
import { Refusal, call, callUnlessRefused, onEvent } from "./server.js";
import { canEdit, select, state } from "./store.js";

export { editsSettled } from "./queue.js";

/** @import {Doc, Op} from "./types.js" */

/** @typedef {Op[] | (() => Op[])} Ops A function is called once the earlier edits are in the state. */

/**
 * @typedef {object} EditOptions
 * @property {string[]} [select] What to select once the edit is made.
 * @property {string} [base] The hash of the version that the user was looking at, if that may be an earlier one.
 * @property {(refusal: Refusal) => void} [onRefusal] Shows a refusal in place of the usual message.
 */

/** @type {Map<string, string>} For a version that this tab has edited, the version that its edit made. */
const successors = new Map();
/** @type {{file: string, hash: string} | null} The document as it was when the pointer went down. */
let atPointerDown = null;

/**
 * @typedef {object} EarlyScene A request for the picture of an edit, before the edit is saved.
 * @property {object} args Those of the route "scene".
 * @property {(answer: any) => unknown} show
 * @property {() => unknown} takeBack Shows the saved document again, since the edit was refused.
 */

/** @type {(() => EarlyScene | null)[]} */
const viewers = [];
/** @type {EarlyScene | null} */
let early = null;

/**
 * Lets a view ask, with each edit, for its new picture.
 * @param {() => EarlyScene | null} viewer Gives null if it is not in use, or if its scene would be slow to build.
 */
export function showEditsEarly(viewer) {
  viewers.push(viewer);
}

function sceneWanted() {
  return viewers.map((viewer) => viewer()).find(Boolean) ?? null;
}

onEvent("early-scene", (answer) => early?.show(answer));
addEventListener("pointerdown", () => (atPointerDown = state.doc), { capture: true });
for (const name of ["pointerup", "pointercancel"]) {
  // The handlers that end a drag run first.
  addEventListener(name, () => setTimeout(() => (atPointerDown = null)), { capture: true });
}

/**
 * Makes one transaction, which is one step of undo. Resolves to whether it was made, once the state has the result.
 *
 * If someone else saved the file during a drag, the two edits are merged, or the user is asked which to keep.
 * @param {Ops} ops
 * @param {EditOptions} [options]
 * @returns {Promise<boolean>}
 */
export function edit(ops, options = {}) {
  const { doc } = state;
  if (!doc || !canEdit()) return Promise.resolve(false);
  const seen = options.base ?? (atPointerDown?.file === doc.file ? atPointerDown.hash : doc.hash);
  return enqueue(async () => {
    if (typeof ops === "function" && state.file !== doc.file) return false;
    const commands = typeof ops === "function" ? ops() : ops;
    if (commands.length === 0) return true;
    const base = afterOwnEdits(seen);
    early = state.file === doc.file ? sceneWanted() : null;
    try {
      const edited = await showAnswer(call("edit", { file: doc.file, base, commands, scene: early?.args }));
      successors.delete(edited.hash);
      if (!edited.merged) successors.set(base, edited.hash);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      early?.takeBack();
      if (error.findings[0].rule === "conflict") await offerChoice(error, commands, doc.file, ops, options);
      else if (options.onRefusal) options.onRefusal(error);
      else showRefusedEdit(error, commands);
      return false;
    }
    if (options.select && state.file === doc.file) select(options.select);
    return true;
  });
}

/**
 * Takes back the last edit, or makes it again.
 * @param {"undo" | "redo"} direction
 */
export function step(direction) {
  const { file } = state;
  return enqueue(async () => {
    if (state.file !== file || !state.doc?.[direction === "undo" ? "canUndo" : "canRedo"]) return;
    successors.clear();
    await showAnswer(call(direction, { file })).catch(showRefusal);
  });
}

/**
 * Returns the version that this tab's own edits have made of one, so that it is never in conflict with itself.
 * @param {string} hash
 */
function afterOwnEdits(hash) {
  let latest = hash;
  while (latest !== state.doc?.hash && successors.has(latest)) latest = successors.get(latest) ?? latest;
  return latest;
}

/**
 * Says why an edit was refused, under the name of the field or the cell that is at fault.
 * @param {Refusal} refusal
 * @param {Op[]} commands
 */
function showRefusedEdit(refusal, commands) {
  const [first] = refusal.findings;
  const place = state.doc?.source && placeOf(first, commands, state.doc.source);
  const title = place ? `Not saved: ${place}` : "Your change was not saved";
  toast(title, { level: "error", detail: describeFinding(first) });
}

/**
 * Asks whether to keep the other writer's change or to make this edit over it.
 * @param {Refusal} refusal
 * @param {Op[]} commands
 * @param {string} file
 * @param {Ops} ops
 * @param {EditOptions} options
 */
async function offerChoice(refusal, commands, file, ops, options) {
  async function useMine() {
    if (state.file !== file) await openDocument(file);
    if (state.file === file && canEdit()) await edit(ops, { ...options, base: state.doc?.hash });
    else toast("Your change was not made", { level: "error", detail: `${file} cannot be edited now.` });
  }
  /** @type {Doc | null} The page may not have heard of their save yet. */
  const theirs = await callUnlessRefused("document", { file });
  const values = describeConflict(refusal.findings[0], commands, theirs?.source ?? null);
  toast(`Someone else changed the same thing in ${file}`, {
    level: "warning",
    detail: `${values} Their change is in the file, and yours is not.`,
    actions: { "Keep theirs": () => {}, "Use mine": useMine },
  });
}
