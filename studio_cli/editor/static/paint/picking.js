/** Finds which blocks of a scene are at a point, and where a block's shapes are. */

import { cached } from "../core/cache.js";
import { IDENTITY, contains, insideGroup, inverse, transformed } from "./geometry.js";
import { hasTileAt } from "./mosaics.js";
import { boundsOf, fillRule, outlineOf } from "./outlines.js";
import { blockOf } from "./painter.js";

/** @import {Group, Point, Scene, Shape} from "./scene.js" */

const tester = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));
/** @type {WeakMap<Scene, Map<string, Shape[]>>} */
const indexes = new WeakMap();

/**
 * Returns the ids of the blocks that are drawn at a point of the world, from front to back.
 * @param {Scene} scene
 * @param {Point} point
 */
export function blocksAt(scene, point) {
  const ids = [...ownersAt(scene.shapes, point, undefined)];
  return [...new Set(ids.reverse())];
}

/**
 * Returns the shapes of each block, by its id. Blocks inside other groups, as on a taunt's cards, are not listed.
 * @param {Scene} scene
 */
export function shapesByBlock(scene) {
  return cached(indexes, scene, () => {
    /** @type {Map<string, Shape[]>} */
    const index = new Map();
    for (const shape of scene.shapes) {
      const id = blockOf(shape);
      if (id) index.set(id, [...(index.get(id) ?? []), shape]);
    }
    return index;
  });
}

/**
 * Yields the block of each shape that covers a point, from back to front.
 * @param {Shape[]} shapes
 * @param {Point} point
 * @param {string | undefined} owner
 * @returns {Generator<string>}
 */
function* ownersAt(shapes, point, owner) {
  for (const shape of shapes) {
    if (!contains(boundsOf(shape), point)) continue;
    if (shape.type === "group") {
      const inner = transformed(inverse(insideGroup(IDENTITY, shape)), point);
      yield* ownersAt(shape.shapes, inner, shape.block ?? owner);
    } else if (owner && covers(shape, point)) {
      yield owner;
    }
  }
}

/**
 * Returns whether a shape covers a point that is within its bounds. A text or an image covers them all.
 * @param {Exclude<Shape, Group>} shape
 * @param {Point} point
 */
function covers(shape, point) {
  if (shape.type === "tileLayer") return hasTileAt(shape, point);
  if (shape.type === "text" || "image" in shape) return true;
  return tester.isPointInPath(outlineOf(shape), ...point, fillRule(shape));
}
