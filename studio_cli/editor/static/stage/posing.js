/** Turns a change of pose into the commands that write or update a key at the playhead. */

import { addableSpecs, bindingOf, freeId } from "../core/blocks.js";
import { edit } from "../core/edits.js";
import { Refusal, call } from "../core/server.js";
import { state } from "../core/store.js";
import { bounded, toWritten } from "../core/units.js";
import { usualMode } from "../timeline/adding.js";
import { insertKeyOp } from "../timeline/keys.js";
import { inTurn, keyName, pick } from "../timeline/tracks.js";
import { asWritten, fieldOf, locate, rounded, setOp, shifted } from "../timeline/values.js";
import { joints } from "./skeleton.js";

/** @import {Op, Param, Spec} from "../core/types.js" */

/**
 * @typedef {object} Answer `get_pose_key` in `studio_cli/editor/key_values.py` describes it.
 * @property {string | null} block
 * @property {string} param
 * @property {number} start
 * @property {number} at
 * @property {number} index
 * @property {boolean} isNew
 * @property {any} value
 * @property {Record<string, {name: string, value: number, rate: number}>} channels
 *
 * @typedef {Answer & {id: string, actor: string, declared?: Param, spec?: Spec}} PoseKey With `spec`, the block is new.
 */

/** A pose that is reached at a steady speed looks like a machine's. */
const POSE_EASE = "inOut";
const PLACE_CHANNELS = ["x", "lift"];

/**
 * Asks which key holds some channels of an actor at a tick. Rejects with a Refusal.
 * @param {string} actor
 * @param {string[]} channels
 * @param {number} tick
 * @returns {Promise<PoseKey>}
 */
export async function findPoseKey(actor, channels, tick) {
  const args = { ...state.view, file: state.file, actor, channels, tick, selected: state.selection };
  /** @type {Answer} */
  const answer = await call("pose-key", args);
  if (answer.block) {
    const declared = fieldOf(locate(answer.block, [answer.param]).param, "value");
    return { ...answer, id: answer.block, actor, declared };
  }
  for (const spec of addableSpecs("blocks").map(usualMode)) {
    const motion = bindingOf(spec, "motion");
    const keys = spec.params.find(({ name }) => name === motion?.params.keys);
    const declared = fieldOf(keys, "value");
    if (keys && fieldOf(declared, "pose")) {
      return { ...answer, id: freeId("pose"), param: keys.name, actor, declared, spec };
    }
  }
  const hint = "The profile needs a block whose motion has keys of whole poses.";
  throw new Refusal([{ rule: "usage", found: "There is no block to hold this pose", hint }]);
}

/**
 * Returns the commands that change channels of a key.
 * @param {PoseKey} key
 * @param {Record<string, number>} changes By how much each channel changes on the stage, in stored units.
 * @returns {Op[]}
 */
export function poseOps(key, changes) {
  const value = asWritten(roundedPose(key.value), key.declared);
  /** @type {Op[]} */
  const ops = [];
  for (const [channel, change] of Object.entries(changes)) {
    const { name, value: now, rate } = key.channels[channel];
    const isPlace = PLACE_CHANNELS.includes(channel);
    const steps = isPlace ? [name] : ["joints", name];
    const unit = isPlace ? "length" : "angle";
    const declared = fieldOf(isPlace ? key.declared : fieldOf(key.declared, "joints"), name);
    const stored = bounded(rounded(now + change * rate, unit), declared);
    if (!declared || stored === rounded(now, unit)) continue;
    const path = [key.param, key.index, "value", ...steps];
    const old = key.isNew ? undefined : locate(key.id, path).written;
    const written =
      typeof old === "object" ? shifted(old, stored - now, unit) : asWritten(stored, declared, old);
    ops.push(setOp(key.id, path, written));
    if (isPlace) value[name] = written;
    else value.joints = { ...value.joints, [name]: written };
  }
  return key.isNew && ops.length ? [newKeyOp(key, value)] : ops;
}

/**
 * Gives an actor one of the rig's named poses at the playhead.
 * @param {string} actor
 * @param {string} pose Such as "builtin:guard".
 */
export function strikePose(actor, pose) {
  const { tick } = state;
  inTurn(async () => {
    const base = state.doc?.hash;
    const names = joints().map(({ name }) => name);
    const key = await findPoseKey(actor, names, tick);
    const path = [key.param, key.index, "value"];
    let ops = [setOp(key.id, [...path, "pose"], pose)];
    if (key.isNew) {
      ops = [
        newKeyOp(key, { pose, ...asWritten(roundedPose({ ...key.value, joints: null }), key.declared) }),
      ];
    } else if (locate(key.id, [...path, "joints"]).written) {
      ops.push(setOp(key.id, [...path, "joints"], null));
    }
    if (await edit(ops, { base })) pickPoseKey(key);
  });
}

/** @param {PoseKey} key */
export function pickPoseKey(key) {
  pick([keyName(key.id, key.param, key.index)]);
}

/** @param {Record<string, any>} value In stored units. */
function roundedPose(value) {
  const result = { ...value };
  for (const name of PLACE_CHANNELS.filter((each) => each in value))
    result[name] = rounded(value[name], "length");
  if (value.joints) {
    const angles = Object.entries(value.joints).map(([name, angle]) => [name, rounded(angle, "angle")]);
    result.joints = Object.fromEntries(angles);
  }
  return result;
}

/**
 * Returns the command that inserts a key, or that adds a motion with it.
 * @param {PoseKey} key
 * @param {any} value As it is written.
 * @returns {Op}
 */
function newKeyOp(key, value) {
  const { spec } = key;
  if (!spec) return insertKeyOp(key.id, key.param, key.index, key.at, value, POSE_EASE);
  /** @type {Record<string, any>} */
  const p = {};
  const actor = bindingOf(spec, "motion")?.params.actor;
  const start = bindingOf(spec, "window")?.params.at;
  const { tag, example } = state.profile?.blocks[spec.type] ?? spec;
  if (tag && example[tag]) p[tag] = example[tag];
  if (actor) p[actor] = key.actor;
  if (start && key.start) p[start] = toWritten(key.start, "time");
  const at = start ? key.at : key.start + key.at;
  p[key.param] = [{ at: toWritten(at, "time"), value, ease: POSE_EASE }];
  return { op: "add", block: { id: key.id, type: spec.type, p } };
}
