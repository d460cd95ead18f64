/**
 * Reads a block's parameters as numbers, and writes changed numbers back in the form that the author chose.
 *
 * Throughout the map's canvas, lengths are in millimetres and angles in 1/65536 turn, as a pack stores them.
 */

import { isSameValue } from "../core/differences.js";
import { toStored, toWrittenLike } from "../core/units.js";

/** @import {Block, Param, Spec} from "../core/types.js" */
/** @import {Point} from "../paint/scene.js" */
/** @typedef {Record<string, any>} Values A block's parameters in stored units. One that is left out is null. */

/** A value cannot be changed on the canvas without losing how it is written. */
export class Locked extends Error {}

/**
 * Returns a block's values. A formula counts as its `else`, and gore levels as the medium one.
 * @param {Block} block
 * @param {Spec} spec
 * @param {Values} [compiled] The server's values, which have the points that other blocks share.
 * @returns {Values}
 */
export function readValues(block, spec, compiled = {}) {
  const values = readFields(spec.params, block.p ?? {});
  for (const [name, written] of Object.entries(block.p ?? {})) {
    if (written?.use && Array.isArray(compiled[name])) values[name] = compiled[name];
  }
  return values;
}

/**
 * Returns why a parameter cannot be dragged, or null if it can.
 * @param {Block} block
 * @param {string} name
 */
export function whyLocked(block, name) {
  return describeLock(block.p?.[name], `${block.id}.${name}`);
}

/**
 * Returns a block with the differences between two sets of its values written in. Throws Locked.
 * @param {Block} block
 * @param {Spec} spec
 * @param {Values} before
 * @param {Values} after
 * @returns {Block}
 */
export function withValues(block, spec, before, after) {
  return { ...block, p: writeFields(spec.params, block.p ?? {}, before, after, block.id) };
}

/**
 * @param {Param[]} params
 * @param {Record<string, any>} written
 * @returns {Values}
 */
function readFields(params, written) {
  return Object.fromEntries(params.map((param) => [param.name, read(param, written[param.name])]));
}

/**
 * @param {Param} param
 * @param {any} written
 * @returns {any}
 */
function read(param, written) {
  if (written === undefined || written === null) return param.default ?? null;
  if (written.expr !== undefined) return read(param, written.else);
  if (written.gore) return read(param, written.gore.medium);
  if (written.use) return param.of?.type === "point" ? [readPoint(written.at)] : null;
  if (param.type === "point") return readPoint(written);
  if (param.type === "quantity") return toStored(written, param.unit ?? "plain");
  if (param.type === "record") return readFields(param.fields ?? [], written);
  // Pasted text has not been checked yet, and may hold anything.
  if (param.type === "text" && typeof written !== "string") return null;
  const { of } = param;
  if (param.type !== "list" || !of) return written;
  const items = Array.isArray(written) ? written.map((item) => read(of, item)) : [null];
  return items.includes(null) ? null : items;
}

/**
 * @param {any} written
 * @returns {Point}
 */
function readPoint(written) {
  return [toStored(written?.[0], "length") ?? 0, toStored(written?.[1], "length") ?? 0];
}

/**
 * @param {any} written
 * @param {string} name
 */
function describeLock(written, name) {
  if (written?.expr !== undefined) return `${name} is a formula`;
  if (written?.gore) return `${name} has a value for each gore level`;
  if (written?.use) return `${name} comes from ${written.use}`;
  return null;
}

/**
 * @param {Param[]} params
 * @param {Record<string, any>} written
 * @param {Values} before
 * @param {Values} after
 * @param {string} owner
 */
function writeFields(params, written, before, after, owner) {
  const result = { ...written };
  for (const param of params) {
    const { name } = param;
    if (isSameValue(before[name], after[name])) continue;
    result[name] = write(param, written[name], before[name], after[name], `${owner}.${name}`);
  }
  return result;
}

/**
 * @param {Param} param
 * @param {any} written
 * @param {any} before
 * @param {any} after
 * @param {string} name
 * @returns {any}
 */
function write(param, written, before, after, name) {
  if (after === null) return null;
  const shift = written?.use && commonShift(before, after);
  if (shift) {
    const at = readPoint(written.at);
    return { ...written, at: writePoint(written.at, at, [at[0] + shift[0], at[1] + shift[1]]) };
  }
  const lock = describeLock(written, name);
  if (lock) throw new Locked(lock);
  if (param.type === "point") return writePoint(written, before, after);
  if (param.type === "quantity") return toWrittenLike(after, param.unit ?? "plain", written);
  if (param.type === "record")
    return writeFields(param.fields ?? [], written ?? {}, before ?? {}, after, name);
  if (param.of?.type === "point") return writePoints(written ?? [], before ?? [], after);
  return after;
}

/**
 * Returns a list of points. One that was there keeps its text, and a new one takes its neighbour's units.
 * @param {any[]} written
 * @param {Point[]} before
 * @param {Point[]} after
 */
function writePoints(written, before, after) {
  return after.map((point, index) => {
    const kept = before.length === after.length ? -1 : before.findIndex((old) => isSameValue(old, point));
    const source = kept >= 0 ? kept : Math.min(index, before.length - 1);
    return writePoint(written[source], before[source], point);
  });
}

/**
 * @param {any} written
 * @param {Point | null | undefined} before
 * @param {Point} after
 */
function writePoint(written, before, after) {
  return [0, 1].map((axis) => {
    if (written && before?.[axis] === after[axis]) return written[axis];
    return toWrittenLike(after[axis], "length", written?.[axis]);
  });
}

/**
 * Returns how far every point of a list has moved, or null if they have not all moved alike.
 * @param {Point[]} before
 * @param {Point[]} after
 */
function commonShift(before, after) {
  if (before?.length !== after.length) return null;
  const shifts = after.map(([x, y], index) => [x - before[index][0], y - before[index][1]]);
  return shifts.every((shift) => isSameValue(shift, shifts[0])) ? shifts[0] : null;
}
