/** Works with boxes, and with the transforms that place shapes. */

/** @import {Box, Camera, Group, Point} from "./scene.js" */

/**
 * Maps (x, y) to (a x + c y + e, b x + d y + f), as a canvas does. It is far cheaper to make than a DOMMatrix.
 * @typedef {{a: number, b: number, c: number, d: number, e: number, f: number}} Transform
 */

export const RADIANS_PER_TURN = 2 * Math.PI;
/** @type {Transform} */
export const IDENTITY = { a: 1, b: 0, c: 0, d: 1, e: 0, f: 0 };
const MIN_CAMERA_HEIGHT = 0.001;

/**
 * Returns the transform of things that are mirrored, scaled, turned and then moved, inside another transform.
 * @param {Transform} outer
 * @param {Point} at
 * @returns {Transform}
 */
export function nested(outer, at, angle = 0, scale = 1, mirrored = false) {
  const cos = scale * Math.cos(angle * RADIANS_PER_TURN);
  const sin = scale * Math.sin(angle * RADIANS_PER_TURN);
  const side = mirrored ? -1 : 1;
  const [e, f] = transformed(outer, at);
  return {
    a: side * (outer.a * cos + outer.c * sin),
    b: side * (outer.b * cos + outer.d * sin),
    c: outer.c * cos - outer.a * sin,
    d: outer.d * cos - outer.b * sin,
    e,
    f,
  };
}

/**
 * Returns the transform of a group's shapes.
 * @param {Transform} outer
 * @param {Group} group
 */
export function insideGroup(outer, group) {
  const isInPlace = !group.at[0] && !group.at[1] && !group.angle && group.scale === 1 && !group.mirrored;
  if (isInPlace) return outer;
  return nested(outer, group.at, group.angle, group.scale, group.mirrored);
}

/**
 * @param {Transform} transform
 * @param {Point} point
 * @returns {Point}
 */
export function transformed({ a, b, c, d, e, f }, [x, y]) {
  return [a * x + c * y + e, b * x + d * y + f];
}

/**
 * @param {Transform} transform
 * @returns {Transform}
 */
export function inverse({ a, b, c, d, e, f }) {
  const area = a * d - b * c;
  return {
    a: d / area,
    b: -b / area,
    c: -c / area,
    d: a / area,
    e: (c * f - d * e) / area,
    f: (b * e - a * f) / area,
  };
}

/**
 * Returns how many pixels one unit becomes.
 * @param {Transform} transform
 */
export function scaleOf({ a, b }) {
  return Math.sqrt(a * a + b * b);
}

/**
 * Returns the transform from screen heights, measured from the middle of a picture, to its pixels.
 * @param {number} width
 * @param {number} height
 * @returns {Transform}
 */
export function screenTransform(width, height) {
  return { a: height, b: 0, c: 0, d: -height, e: width / 2, f: height / 2 };
}

/**
 * Returns the transform from the world's metres to the pixels of a picture.
 * @param {Camera} camera
 * @param {number} width
 * @param {number} height
 */
export function worldTransform(camera, width, height) {
  const zoom = 1 / Math.max(camera.height, MIN_CAMERA_HEIGHT);
  const turned = nested(screenTransform(width, height), [0, 0], -camera.angle, zoom);
  return nested(turned, [-camera.centre[0], -camera.centre[1]]);
}

/**
 * Returns the smallest box around points. With no points, it is a box that overlaps nothing.
 * @param {Iterable<Point>} points
 * @returns {Box}
 */
export function boxAround(points) {
  const box = { x0: Infinity, y0: Infinity, x1: -Infinity, y1: -Infinity };
  for (const [x, y] of points) {
    box.x0 = Math.min(box.x0, x);
    box.y0 = Math.min(box.y0, y);
    box.x1 = Math.max(box.x1, x);
    box.y1 = Math.max(box.y1, y);
  }
  return box;
}

/**
 * Returns the smallest box around boxes.
 * @param {Box[]} boxes
 */
export function union(boxes) {
  return boxAround(boxes.filter(isSomewhere).flatMap(corners));
}

/**
 * Returns whether a box was made around at least one point.
 * @param {Box} box
 */
export function isSomewhere(box) {
  return box.x0 <= box.x1;
}

/**
 * @param {Box} box
 * @returns {Point[]}
 */
export function corners({ x0, y0, x1, y1 }) {
  return [
    [x0, y0],
    [x1, y0],
    [x1, y1],
    [x0, y1],
  ];
}

/**
 * @param {Box} box
 * @returns {Point}
 */
export function middle({ x0, y0, x1, y1 }) {
  return [(x0 + x1) / 2, (y0 + y1) / 2];
}

/**
 * @param {Box} box
 * @param {number} by
 * @returns {Box}
 */
export function grown({ x0, y0, x1, y1 }, by) {
  return { x0: x0 - by, y0: y0 - by, x1: x1 + by, y1: y1 + by };
}

/**
 * Returns the upright box around a transformed box.
 * @param {Transform} transform
 * @param {Box} box
 * @returns {Box}
 */
export function transformedBox(transform, box) {
  if (!isSomewhere(box)) return box;
  const [x, y] = transformed(transform, middle(box));
  const width = box.x1 - box.x0;
  const height = box.y1 - box.y0;
  const across = (Math.abs(transform.a) * width + Math.abs(transform.c) * height) / 2;
  const up = (Math.abs(transform.b) * width + Math.abs(transform.d) * height) / 2;
  return { x0: x - across, y0: y - up, x1: x + across, y1: y + up };
}

/**
 * @param {Box} one
 * @param {Box} other
 */
export function overlaps(one, other) {
  return one.x0 <= other.x1 && other.x0 <= one.x1 && one.y0 <= other.y1 && other.y0 <= one.y1;
}

/**
 * @param {Box} box
 * @param {Point} point
 */
export function contains(box, [x, y]) {
  return box.x0 <= x && x <= box.x1 && box.y0 <= y && y <= box.y1;
}

/**
 * @param {Point} one
 * @param {Point} other
 */
export function distance(one, other) {
  return Math.hypot(one[0] - other[0], one[1] - other[1]);
}
