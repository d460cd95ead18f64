/** Looks up what a signal did, in the history of the match that is shown. A name is a port's, or a block's id. */

import { cached } from "../core/cache.js";
import { state } from "../core/store.js";

/** @import {End} from "./model.js" */

/** @typedef {[tick: number, value: number]} Change */

/** @type {WeakMap<Change[], number[]>} For each change of a pulse, how many ticks it had been on before. */
const totals = new WeakMap();

/** Returns whether there is a match to look back on. Only a map has one. */
export function hasPast() {
  return state.doc?.kind === "map" && state.history.until >= 0;
}

/**
 * @param {string} name
 * @returns {Change[]}
 */
export function changesOf(name) {
  const { changes } = state.history;
  return hasPast() && Object.hasOwn(changes, name) ? changes[name] : [];
}

/**
 * Returns how many of the changes came at a tick or before it.
 * @param {Change[]} changes
 * @param {number} tick
 */
function countUpTo(changes, tick) {
  let [low, high] = [0, changes.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (changes[middle][0] <= tick) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Returns a value at a tick, and the tick on which it took that value. That is null if it has always been 0.
 * @param {string} name
 * @param {number} tick
 * @returns {{value: number, since: number | null}}
 */
export function valueAt(name, tick) {
  const changes = changesOf(name);
  const [since, value] = changes[countUpTo(changes, tick) - 1] ?? [null, 0];
  return { value, since };
}

/**
 * Returns the last tick, up to this one, on which a pulse fired or another signal changed.
 * @param {End} end
 * @param {number} tick
 */
export function lastEvent(end, tick) {
  const { value, since } = valueAt(end.address, tick);
  if (end.signal !== "pulse" || since === null) return since;
  return value ? tick : since - 1;
}

/**
 * Returns how many times a pulse has fired by a tick. Pulses on ticks in a row are one change, so it counts ticks.
 * @param {End} end
 * @param {number} tick
 */
export function timesFired(end, tick) {
  const changes = changesOf(end.address);
  const last = countUpTo(changes, tick) - 1;
  if (last < 0) return 0;
  const before = cached(totals, changes, () => {
    let total = 0;
    return changes.map(([at, value], index) => (total += value ? 0 : at - changes[index - 1][0]));
  });
  const [since, value] = changes[last];
  return before[last] + (value ? tick - since + 1 : 0);
}
