/** Adds, deletes and eases keys. */

import { edit } from "../core/edits.js";
import { toast } from "../core/notices.js";
import { call } from "../core/server.js";
import { state } from "../core/store.js";
import { bounded, toWrittenLike } from "../core/units.js";
import { firstValue, isRequired } from "../fields/new_values.js";
import { seek } from "./player.js";
import { inTurn, keyName, keysOf, pick, pickedKeys, timeline } from "./tracks.js";
import { asWritten, fieldOf, locate, setOp } from "./values.js";

/** @import {Op, Param} from "../core/types.js" */
/** @import {Key} from "./tracks.js" */

/**
 * Returns a list of keys as it is written for the gore level that is shown.
 * @param {string} id
 * @param {string} param
 * @returns {any[]}
 */
function writtenKeys(id, param) {
  const { written } = locate(id, [param]);
  return written?.gore?.[state.view.gore] ?? written ?? [];
}

/**
 * Returns the command that inserts a key. It takes its unit of time, and its ease, from the key that it comes before.
 * @param {string} id
 * @param {string} param
 * @param {number} index
 * @param {number} at
 * @param {any} value As it is written.
 * @param {string} [lastEase] Its ease if it is the last key.
 * @returns {Op}
 */
export function insertKeyOp(id, param, index, at, value, lastEase) {
  const keys = writtenKeys(id, param);
  const neighbour = keys[index] ?? keys.at(-1);
  const ease = index < keys.length ? keys[index].ease : lastEase;
  const key = { at: toWrittenLike(at, "time", neighbour?.at), value, ease };
  if (keys.length === 0) return setOp(id, [param], [key]);
  return setOp(id, [param, `+${index}`], key);
}

/**
 * Adds a key that holds what the lane gives at that tick anyway, and picks it.
 * @param {string} id
 * @param {string} param
 * @param {number} tick
 */
export function addKey(id, param, tick) {
  inTurn(async () => {
    const lane = timeline.tracks.find((track) => track.id === id)?.lanes.find((each) => each.param === param);
    const declared = fieldOf(locate(id, [param]).param, "value");
    if (!lane || !declared) return;
    const at = Math.round((tick - (lane.start ?? 0)) * lane.speed);
    if (at < 0)
      return toast(`${id} has not started yet`, { detail: "Add the key later, or move the block." });
    const index = lane.times.filter((time) => time < at).length;
    if (!lane.times.includes(at)) {
      const base = state.doc?.hash;
      const answer = await call("key-value", { ...state.view, file: state.file, block: id, param, at });
      const before = writtenKeys(id, param)[Math.max(0, index - 1)]?.value;
      const value = newValue(answer.value, declared, before);
      if (!(await edit([insertKeyOp(id, param, index, at, value)], { base }))) return;
    }
    pick([keyName(id, param, index)]);
    seek(tick);
  });
}

/**
 * @param {any} stored Null if the lane has no keys.
 * @param {Param} declared
 * @param {any} before The written value of the key before.
 */
function newValue(stored, declared, before) {
  if (stored === null) {
    const nothing = { point: [0, 0], quantity: bounded(0, declared) }[declared.type];
    return nothing === undefined ? firstValue(declared) : asWritten(nothing, declared);
  }
  if (before?.expr || before?.gore) return before;
  return asWritten(stored, declared, before) ?? before;
}

/** Deletes the picked keys. A block that would be left with none, and cannot be, is deleted. */
export function deleteKeys() {
  inTurn(async () => {
    const keys = pickedKeys();
    const lanes = [...new Set(keys.map((key) => key.lane))];
    const ops = lanes.flatMap((lane) => deletionOps(keys.filter((key) => key.lane === lane)));
    if (await edit(ops)) pick([]);
  });
}

/**
 * @param {Key[]} keys Of one lane, in order.
 * @returns {Op[]}
 */
function deletionOps(keys) {
  const [{ track, lane }] = keys;
  const { param, written } = locate(track.id, [lane.param]);
  if (keys.length < keysOf(track, [lane]).length || written?.gore) {
    return keys.toReversed().map(({ index }) => setOp(track.id, [lane.param, index], null));
  }
  if (param && isRequired(param)) return [{ op: "remove", block: track.id }];
  return [setOp(track.id, [lane.param], null)];
}

/**
 * Returns how the motion into a key is eased, and the eases that it could have.
 * @param {Key} key
 */
export function easeOf({ track, lane, index }) {
  const { written, param } = locate(track.id, [lane.param, index, "ease"]);
  return { ease: String(written ?? "linear"), choices: param?.values ?? [] };
}

/** @param {string} ease */
export function easeKeys(ease) {
  inTurn(() => {
    const changed = pickedKeys().filter((key) => easeOf(key).ease !== ease);
    const value = ease === "linear" ? null : ease;
    return edit(changed.map(({ track, lane, index }) => setOp(track.id, [lane.param, index, "ease"], value)));
  });
}
