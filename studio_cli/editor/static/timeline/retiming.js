/** Plans the moving of spans, edges and keys in time: how far they can go, and the commands that take them there. */

import { clamp } from "../core/numbers.js";
import { keyName, keysOf, timeline } from "./tracks.js";
import { locate, shiftOps } from "./values.js";

/** @import {Key, Part, Span, Time, Track} from "./tracks.js" */

/**
 * @typedef {object} Retiming
 * @property {(Time & {id: string})[]} times What changes in the document.
 * @property {Map<Span, Part>} spans What moves on the timeline, with what is tied to it.
 * @property {Set<string>} keys The names of the keys that move.
 * @property {number} least In ticks: how far it can go to the left, as a negative number.
 * @property {number} most
 */

/**
 * Plans to move one part of some spans. A block that is tied to a moving mark goes with it, and keeps its offset.
 * @param {{track: Track, span: Span}[]} chosen
 * @param {Part} part
 * @returns {Retiming}
 */
export function retimeSpans(chosen, part) {
  const plan = emptyPlan();
  const movable = chosen.filter(({ span }) => span[part].length > 0);
  const marks = movable.filter(({ span }) => span.sort === "mark").map(({ track }) => track.id);
  const followers = timeline.tracks.filter((track) => track.after && marks.includes(track.after));
  for (const { track, span } of movable) {
    if (followers.includes(track)) continue;
    plan.spans.set(span, part);
    for (const time of span[part]) addTime(plan, track.id, time);
    const width = (span.end ?? timeline.length) - span.start;
    if (part === "left") plan.most = Math.min(plan.most, Math.max(0, width - 1));
    if (part === "right") plan.least = Math.max(plan.least, Math.min(0, 1 - width));
    keepClearOfOtherStretches(plan, track, span, part, movable);
  }
  for (const span of followers.flatMap((track) => track.spans)) plan.spans.set(span, "whole");
  for (const track of timeline.tracks) {
    const own = track.spans.find((span) => span.sort === "window" || span.sort === "motion");
    if (!own || !plan.spans.has(own) || part === "right") continue;
    for (const lane of track.lanes.filter(({ start }) => start !== null)) {
      for (const key of keysOf(track, [lane])) plan.keys.add(key.name);
    }
  }
  return plan;
}

/**
 * Plans to move keys. A key stops next to a neighbour that stays, since each builds on the one before it.
 * @param {Key[]} keys
 * @returns {Retiming}
 */
export function retimeKeys(keys) {
  const plan = emptyPlan();
  plan.keys = new Set(keys.map((key) => key.name));
  for (const { track, lane, index } of keys) {
    const value = lane.times[index];
    addTime(plan, track.id, { path: [lane.param, index, "at"], value, rate: lane.speed });
    /** @param {number} other */
    const stays = (other) => other in lane.times && !plan.keys.has(keyName(track.id, lane.param, other));
    if (stays(index - 1)) limit(plan, lane.times[index - 1] + 1 - value, Infinity, lane.speed);
    if (stays(index + 1)) limit(plan, -Infinity, lane.times[index + 1] - 1 - value, lane.speed);
  }
  return plan;
}

/**
 * Returns as much of a move as a plan allows.
 * @param {Retiming} plan
 * @param {number} ticks
 */
export function allowed(plan, ticks) {
  return clamp(Math.round(ticks), plan.least, plan.most) + 0;
}

/**
 * @param {Retiming} plan
 * @param {number} ticks
 */
export function retimingOps(plan, ticks) {
  const move = allowed(plan, ticks);
  return plan.times.flatMap(({ id, path, value, rate }) =>
    shiftOps(id, path, value, Math.round(move * rate)),
  );
}

/** @returns {Retiming} */
function emptyPlan() {
  return { times: [], spans: new Map(), keys: new Set(), least: -Infinity, most: Infinity };
}

/**
 * @param {Retiming} plan
 * @param {string} id
 * @param {Time} time
 */
function addTime(plan, id, time) {
  const { param } = locate(id, time.path);
  plan.times.push({ ...time, id });
  limit(plan, (param?.min ?? 0) - time.value, (param?.max ?? Infinity) - time.value, time.rate);
}

/**
 * Narrows a plan, so that a value which changes at this rate changes by no less and no more than given.
 * @param {Retiming} plan
 * @param {number} least
 * @param {number} most
 * @param {number} rate
 */
function limit(plan, least, most, rate) {
  const ends = [least / rate, most / rate];
  plan.least = Math.max(plan.least, Math.ceil(Math.min(...ends)));
  plan.most = Math.min(plan.most, Math.floor(Math.max(...ends)));
}

/**
 * Keeps a stretch of slow motion from running into another that stays.
 * @param {Retiming} plan
 * @param {Track} track
 * @param {Span} span
 * @param {Part} part
 * @param {{span: Span}[]} moving
 */
function keepClearOfOtherStretches(plan, track, span, part, moving) {
  if (span.sort !== "slow") return;
  const others = track.spans.filter(
    (each) => each.sort === "slow" && !moving.some((one) => one.span === each),
  );
  for (const other of others) {
    const gapBefore = span.start - (other.end ?? 0);
    const gapAfter = other.start - (span.end ?? 0);
    if (gapBefore >= 0 && part !== "right") limit(plan, -gapBefore, Infinity, 1);
    if (gapAfter >= 0 && part !== "left") limit(plan, -Infinity, gapAfter, 1);
  }
}
