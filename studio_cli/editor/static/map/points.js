/** The parts of a block that are points: single ones, bars, polygons, lines, paths and offsets. */

import { clamp } from "../core/numbers.js";
import { TURN } from "../core/units.js";
import { distance } from "../paint/geometry.js";
import { describeLength, describePoint, halfway, minus, plus, rotated } from "../paint/measures.js";

/** @import {Point} from "../paint/scene.js" */
/** @import {Field, Handle, Part, Slots} from "./parts.js" */
/** @import {Values} from "./values.js" */

/** @type {Point} In millimetres: from a list's last point to where a click adds the next. */
const NEXT_POINT = [1000, 0];
/** @type {Record<string, number>} The slots that give the size of art about its centre, and their directions in turns. */
const SIZES_ABOUT_A_POINT = { width: 0, height: 0.25, size: 0.25 };

/**
 * Returns the part for one point. Art that is centred on it has handles for the sizes among its `slots`.
 * @param {Field} field
 * @param {Slots} slots
 * @returns {Part}
 */
export function spotPart(field, slots) {
  const sizes = Object.keys(SIZES_ABOUT_A_POINT).filter((slot) => slots[slot]?.param?.unit === "length");
  return {
    needs: [field],
    anchors: (values) => [field.get(values)],
    outlines: (values, middle) => [{ points: [middle, field.get(values)], role: "guide" }],
    handles(values) {
      const turns = (slots.angle?.get(values) ?? 0) / TURN;
      const given = sizes.filter((slot) => slots[slot].get(values) !== null);
      const reaches = given.map((slot) =>
        reachHandle(slots[slot], values, field.get(values), turns + SIZES_ABOUT_A_POINT[slot]),
      );
      return [pointHandle(field, values), ...reaches];
    },
    transform: (values, place) => field.set(values, place(field.get(values))),
  };
}

/**
 * Returns the part for a bar between two points, such as a laser.
 * @param {Slots} slots
 * @returns {Part}
 */
export function barPart({ start, end }) {
  return {
    needs: [start, end],
    turnsFreely: true,
    anchors: (values) => [start.get(values), end.get(values)],
    outlines: (values) => [{ points: [start.get(values), end.get(values)], role: "body" }],
    handles: (values) => [pointHandle(start, values), pointHandle(end, values)],
    transform(values, place) {
      start.set(values, place(start.get(values)));
      end.set(values, place(end.get(values)));
    },
    stretch(values, from, to) {
      start.set(values, from);
      end.set(values, to);
    },
  };
}

/**
 * Returns the part for a list of points: the corners of a ring, the bends of a line, or loose points.
 * @param {Field} field
 * @param {"ring" | "line" | "loose"} joining
 * @returns {Part}
 */
export function pointsPart(field, joining) {
  const isLoose = joining === "loose";
  return {
    needs: [field],
    isLoose,
    turnsFreely: !isLoose,
    anchors: (values) => field.get(values),
    outlines: (values) =>
      isLoose ? [] : [{ points: field.get(values), role: "body", closed: joining === "ring" }],
    handles(values) {
      /** @type {Point[]} */
      const points = field.get(values);
      const additions = points.map((point, index) => {
        if (joining === "ring") return halfway(point, points[(index + 1) % points.length]);
        if (index === points.length - 1) return plus(point, NEXT_POINT);
        return isLoose ? null : halfway(point, points[index + 1]);
      });
      return listHandles(field, points, [0, 0], [null, ...additions]);
    },
    transform: (values, place) => field.set(values, field.get(values).map(place)),
  };
}

/**
 * Returns the part for the stops of a moving block, which are offsets from its middle.
 * @param {Field} field
 * @returns {Part}
 */
