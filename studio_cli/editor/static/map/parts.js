/**
 * Works out from a block's declaration what it has on the canvas: a box, a disc, points, a path and so on.
 *
 * It goes by the types of the parameters and the slots that they are bound to, so a game's own blocks work too.
 */

import { cached } from "../core/cache.js";
import { boxPart, discPart, levelPart, postPart, standingPart } from "./boxes.js";
import { gridPart } from "./grids.js";
import { barPart, offsetPart, pathPart, pointsPart, spotPart } from "./points.js";

/** @import {Param, Spec} from "../core/types.js" */
/** @import {Box, Point} from "../paint/scene.js" */
/** @import {Values} from "./values.js" */
/** @import {Grid} from "./grids.js" */

/**
 * @typedef {object} Outline
 * @property {Point[]} points
 * @property {"body" | "edge" | "tiles" | "guide"} role A body is picked anywhere inside, an edge only on its line,
 *   and tiles only where they are drawn. A guide shows only while its block is selected.
 * @property {boolean} [closed]
 */

/**
 * @typedef {object} Handle Something to drag.
 * @property {Point} at
 * @property {"size" | "point" | "add" | "turn"} look
 * @property {string} tip
 * @property {Field[]} fields What it changes.
 * @property {(values: Values, to: Point, isFree: boolean) => string} drag Changes the values, and returns a read-out.
 * @property {(values: Values) => void} [remove]
 * @property {Point} [out] It is drawn so many pixels from `at`, to the right and up.
 * @property {Point} [origin] The grid that it snaps to is laid from here.
 * @property {string} [cursor]
 */

/**
 * @typedef {object} Part
 * @property {(values: Values) => Point[]} anchors The points that snap. A part that has none only follows the block.
 * @property {(values: Values, middle: Point, height: number) => Outline[]} outlines The middle and the height are
 *   those of the block's body.
 * @property {(values: Values, middle: Point, height: number) => Handle[]} handles
 * @property {(values: Values, place: (point: Point) => Point, turns: number) => void} transform Puts each point where
 *   `place` says, which turns things by `turns`.
 * @property {Field[]} needs The part is absent while one of these is null.
 * @property {(values: Values, from: Point, to: Point) => void} [stretch] Makes it span a drag.
 * @property {boolean} [turnsFreely] Whether it can be turned by more than quarter turns.
 * @property {boolean} [isLoose] Whether each of its points is a thing of its own, such as a spawn.
 * @property {Grid} [grid]
 *
 * @typedef {{parts: Part[], angle?: Field, pivot?: Field, ridesOn?: Field}} Form
 * @typedef {Record<string, Field>} Slots
 */

/** These hold points for other blocks to use, which are at no place of their own. */
const SHARED_POINTS = ["route", "outlines"];

/** One value of a block: a parameter, a field of a record, or a constant of the profile. */
export class Field {
  /**
   * @param {Param | null} param
   * @param {string[]} path
   * @param {any} [constant]
   */
  constructor(param, path, constant) {
    this.param = param;
    this.path = path;
    this.constant = constant;
    this.name = path.join(".");
    this.isLength = !param || param.unit === "length";
    this.min = param?.min ?? -Infinity;
    this.max = param?.max ?? Infinity;
  }

  /**
   * @param {Values} values
   * @returns {any}
   */
  get(values) {
    if (!this.param) return this.constant;
    return this.path.reduce((value, step) => value?.[step] ?? null, values);
  }

  /**
   * Sets it, in whole stored units. A constant stays as it is.
   * @param {Values} values
   * @param {any} value
   */
  set(values, value) {
    if (!this.param) return;
    const owner = this.path.slice(0, -1).reduce((record, step) => record[step], values);
    owner[this.path[this.path.length - 1]] = rounded(value);
  }
}

/** @type {WeakMap<Spec, Form>} */
const forms = new WeakMap();

/**
 * Returns the parts of a type of block. The one that is its body comes first.
 * @param {Spec} spec
 */
export function formOf(spec) {
  return cached(forms, spec, () => readForm(spec));
}

