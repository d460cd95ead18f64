/** The parts of a block that have a size: boxes, posts, things that stand, discs and levels. */

import { clamp } from "../core/numbers.js";
import { boxAround, corners, distance, middle } from "../paint/geometry.js";
import { describeLength, describeSize, plus, rotated } from "../paint/measures.js";

/** @import {Box, Point} from "../paint/scene.js" */
/** @import {Field, Handle, Outline, Part, Slots} from "./parts.js" */
/** @import {Values} from "./values.js" */

/**
 * @typedef {object} Sizing How a part's values make a box.
 * @property {Field[]} needs
 * @property {(values: Values) => Box} get
 * @property {(values: Values, box: Box) => void} set
 * @property {Range | null} width Null if it cannot change.
 * @property {Range | null} height
 *
 * @typedef {{min: number, max: number}} Range
 */

/** Dragging one edge past the other stops here. */
const ANY_SIZE = { min: 50, max: Infinity };
const CIRCLE_SIDES = 48;
/** In pixels. Handles stand off a box, so that a thin one can still be grabbed to move it. */
const STAND_OFF = 4;
/** @type {[Point, string][]} The sides that each handle moves, and its cursor. */
const SIZE_HANDLES = [
  [[-1, -1], "nesw-resize"],
  [[1, 1], "nesw-resize"],
  [[-1, 1], "nwse-resize"],
  [[1, -1], "nwse-resize"],
  [[-1, 0], "ew-resize"],
  [[1, 0], "ew-resize"],
  [[0, -1], "ns-resize"],
  [[0, 1], "ns-resize"],
];

/**
 * Returns the part for a box that is given by its edges.
 * @param {Slots} slots
 * @param {Outline["role"]} role
 * @returns {Part}
 */
export function boxPart({ x0, y0, x1, y1 }, role) {
  /** @type {Sizing} */
  const sizing = {
    needs: [x0, y0, x1, y1],
    get: (values) => ({ x0: x0.get(values), y0: y0.get(values), x1: x1.get(values), y1: y1.get(values) }),
    set(values, box) {
      x0.set(values, box.x0);
      y0.set(values, box.y0);
      x1.set(values, box.x1);
      y1.set(values, box.y1);
    },
    width: ANY_SIZE,
    height: ANY_SIZE,
  };
  return {
    ...sizedPart(sizing, role),
    anchors: (values) => corners(sizing.get(values)),
    transform: (values, place) => sizing.set(values, boxAround(corners(sizing.get(values)).map(place))),
  };
}

/**
 * Returns the part for a box that stands on a point.
 * @param {Slots} slots
 */
export function standingPart({ at, width, height }) {
  return sizedPart({
    needs: [at, width, height],
    get: (values) => upright(at.get(values), width.get(values), height.get(values)),
    set(values, box) {
      at.set(values, [middle(box)[0], box.y0]);
      width.set(values, box.x1 - box.x0);
      height.set(values, box.y1 - box.y0);
    },
    width: width.param && width,
    height: height.param && height,
  });
}

/**
 * Returns the part for a post, such as a ladder.
 * @param {Slots} slots
 */
export function postPart({ x, y0, y1, width }) {
  return sizedPart({
    needs: [x, y0, y1, width],
    get: (values) =>
      upright([x.get(values), y0.get(values)], width.get(values), y1.get(values) - y0.get(values)),
    set(values, box) {
      x.set(values, middle(box)[0]);
      y0.set(values, box.y0);
      y1.set(values, box.y1);
      width.set(values, box.x1 - box.x0);
    },
    width: width.param && width,
    height: ANY_SIZE,
  });
}

/**
 * @param {Slots} slots
 * @param {Outline["role"]} role
 * @returns {Part}
 */
export function discPart({ at, radius }, role) {
  /** @type {(values: Values, to: Point) => string} */
  const reachTo = (values, to) => {
    radius.set(values, clamp(distance(at.get(values), to), radius.min, radius.max));
    return `radius ${describeLength(radius.get(values))}`;
  };
  return {
    needs: [at, radius],
    anchors: (values) => [at.get(values)],
    outlines(values) {
      const points = Array.from({ length: CIRCLE_SIDES }, (_, side) =>
        plus(at.get(values), rotated([radius.get(values), 0], side / CIRCLE_SIDES)),
      );
      return [{ points, role, closed: true }];
    },
    handles(values) {
      if (!radius.param) return [];
      /** @type {Point} */
      const rim = plus(at.get(values), [radius.get(values), 0]);
      /** @type {Handle["drag"]} */
      const drag = (changed, to) => reachTo(changed, [to[0], rim[1]]);
      return [{ at: rim, look: "size", cursor: "ew-resize", tip: radius.name, fields: [radius], drag }];
    },
    transform: (values, place) => at.set(values, place(at.get(values))),
    stretch(values, from, to) {
      at.set(values, from);
      reachTo(values, to);
    },
  };
}

