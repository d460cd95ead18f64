/** Changes the open document. Edits are sent one at a time, in the order in which they were made. */

import { showAnswer } from "./documents.js";
import { showRefusal, toast } from "./notices.js";
import { Refusal, call } from "./server.js";
import { canEdit, select, state } from "./store.js";

/** @import {Op} from "./types.js" */

/** @typedef {Op[] | (() => Op[])} Ops A function is called once the earlier edits are in the state. */

/**
 * @typedef {object} EditOptions
 * @property {string[]} [select] What to select once the edit is made.
 * @property {string} [base] The hash of the version that the user was looking at, if that may be an earlier one.
 * @property {(refusal: Refusal) => void} [onRefusal] Shows a refusal in place of the usual message.
 */

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let unanswered = 0;
/** @type {Map<string, string>} For a version that this tab has edited, the version that its edit made. */
const successors = new Map();
/** @type {{file: string, hash: string} | null} The document as it was when the pointer went down. */
let atPointerDown = null;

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
    try {
      const edited = await showAnswer(call("edit", { file: doc.file, base, commands }));
      successors.delete(edited.hash);
      if (!edited.merged) successors.set(base, edited.hash);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.findings[0].rule === "conflict") offerChoice(error, doc.file, ops, options);
      else (options.onRefusal ?? showRefusal)(error);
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

/** Resolves once every edit so far has been answered. */
export async function editsSettled() {
  // One edit's answer may lead to the next.
  do {
    await queue;
    await new Promise((resolve) => setTimeout(resolve));
  } while (unanswered > 0);
}

/**
 * @template T
 * @param {() => Promise<T>} work
 */
function enqueue(work) {
  unanswered += 1;
  const done = queue.then(work).finally(() => (unanswered -= 1));
  queue = done.catch(() => {});
  return done;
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
 * Asks whether to keep the other writer's change or to make this edit over it.
 * @param {Refusal} refusal
 * @param {string} file
 * @param {Ops} ops
 * @param {EditOptions} options
 */
function offerChoice(refusal, file, ops, options) {
  const useMine = () => state.file === file && edit(ops, { ...options, base: state.doc?.hash });
  toast("Someone else changed the same thing", {
    level: "warning",
    detail: `${refusal.findings[0].found}. Their change is in the file, and yours is not.`,
    actions: { "Keep theirs": () => {}, "Use mine": useMine },
  });
}
