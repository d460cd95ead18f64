/** Keeps the store's `history` and `nodeStates` true of the match on the map's canvas. */

import { callUnlessRefused, oneAtATime } from "../core/server.js";
import { state, update } from "../core/store.js";
import { TICKS_PER_SECOND } from "../core/units.js";
import { shown } from "../map/picture.js";

/** @typedef {typeof state.history} History */

/** The match is played ahead in pieces this long, so that a scene or an edit never waits long behind one. */
const PIECE_TICKS = 3 * TICKS_PER_SECOND;
/** @type {History} */
const NO_HISTORY = { until: -1, changes: {} };

/** Which match the store's history is of. */
let historyOf = "";
let wantedUntil = 0;

/**
 * Returns a history with the changes up to a later tick added.
 * @param {History} history
 * @param {[number, string, number][]} changes Each has its tick, its name and its value.
 * @param {number} until
 * @returns {History}
 */
export function extended(history, changes, until) {
  if (changes.length === 0) return until === history.until ? history : { ...history, until };
  const byName = { ...history.changes };
  for (const name of new Set(changes.map((change) => change[1]))) {
    byName[name] = Object.hasOwn(byName, name) ? [...byName[name]] : [];
  }
  for (const [tick, name, value] of changes) byName[name].push([tick, value]);
  return { until, changes: byName };
}

/** Empties the history, for a match that is not the canvas's. */
export function forgetHistory() {
  historyOf = "";
  update({ history: NO_HISTORY, nodeStates: {} });
}

/**
 * Has the server play the match as far as a tick, so that scrubbing to there is quick. 0 stops that.
 * @param {number} tick
 */
export function playAhead(tick) {
  wantedUntil = tick;
  if (tick > state.history.until) loadHistory();
}

function matchOnCanvas() {
  if (state.mode === "play" || state.doc?.kind !== "map") return "";
  return JSON.stringify([state.file, state.doc.pack, state.view]);
}

const loadHistory = oneAtATime(async () => {
  const match = matchOnCanvas();
  if (!match || shown.doc !== state.doc) return;
  const known = match === historyOf ? state.history : NO_HISTORY;
  const { tick } = shown;
  const last = Math.max(tick, known.until, Math.min(wantedUntil, known.until + PIECE_TICKS));
  const switches = { ...state.view, file: state.file };
  const answer = await callUnlessRefused("history", { ...switches, tick, first: known.until + 1, last });
  if (!answer || match !== matchOnCanvas()) return;
  historyOf = match;
  update({ history: extended(known, answer.changes, last), nodeStates: answer.states });
  if (last < wantedUntil) loadHistory();
});

shown.events.addEventListener("change", loadHistory);