/**
 * Returns the part for a height that something rises to.
 * @param {Field} field
 * @returns {Part}
 */
export function levelPart(field) {
  return {
    needs: [field],
    anchors: () => [],
    outlines: (values, centre) => [{ points: [centre, [centre[0], field.get(values)]], role: "guide" }],
    handles: (values, [x]) => [
      {
        at: [x, field.get(values)],
        look: "point",
        cursor: "ns-resize",
        tip: field.name,
        fields: [field],
        drag(changed, [, y]) {
          field.set(changed, y);
          return `${field.name} ${describeLength(y)}`;
        },
      },
    ],
    transform(values, place, turns) {
      if (!turns) field.set(values, place([0, field.get(values)])[1]);
    },
  };
}

/**
 * Returns a part with handles on its sides. It stays upright, and snaps by the middle of its bottom edge.
 * @param {Sizing} sizing
 * @param {Outline["role"]} role
 * @returns {Part}
 */
function sizedPart(sizing, role = "body") {
  return {
    needs: sizing.needs,
    anchors(values) {
      const box = sizing.get(values);
      return [[middle(box)[0], box.y0]];
    },
    outlines: (values) => [{ points: corners(sizing.get(values)), role, closed: true }],
    handles: (values) =>
      SIZE_HANDLES.filter(([[across, up]]) => (!across || sizing.width) && (!up || sizing.height)).map(
        ([sides, cursor]) => sizeHandle(sizing, sizing.get(values), sides, cursor),
      ),
    transform(values, place) {
      const box = sizing.get(values);
      const [x, y] = place(middle(box));
      const height = box.y1 - box.y0;
      sizing.set(values, upright([x, y - height / 2], box.x1 - box.x0, height));
    },
    stretch(values, from, to) {
      const old = sizing.get(values);
      const drawn = boxAround([from, to]);
      // A drag along one axis keeps the usual size on the other.
      const width = fitted(drawn.x1 - drawn.x0 || null, sizing.width) ?? old.x1 - old.x0;
      const height = fitted(drawn.y1 - drawn.y0 || null, sizing.height) ?? old.y1 - old.y0;
      sizing.set(values, upright([middle(drawn)[0], drawn.y0], width, height));
    },
  };
}

/**
 * @param {Sizing} sizing
 * @param {Box} box
 * @param {Point} sides On each axis: -1 for the low side, 1 for the high side, or 0 for neither.
 * @param {string} cursor
 * @returns {Handle}
 */
function sizeHandle(sizing, box, [across, up], cursor) {
  const [x, y] = middle(box);
  return {
    at: [x + (across * (box.x1 - box.x0)) / 2, y + (up * (box.y1 - box.y0)) / 2],
    out: [across * STAND_OFF, up * STAND_OFF],
    look: "size",
    cursor,
    tip: "Drag to resize",
    fields: sizing.needs,
    drag(values, [toX, toY]) {
      const sized = { ...box };
      if (across < 0) sized.x0 = box.x1 - Number(fitted(box.x1 - toX, sizing.width));
      if (across > 0) sized.x1 = box.x0 + Number(fitted(toX - box.x0, sizing.width));
      if (up < 0) sized.y0 = box.y1 - Number(fitted(box.y1 - toY, sizing.height));
      if (up > 0) sized.y1 = box.y0 + Number(fitted(toY - box.y0, sizing.height));
      sizing.set(values, sized);
      return describeSize(sized);
    },
  };
}

/**
 * Returns the nearest size that a range allows, or null if there is no size or no range.
 * @param {number | null} size
 * @param {Range | null} range
 */
function fitted(size, range) {
  if (size === null || !range) return null;
  return clamp(size, range.min, range.max);
}

/**
 * @param {Point} base The middle of its bottom edge.
 * @param {number} width
 * @param {number} height
 * @returns {Box}
 */
function upright([x, y], width, height) {
  return { x0: x - width / 2, y0: y, x1: x + width / 2, y1: y + height };
}
