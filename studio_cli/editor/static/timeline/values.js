/** Changes values as their author wrote them: a unit stays, a formula stays a formula, and gore levels stay apart. */

import { blocksById, specOf } from "../core/blocks.js";
import { toast } from "../core/notices.js";
import { state } from "../core/store.js";
import { TURN, splitQuantity, toStored, toWritten, toWrittenLike } from "../core/units.js";

/** @import {Op, Param} from "../core/types.js" */
/** @typedef {(string | number)[]} Path The steps from a block's parameters to a value, with no gore level in them. */

/** A sum whose last term is a plain quantity, such as "sin(time) * 2cm + 0.5m". */
const WITH_OFFSET = /^(.*[\w)°%])\s*([-+])\s*(\d*\.?\d+[a-z°%]*)\s*$/;
/** Operators that bind more loosely than a sum does. */
const LOOSE_OPERATOR = /[<>=?&|!]|\b(and|or|not|if)\b/;
/** What a dragged value is rounded to, in stored units: a degree, and a centimetre. */
const STEPS = /** @type {Record<string, number>} */ ({ angle: TURN / 360, length: 10 });

/**
 * Finds a value of a block. Where a list or record on the way varies by gore, it takes the level that is shown.
 * @param {string} id
 * @param {Path} path
 * @returns {{place: string, written: any, param: Param | undefined}} `place` is the `param` of a "set" command.
 */
export function locate(id, path) {
  const block = blocksById().get(id);
  /** @type {Path} */
  const steps = [];
  /** @type {any} */
  let written = block?.p;
  /** @type {Param | undefined} */
  let param;
  for (const [depth, step] of path.entries()) {
    if (depth > 0 && written?.gore) {
      steps.push("gore", state.view.gore);
      written = written.gore[state.view.gore];
    }
    steps.push(step);
    written = written?.[step];
    if (depth === 0) param = block && specOf(block)?.params.find(({ name }) => name === step);
    else if (typeof step === "string" && !step.startsWith("+")) param = fieldOf(param, step);
    else if (param?.type === "list") param = param.of;
  }
  return { place: steps.join("."), written, param };
}

/**
 * @param {Param | undefined} param
 * @param {string} name
 */
export function fieldOf(param, name) {
  return param?.fields?.find((field) => field.name === name);
}

/**
 * Returns the command that sets a value. Null removes it.
 * @param {string} id
 * @param {Path} path
 * @param {any} value
 * @returns {Op}
 */
export function setOp(id, path, value) {
  return { op: "set", block: id, param: locate(id, path).place, value };
}

/**
 * Returns the commands that add to a quantity, or to both parts of a point.
 * @param {string} id
 * @param {Path} path
 * @param {any} stored Its value now, for when it is not written.
 * @param {any} change In stored units.
 * @returns {Op[]}
 */
export function shiftOps(id, path, stored, change) {
  const { written, param } = locate(id, path);
  if (!param || [change].flat().every((part) => part === 0)) return [];
  if (written?.use) {
    toast(`${path[0]} is a shared value`, { level: "warning", detail: `Change it in ${written.use}.` });
    return [];
  }
  return [setOp(id, path, shifted(written ?? asWritten(stored, param), change, param.unit ?? "length"))];
}

/**
 * Returns a written value with a change added.
 * @param {any} written
 * @param {any} change In stored units. For a point, a pair.
 * @param {string} unit
 * @returns {any}
 */
export function shifted(written, change, unit) {
  if (change === 0) return written;
  if (Array.isArray(written)) return written.map((part, axis) => shifted(part, change[axis], unit));
  if (written.gore) {
    const levels = Object.entries(written.gore).map(([level, each]) => [level, shifted(each, change, unit)]);
    return { gore: Object.fromEntries(levels) };
  }
  if (written.expr) {
    const suffix = splitQuantity(written.else)?.suffix;
    const expr = withOffset(written.expr, change, unit, suffix);
    return { ...written, expr, else: shifted(written.else, change, unit) };
  }
  return toWrittenLike((toStored(written, unit) ?? 0) + change, unit, written);
}

/**
 * Returns a formula with a change added to the plain quantity at its end, which is put there if need be.
 * @param {string} formula
 * @param {number} change
 * @param {string} unit
 * @param {string | undefined} suffix
 */
function withOffset(formula, change, unit, suffix) {
  let head = formula;
  let offset = change;
  const [, before, sign, quantity] = WITH_OFFSET.exec(formula) ?? [];
  const old = quantity ? toStored(quantity, unit) : null;
  if (LOOSE_OPERATOR.test(outsideBrackets(formula))) {
    head = `(${formula})`;
  } else if (old !== null) {
    head = before;
    offset += sign === "-" ? -old : old;
    suffix = splitQuantity(quantity)?.suffix;
  }
  if (Math.round(offset) === 0) return head;
  return `${head} ${offset < 0 ? "-" : "+"} ${toWritten(Math.abs(offset), unit, suffix)}`;
}

/**
 * @param {string} formula
 * @returns {string}
 */
function outsideBrackets(formula) {
  const shorter = formula.replace(/\([^()]*\)/g, "");
  return shorter === formula ? formula : outsideBrackets(shorter);
}

/**
 * Returns a stored quantity, point or record of them as an author would write it. Anything else gives undefined.
 * @param {any} stored
 * @param {Param | undefined} param
 * @param {any} [like] A written value whose units it takes.
 * @returns {any}
 */
export function asWritten(stored, param, like) {
  if (param?.type === "record") {
    const names = Object.keys(stored).filter((name) => stored[name] !== null);
    const members = names.map((name) => [name, asWritten(stored[name], fieldOf(param, name), like?.[name])]);
    return Object.fromEntries(members.map(([name, value]) => [name, value ?? like?.[name]]));
  }
  if (param?.type === "point")
    return [0, 1].map((axis) => toWrittenLike(stored[axis], "length", like?.[axis]));
  if (param?.type === "quantity") return toWrittenLike(stored, param.unit ?? "plain", like);
  if (param?.type === "colour") return stored;
  return undefined;
}

/**
 * Rounds a stored value to a step that is easy to read.
 * @param {number} stored
 * @param {string} unit
 */
export function rounded(stored, unit) {
  const step = STEPS[unit] ?? 1;
  return Math.round(Math.round(stored / step) * step) + 0;
}
