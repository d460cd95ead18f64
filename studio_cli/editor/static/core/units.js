/** Converts values between what an author writes, such as "1.5m", and what a pack stores. */

import { clamp } from "./numbers.js";
import { state } from "./store.js";

/** @import {Param} from "./types.js" */

export const TICKS_PER_SECOND = 60;
/** A whole turn, in stored units. */
export const TURN = 65536;
const QUANTITY = /^\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*(.*?)\s*$/i;
const MAX_DECIMALS = 6;

/**
 * Returns each suffix of a unit, and its size as [stored, written]. The usual suffix is first.
 * @param {string} unit Such as "length" or "angle/s".
 */
export function suffixesOf(unit) {
  return state.profile?.units[unit] ?? {};
}

/**
 * Returns the number and the suffix of a quantity, or null if it does not start with a number.
 * @param {string | number} written
 */
export function splitQuantity(written) {
  const match = QUANTITY.exec(String(written).replace("−", "-"));
  return match && { number: Number(match[1]), suffix: match[2] };
}

/**
 * Returns a quantity in stored units, or null if it is not one in this unit.
 * @param {string | number} written
 * @param {string} unit
 */
export function toStored(written, unit) {
  const parts = splitQuantity(written);
  const suffixes = suffixesOf(unit);
  if (!parts || !Object.hasOwn(suffixes, parts.suffix)) return null;
  return scaled(parts.number, suffixes[parts.suffix]);
}

/**
 * Returns a stored value as an author would write it, with the fewest decimals that give the same value.
 * @param {number} stored
 * @param {string} unit
 * @param {string} [suffix] By default the unit's usual one.
 * @returns {string | number} A number if there is no suffix.
 */
export function toWritten(stored, unit, suffix = Object.keys(suffixesOf(unit))[0]) {
  const size = suffixesOf(unit)[suffix];
  const whole = Math.round(stored);
  let number = 0;
  for (let decimals = 0; decimals <= MAX_DECIMALS; decimals += 1) {
    number = Number(((whole * size[1]) / size[0]).toFixed(decimals)) + 0;
    if (scaled(number, size) === whole) break;
  }
  return suffix ? `${number}${suffix}` : number;
}

/**
 * Returns a stored value in the suffix of a written one, or in the usual suffix if that has none.
 * @param {number} stored
 * @param {string} unit
 * @param {any} like
 */
export function toWrittenLike(stored, unit, like) {
  const suffix = splitQuantity(like ?? "")?.suffix;
  const isUsable = suffix !== undefined && Object.hasOwn(suffixesOf(unit), suffix);
  return toWritten(stored, unit, isUsable ? suffix : undefined);
}

/**
 * Returns a stored number, moved to within a parameter's bounds.
 * @param {number} stored
 * @param {Param | undefined} param
 */
export function bounded(stored, param) {
  return clamp(stored, param?.min ?? -Infinity, param?.max ?? Infinity);
}

/**
 * Returns a number of ticks in seconds, such as "1.5s".
 * @param {number} ticks
 * @param {number} [decimals]
 */
export function describeTicks(ticks, decimals = 2) {
  return `${Number((ticks / TICKS_PER_SECOND).toFixed(decimals))}s`;
}

/**
 * Returns a written colour as "#rrggbb", and the two digits of its opacity if it has any.
 * @param {string} written
 */
export function splitColour(written) {
  const digits = written.slice(1).toLowerCase();
  const full = digits.length <= 4 ? digits.replace(/./g, "$&$&") : digits;
  return { colour: `#${full.slice(0, 6)}`, alpha: full.slice(6) };
}

/**
 * Rounds as the compiler does: ties go away from zero.
 * @param {number} number
 * @param {[number, number]} size
 */
function scaled(number, [stored, written]) {
  return Math.sign(number) * Math.round((Math.abs(number) * stored) / written) + 0;
}
