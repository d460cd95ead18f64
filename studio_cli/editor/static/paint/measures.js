/** Small sums on points in millimetres, and how lengths are read out. */

import { RADIANS_PER_TURN } from "./geometry.js";

/** @import {Box, Point} from "./scene.js" */

export const MM_PER_METRE = 1000;

/** @type {(one: Point, other: Point) => Point} */
export const plus = (one, other) => [one[0] + other[0], one[1] + other[1]];

/** @type {(one: Point, other: Point) => Point} */
export const minus = (one, other) => [one[0] - other[0], one[1] - other[1]];

/** @type {(point: Point, factor: number) => Point} */
export const times = ([x, y], factor) => [x * factor, y * factor];

/** @type {(one: Point, other: Point) => Point} */
export const halfway = (one, other) => times(plus(one, other), 0.5);

/** @type {(point: Point) => Point} */
export const toMetres = (point) => times(point, 1 / MM_PER_METRE);

/** @type {(point: Point) => Point} */
export const toMillimetres = (point) => times(point, MM_PER_METRE);

/**
 * Returns the whole numbers from the lower of two to the higher.
 * @param {number} one
 * @param {number} other
 */
export function between(one, other) {
  return Array.from({ length: Math.abs(one - other) + 1 }, (_, index) => Math.min(one, other) + index);
}

/**
 * Returns a point turned anticlockwise about the origin.
 * @param {Point} point
 * @param {number} turns
 * @returns {Point}
 */
export function rotated([x, y], turns) {
  const cos = Math.cos(turns * RADIANS_PER_TURN);
  const sin = Math.sin(turns * RADIANS_PER_TURN);
  return [x * cos - y * sin, x * sin + y * cos];
}

/** @param {number} length */
export function describeLength(length) {
  return `${inMetres(length)} m`;
}

/** @param {Point} point */
export function describePoint([x, y]) {
  return `${inMetres(x)}, ${inMetres(y)} m`;
}

/** @param {Box} box */
export function describeSize({ x0, y0, x1, y1 }) {
  return `${inMetres(x1 - x0)} × ${inMetres(y1 - y0)} m`;
}

/** @param {number} length */
function inMetres(length) {
  return Math.round(length) / MM_PER_METRE + 0;
}
