/** Gives the outline and the bounds of each shape. Both are kept for as long as the shape is. */

import { cached } from "../core/cache.js";
import {
  IDENTITY,
  RADIANS_PER_TURN,
  boxAround,
  grown,
  insideGroup,
  nested,
  scaleOf,
  transformed,
  transformedBox,
  union,
} from "./geometry.js";
import { mosaicBounds } from "./mosaics.js";

/** @import {Box, Outlined, Point, Shape, Stroke} from "./scene.js" */
/** @import {Transform} from "./geometry.js" */

/** @type {WeakMap<Shape, Path2D>} */
const outlines = new WeakMap();
/** @type {WeakMap<Shape, Path2D>} */
const lines = new WeakMap();
/** @type {WeakMap<Shape, Box>} */
const bounds = new WeakMap();

/**
 * Returns the path around a shape. Fill it by `fillRule`.
 * @param {Outlined} shape
 */
export function outlineOf(shape) {
  return cached(outlines, shape, () => {
    const path = new Path2D();
    if (shape.type === "polygon") {
      addLine(path, shape.points, true);
    } else if (shape.type === "ellipse") {
      const [across, up] = shape.radii.map(Math.abs);
      path.ellipse(...shape.centre, across, up, shape.angle * RADIANS_PER_TURN, 0, RADIANS_PER_TURN);
    } else if (shape.type === "capsule") {
      addCapsule(path, shape.start, shape.end, shape.radius, shape.endRadius ?? shape.radius);
    } else {
      const points = shape.closed ? [...shape.points, shape.points[0]] : shape.points;
      for (let index = 1; index < points.length; index++) {
        addCapsule(path, points[index - 1], points[index], shape.width / 2, shape.width / 2);
      }
    }
    return path;
  });
}

/**
 * @param {Outlined} shape
 * @returns {CanvasFillRule}
 */
export function fillRule(shape) {
  return shape.type === "polygon" ? "evenodd" : "nonzero";
}

/**
 * Returns the path along the middle of a stroke.
 * @param {Stroke} stroke
 */
export function lineOf(stroke) {
  return cached(lines, stroke, () => {
    const path = new Path2D();
    addLine(path, stroke.points, stroke.closed);
    return path;
  });
}

/**
 * Returns a box that holds a shape, in the coordinates of the list that it is in.
 * @param {Shape} shape
 * @returns {Box}
 */
export function boundsOf(shape) {
  return cached(bounds, shape, () => {
    if (shape.type === "group") {
      const inner = shape.clip ? boundsOf(shape.clip) : union(shape.shapes.map(boundsOf));
      return transformedBox(insideGroup(IDENTITY, shape), inner);
    }
    if (shape.type === "sprite")
      return centredBox(nested(IDENTITY, shape.centre, shape.angle), ...shape.size);
    if (shape.type === "pattern" || shape.type === "tileLayer") return mosaicBounds(shape);
    if (shape.type === "text") {
      // A text that is not centred may lie on either side of its point, since a mirror does not turn it round.
      const width = shape.lettering.width * (shape.align === "centre" ? 1 : 2);
      return centredBox(nested(IDENTITY, shape.at, shape.angle, shape.size), width, shape.lettering.height);
    }
    return exactBounds(shape, IDENTITY);
  });
}

/**
 * Returns the smallest upright box around a transformed shape.
 * @param {Outlined} shape
 * @param {Transform} transform
 * @returns {Box}
 */
export function exactBounds(shape, transform) {
  const scale = scaleOf(transform);
  /** @param {Point[]} points */
  const around = (points) => boxAround(points.map((point) => transformed(transform, point)));
  if (shape.type === "polygon") return around(shape.points);
  if (shape.type === "stroke") return grown(around(shape.points), (scale * shape.width) / 2);
  if (shape.type === "capsule") {
    const start = grown(around([shape.start]), scale * Math.abs(shape.radius));
    return union([start, grown(around([shape.end]), scale * Math.abs(shape.endRadius ?? shape.radius))]);
  }
  const { a, b, c, d, e, f } = nested(transform, shape.centre, shape.angle);
  const across = Math.hypot(a * shape.radii[0], c * shape.radii[1]);
  const up = Math.hypot(b * shape.radii[0], d * shape.radii[1]);
  return { x0: e - across, y0: f - up, x1: e + across, y1: f + up };
}

/**
 * @param {Transform} placement
 * @param {number} width
 * @param {number} height
 */
function centredBox(placement, width, height) {
  return transformedBox(placement, { x0: -width / 2, y0: -height / 2, x1: width / 2, y1: height / 2 });
}

/**
 * @param {Path2D} path
 * @param {Point[]} points
 * @param {boolean} closed
 */
function addLine(path, points, closed) {
  for (const [x, y] of points) path.lineTo(x, y);
  if (closed) path.closePath();
}

/**
 * @param {Path2D} path
 * @param {Point} start
 * @param {Point} end
 * @param {number} startRadius
 * @param {number} endRadius
 */
function addCapsule(path, start, end, startRadius, endRadius) {
  const left = Math.atan2(end[1] - start[1], end[0] - start[0]) + Math.PI / 2;
  const radius = Math.abs(startRadius);
  path.moveTo(start[0] + radius * Math.cos(left), start[1] + radius * Math.sin(left));
  path.arc(...start, radius, left, left + Math.PI);
  path.arc(...end, Math.abs(endRadius), left - Math.PI, left);
  path.closePath();
}