/** @param {Spec} spec */
function readForm(spec) {
  /** @type {Form} */
  const form = { parts: [] };
  /** @type {Set<string>} A parameter may be bound to several slots, and must still move only once. */
  const claimed = new Set();
  for (const [use, slots] of slotGroups(spec)) {
    if (slots.angle?.param?.unit === "angle") {
      form.angle = slots.angle;
      form.pivot = slots.pivot;
    }
    if (use === "decor") form.ridesOn = slots.on;
    const free = Object.fromEntries(Object.entries(slots).filter(([, field]) => !claimed.has(field.name)));
    if (!SHARED_POINTS.includes(use)) form.parts.push(...partsOfSlots(use, free));
    for (const field of Object.values(slots)) {
      if (field.param) claimed.add(field.name);
    }
  }
  return form;
}

/**
 * Yields the slots of each behaviour, then the parameters that none is bound to, then the fields of each record.
 * @param {Spec} spec
 * @returns {Generator<[string, Slots]>}
 */
function* slotGroups(spec) {
  const byName = fieldsOf(spec.params, []);
  const shapeFirst = spec.behaviours.toSorted(
    (a, b) => Number(b.use === "shape") - Number(a.use === "shape"),
  );
  for (const { use, params, constants } of shapeFirst) {
    const fixed = Object.entries(constants).map(([slot, value]) => [slot, new Field(null, [], value)]);
    const bound = Object.entries(params).map(([slot, name]) => [slot, byName[name]]);
    yield [use, Object.fromEntries([...fixed, ...bound])];
  }
  yield ["unbound", byName];
  for (const param of spec.params) {
    if (param.type === "record") yield ["record", fieldsOf(param.fields ?? [], [param.name])];
  }
}

/**
 * @param {Param[]} params
 * @param {string[]} path
 * @returns {Slots}
 */
function fieldsOf(params, path) {
  return Object.fromEntries(params.map((param) => [param.name, new Field(param, [...path, param.name])]));
}

/**
 * @param {string} use
 * @param {Slots} slots
 * @returns {Part[]}
 */
function partsOfSlots(use, slots) {
  const body = bodyOf(use, slots);
  const parts = body ? [body] : [];
  for (const [slot, field] of Object.entries(slots)) {
    if (body?.needs.includes(field)) continue;
    if (use === "slide" && slot === "by" && field.param) parts.push(offsetPart(field, !slots.turn));
    else if (use === "rise" && slot === "to" && field.param) parts.push(levelPart(field));
    else if (field.param?.type === "point") parts.push(spotPart(field, slot === "at" ? slots : {}));
    else if (field.param?.of?.type !== "point" || field.param.type !== "list") continue;
    else if (use === "path") parts.push(pathPart(field));
    else if (use === "panel" || slot === "outline") parts.push(pointsPart(field, "ring"));
    else parts.push(pointsPart(field, slot === "line" ? "line" : "loose"));
  }
  return parts;
}

/**
 * Returns the part that several slots make together, if they make one.
 * @param {string} use
 * @param {Slots} slots
 */
function bodyOf(use, slots) {
  /** @param {...string} names */
  const hasLengths = (...names) => names.every((name) => slots[name]?.isLength);
  const role = ["frame", "record"].includes(use) ? "edge" : "body";
  if (hasLengths("x0", "y0", "x1", "y1")) return boxPart(slots, role);
  if (hasLengths("at", "tile") && slots.rows) return gridPart(slots);
  if (hasLengths("at", "radius")) return discPart(slots, role);
  if (use !== "shape") return null;
  if (hasLengths("at", "width", "height")) return standingPart(slots);
  if (hasLengths("x", "y0", "y1", "width")) return postPart(slots);
  if (hasLengths("start", "end")) return barPart(slots);
  return null;
}

/**
 * @param {any} value
 * @returns {any}
 */
function rounded(value) {
  if (Array.isArray(value)) return value.map(rounded);
  return typeof value === "number" ? Math.round(value) + 0 : value;
}