export function pathPart(field) {
  /** @type {(values: Values, middle: Point) => Point[]} */
  const stopsOf = (values, middle) => [middle, ...offsetsOf(values).map((offset) => plus(middle, offset))];
  /** @type {(values: Values) => Point[]} */
  const offsetsOf = (values) => field.get(values) ?? [];
  return {
    needs: [],
    anchors: () => [],
    outlines: (values, middle) => [{ points: stopsOf(values, middle), role: "guide" }],
    handles(values, middle) {
      const stops = stopsOf(values, middle);
      const additions = stops.map((stop, index) =>
        index === stops.length - 1 ? plus(stop, NEXT_POINT) : halfway(stop, stops[index + 1]),
      );
      return listHandles(field, offsetsOf(values), middle, additions);
    },
    transform(values, _place, turns) {
      const turned = offsetsOf(values).map((offset) => rotated(offset, turns));
      if (turned.length) field.set(values, turned);
    },
  };
}

/**
 * Returns the part for how far a block slides.
 * @param {Field} field
 * @param {boolean} risesByDefault Whether it slides up by its own height while the offset is left out.
 * @returns {Part}
 */
export function offsetPart(field, risesByDefault) {
  return {
    needs: risesByDefault ? [] : [field],
    anchors: () => [],
    outlines: (values, middle, height) => [
      { points: [middle, plus(middle, field.get(values) ?? [0, height])], role: "guide" },
    ],
    handles: (values, middle, height) => [
      {
        at: plus(middle, field.get(values) ?? [0, height]),
        origin: middle,
        look: "point",
        tip: field.name,
        fields: [field],
        drag(changed, to) {
          field.set(changed, minus(to, middle));
          return `${field.name} ${describePoint(field.get(changed))}`;
        },
      },
    ],
    transform(values, _place, turns) {
      if (field.get(values)) field.set(values, rotated(field.get(values), turns));
    },
  };
}

/**
 * @param {Field} field
 * @param {Values} values
 * @returns {Handle}
 */
function pointHandle(field, values) {
  return {
    at: field.get(values),
    look: "point",
    tip: field.name,
    fields: [field],
    drag(changed, to) {
      field.set(changed, to);
      return `${field.name} ${describePoint(to)}`;
    },
  };
}

/**
 * Returns the handle for a size that reaches equally to both sides of a centre.
 * @param {Field} field
 * @param {Values} values
 * @param {Point} centre
 * @param {number} turns Its direction.
 * @returns {Handle}
 */
function reachHandle(field, values, centre, turns) {
  return {
    at: plus(centre, rotated([field.get(values) / 2, 0], turns)),
    origin: centre,
    look: "size",
    tip: field.name,
    fields: [field],
    drag(changed, to) {
      field.set(changed, clamp(2 * distance(centre, to), field.min, field.max));
      return `${field.name} ${describeLength(field.get(changed))}`;
    },
  };
}

/**
 * Returns a handle for each point of a list, and one for each place at which a point can be added.
 * @param {Field} field
 * @param {Point[]} points
 * @param {Point} origin What the points are measured from.
 * @param {(Point | null)[]} additions For each index, where a point would be added that gets that index.
 */
function listHandles(field, points, origin, additions) {
  /** @type {(index: number, replaced: number) => Handle["drag"]} */
  const put = (index, replaced) => (values, to) => {
    field.set(values, points.toSpliced(index, replaced, minus(to, origin)));
    return describePoint(minus(to, origin));
  };
  const shared = { origin, fields: [field] };
  const canRemove = points.length > field.min || Boolean(field.param?.optional && points.length === 1);
  /** @type {Handle[]} */
  const handles = points.map((point, index) => ({
    ...shared,
    at: plus(origin, point),
    look: "point",
    tip: `${field.name}[${index}]${canRemove ? ". Right-click to remove" : ""}`,
    drag: put(index, 1),
    remove(values) {
      if (canRemove) field.set(values, points.length > 1 ? points.toSpliced(index, 1) : null);
    },
  }));
  if (points.length >= field.max) return handles;
  for (const [index, at] of additions.entries()) {
    if (at)
      handles.push({ ...shared, at, look: "add", tip: "Click or drag to add a point", drag: put(index, 0) });
  }
  return handles;
}
