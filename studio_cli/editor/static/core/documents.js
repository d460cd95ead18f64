/** Opens documents, and keeps the open one the same as its file. */

import { blocksOf } from "./blocks.js";
import { dismissToast, showRefusal } from "./notices.js";
import { editsSettled } from "./queue.js";
import { Refusal, call, connect, onEvent, oneAtATime } from "./server.js";
import { state, update } from "./store.js";

/** @import {Doc, Library, Profile} from "./types.js" */

/** @type {string | null} The file that should be open. */
let wanted = null;
/** Versions start again with each run of the server, so after a new connection none can be trusted. */
let isOutdated = true;
/** @type {string | null} What the loaded profile is the profile of. */
let profileKey = null;
let editsInFlight = 0;

export function start() {
  wanted = fileInAddress();
  onEvent("hello", ({ readOnly }) => {
    isOutdated = true;
    update({ connection: "open", readOnly });
  });
  onEvent("library", receiveLibrary);
  addEventListener("hashchange", () => {
    const file = fileInAddress();
    if (file) openDocument(file);
  });
  connect();
}

/**
 * Opens a document, and resolves once it is shown.
 * @param {string} file
 */
export async function openDocument(file) {
  // This comes first, so that the user still hears if an edit that waits is refused.
  if (file !== state.file) dismissToast();
  // Edits that still wait are worked out from the document that is open.
  await editsSettled();
  wanted = file;
  await load();
}

/**
 * Waits for a change that the server answers with the new document, and shows that.
 * @template {Doc} T
 * @param {Promise<T>} answer
 */
export async function showAnswer(answer) {
  editsInFlight += 1;
  try {
    const doc = await answer;
    if (doc.file === state.file) show(doc);
    return doc;
  } finally {
    editsInFlight -= 1;
    catchUp();
  }
}

function fileInAddress() {
  return new URLSearchParams(location.hash.slice(1)).get("file");
}

/** @param {Library} library */
function receiveLibrary(library) {
  const earlier = state.library?.documents ?? [];
  const rows = library.documents;
  let gone = false;
  if (!rows.some((row) => row.file === wanted)) {
    const known = new Set(earlier.map((row) => row.file));
    const namesakes = rows.filter((row) => row.item && row.item === state.doc?.item);
    // Some programs rename by copying first, so the new file may be known already.
    const renamed = namesakes.find(
      (row) => !known.has(row.file) || (known.has(wanted ?? "") && row.title === state.doc?.title),
    );
    if (renamed) wanted = renamed.file;
    else if (!state.doc) wanted = rows[0]?.file ?? null;
    else gone = wanted === state.file && (state.gone || known.has(state.doc.file));
  }
  update({ library, gone });
  catchUp();
}

/** Loads the document again if the library has a later version of it. */
const catchUp = oneAtATime(async () => {
  if (editsInFlight > 0) return;
  const row = state.library?.documents.find((each) => each.file === wanted);
  const isBehind = row && (row.file !== state.file || row.version > (state.doc?.version ?? 0));
  if (isBehind || (isOutdated && !state.gone)) await load();
});

async function load() {
  const file = wanted;
  try {
    /** @type {Doc | null} */
    const doc = file ? await call("document", { file }) : null;
    const profile = await profileFor(doc);
    if (file !== wanted) return;
    if (doc) show(doc, profile);
    else update({ profile });
    isOutdated = false;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // The page already says so if the server or the file has gone, or if the folder cannot be read.
    const isSaid = state.connection !== "open" || state.library?.errors.length;
    if (!isSaid && error.findings[0].rule !== "file-not-found") showRefusal(error);
  }
}

/**
 * Returns the profile of a document, or of the folder. It is fetched only if it is not the loaded one.
 * @param {Doc | null} doc
 * @returns {Promise<Profile>}
 */
async function profileFor(doc) {
  const key = doc?.profile ?? profileKey;
  if (state.profile && key === profileKey && !isOutdated) return state.profile;
  const profile = await call("profile", { file: doc?.file });
  profileKey = profile.hash;
  return profile;
}

/**
 * @param {Doc} doc
 * @param {Profile | null} profile
 */
function show(doc, profile = state.profile) {
  const isSameFile = doc.file === state.file;
  if (isSameFile && !isOutdated && doc.version < (state.doc?.version ?? 0)) return;
  const isSameDocument =
    doc.kind === state.doc?.kind && (isSameFile || (doc.item === state.doc.item && isGone()));
  if (!isSameFile) history.replaceState(null, "", `#${new URLSearchParams({ file: doc.file })}`);
  const opened = { file: doc.file, doc, profile, gone: false };
  if (!isSameDocument) {
    update({ ...opened, selection: [], tick: 0, signals: {}, mode: "edit" });
    return;
  }
  const ids = new Set(blocksOf(doc.source).map(({ id }) => id));
  const kept = state.selection.filter((id) => ids.has(id));
  update({ ...opened, selection: kept.length === state.selection.length ? state.selection : kept });
}

/** Returns whether the library no longer lists the open file. */
function isGone() {
  return !state.library?.documents.some((row) => row.file === state.file);
}
