/**
 * Finds the angles that take a dragged joint to the mouse, and lays out bones as `packs/animation/skeleton.py` does.
 *
 * Points are in mm of the stage. Angles are in stored units, and are the figure's own: they are mirrored with it.
 */

import { clamp } from "../core/numbers.js";
import { state } from "../core/store.js";
import { TURN } from "../core/units.js";
import { distance } from "../paint/geometry.js";
import { plus, rotated } from "../paint/measures.js";

/** @import {Point} from "../paint/scene.js" */
/** @import {Bones, Figure} from "./picture.js" */

/**
 * @typedef {object} Joint As the profile's rig declares it.
 * @property {string} name
 * @property {string} [parent]
 * @property {number} length
 * @property {number} radius
 * @property {number} direction
 * @property {[number, number]} [limits]
 * @property {number} [bend]
 * @property {boolean} [fromStart]
 * @property {boolean} [far]
 * @property {boolean} [face]
 */

/** A limb that is folded less than this counts as straight, and bends the natural way. */
const STRAIGHT = TURN / 36;

/** @returns {Joint[]} */
export function joints() {
  return state.profile?.rig.joints ?? [];
}

/**
 * Returns the index of a joint's parent, or -1 for the root.
 * @param {number} index
 */
function parentOf(index) {
  return joints().findIndex(({ name }) => name === joints()[index].parent);
}

/**
 * Returns the joints that turn when the end of a bone is dragged: both bones of a limb for its wrist or foot.
 * @param {number} index
 */
export function chainOf(index) {
  const parent = parentOf(index);
  return joints()[parent]?.bend ? [parent, index] : [index];
}

/**
 * Returns the same direction as an angle, as near as can be to another.
 * @param {number} angle
 * @param {number} near
 */
export function nearest(angle, near) {
  return angle - Math.round((angle - near) / TURN) * TURN;
}

/**
 * Returns the figure's angles with a chain of one or two bones turned so that its end comes nearest to a target.
 * @param {Figure} figure As it was when the drag began.
 * @param {number[]} chain
 * @param {Point} target
 * @param {number[]} last The angles of a moment ago, so that a joint can be wound past half a turn.
 */
export function reach(figure, chain, target, last) {
  const [first, second] = chain;
  const joint = joints()[first];
  const [pivot] = figure.bones[first];
  const angles = [...figure.angles];
  let aim = angleOf((target[0] - pivot[0]) * figure.facing, target[1] - pivot[1]);
  if (second !== undefined) {
    const lower = joints()[second];
    const skew = lower.direction - joint.direction;
    const foldNow = nearest(angles[second] + skew, 0);
    const side = Math.abs(foldNow) > STRAIGHT ? Math.sign(foldNow) : (joint.bend ?? 1);
    const cosine =
      (distance(pivot, target) ** 2 - joint.length ** 2 - lower.length ** 2) /
      (2 * joint.length * lower.length);
    const fold = (side * Math.acos(clamp(cosine, -1, 1)) * TURN) / (2 * Math.PI);
    angles[second] = limited(lower, nearest(fold - skew, angles[second] - foldNow));
    const [along, across] = rotated([lower.length, 0], (angles[second] + skew) / TURN);
    aim -= angleOf(joint.length + along, across);
  }
  const turn = aim - joint.direction - rotationOf(parentOf(first), angles);
  angles[first] = limited(joint, nearest(turn, last[first]));
  return angles;
}

/**
 * Returns the bones of a figure with other angles. Its lowest point stays as far above the ground as `lift`.
 * @param {Figure} figure
 * @param {number[]} angles
 * @returns {Bones}
 */
export function layOut(figure, angles) {
  /** @type {Bones} */
  const bones = [];
  let lowest = Infinity;
  for (const [index, joint] of joints().entries()) {
    const start = bones[parentOf(index)]?.[joint.fromStart ? 0 : 1] ?? figure.bones[0][0];
    const [forward, up] = rotated([joint.length, 0], (joint.direction + rotationOf(index, angles)) / TURN);
    bones.push([start, [start[0] + forward * figure.facing, start[1] + up]]);
    lowest = Math.min(lowest, start[1] - (joint.face ? 0 : joint.radius), start[1] + up - joint.radius);
  }
  return moved(bones, [0, figure.lift - lowest]);
}

/**
 * @param {Bones} bones
 * @param {Point} move
 * @returns {Bones}
 */
export function moved(bones, move) {
  return bones.map(([start, end]) => [plus(start, move), plus(end, move)]);
}

/**
 * @param {number} x
 * @param {number} y
 */
function angleOf(x, y) {
  return (Math.atan2(y, x) * TURN) / (2 * Math.PI);
}

/**
 * Returns the sum of the angles from the root down to a joint.
 * @param {number} index
 * @param {number[]} angles
 * @returns {number}
 */
function rotationOf(index, angles) {
  return index < 0 ? 0 : angles[index] + rotationOf(parentOf(index), angles);
}

/**
 * Keeps an angle within its joint's limits. Only a taunt has to.
 * @param {Joint} joint
 * @param {number} angle
 */
function limited({ limits }, angle) {
  if (!limits || state.doc?.kind !== "taunt") return angle;
  return clamp(angle, ...limits);
}
