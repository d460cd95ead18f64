/** Keeps the open film's, skin's or taunt's tracks, and which of their keys are picked. */

import { editsSettled } from "../core/edits.js";
import { forKinds } from "../core/layout.js";
import { showRefusal } from "../core/notices.js";
import { callUnlessRefused, oneAtATime } from "../core/server.js";
import { select, state, subscribe, update } from "../core/store.js";

/** @import {Doc} from "../core/types.js" */
/** @import {Path} from "./values.js" */

/**
 * `studio_cli/editor/tracks.py` describes these.
 * @typedef {{path: Path, value: number, rate: number}} Time
 * @typedef {"whole" | "left" | "right"} Part
 * @typedef {{start: number, end: number | null, sort: string, label: string, fades: [number, number]}
 *   & Record<Part, Time[]>} Span
 * @typedef {{param: string, start: number | null, speed: number, times: number[]}} Lane
 * @typedef {{id: string, after: string | null, plays: boolean, spans: Span[], lanes: Lane[]}} Track
 * @typedef {{length: number, storyTicks: number[], versions: string[], tracks: Track[]}} Layout
 *
 * @typedef {{name: string, track: Track, lane: Lane, index: number, tick: number}} Key
 */

/** @type {Layout} */
const EMPTY = { length: 0, storyTicks: [0], versions: [], tracks: [] };

export const hasStage = forKinds("film", "skin", "taunt");

export const timeline = {
  ...EMPTY,
  /** @type {Doc | null} What the tracks are of. */
  doc: null,
  /** @type {Set<string>} The names of the picked keys. */
  picked: new Set(),
  /** It fires "change" for new tracks and other picked keys, and "busy" when `isBusy()` may have changed. */
  events: new EventTarget(),
};

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;

async function load() {
  const { doc } = state;
  if (!doc || !hasStage() || state.connection !== "open") return;
  /** @type {Layout | null} If it is refused, the last tracks stay, as the stage's last picture does. */
  const layout = await callUnlessRefused("tracks", { ...state.view, file: doc.file });
  if (doc !== state.doc) return;
  if (timeline.doc?.file !== doc.file) Object.assign(timeline, EMPTY, { picked: new Set() });
  Object.assign(timeline, layout, { doc });
  if (state.tick > timeline.length) update({ tick: timeline.length });
  timeline.events.dispatchEvent(new Event("change"));
  announceBusy();
}

function announceBusy() {
  timeline.events.dispatchEvent(new Event("busy"));
}

/** Returns whether the tracks are behind the document, or will soon be. */
export function isBusy() {
  return waiting > 0 || timeline.doc !== state.doc;
}

/**
 * Does some work once the earlier edits are in the tracks, so that quick key presses build on each other.
 * @param {() => unknown} work
 */
export function inTurn(work) {
  const { file } = state;
  waiting += 1;
  announceBusy();
  queue = queue
    .then(async () => {
      await editsSettled();
      if (timeline.doc !== state.doc) await load();
      if (state.file === file) await work();
    })
    .catch(showRefusal)
    .catch(reportError)
    .finally(() => {
      waiting -= 1;
      announceBusy();
    });
  return queue;
}

/**
 * @param {string} id
 * @param {string} param
 * @param {number} index
 */
export function keyName(id, param, index) {
  return `${id}/${param}/${index}`;
}

/**
 * @param {Track} track
 * @param {Lane[]} [lanes]
 * @returns {Key[]}
 */
export function keysOf(track, lanes = track.lanes) {
  return lanes.flatMap((lane) =>
    lane.times.map((time, index) => {
      const tick = (lane.start ?? 0) + Math.round(time / lane.speed);
      return { name: keyName(track.id, lane.param, index), track, lane, index, tick };
    }),
  );
}

export function selectedTracks() {
  return timeline.tracks.filter((track) => state.selection.includes(track.id));
}

export function pickedKeys() {
  const keys = selectedTracks().flatMap((track) => keysOf(track));
  return keys.filter((key) => timeline.picked.has(key.name));
}

/**
 * Picks keys by their names, and selects their blocks. With no keys, the selection stays.
 * @param {string[]} names
 */
export function pick(names) {
  if (names.length) select([...new Set(names.map((name) => name.split("/")[0]))]);
  timeline.picked = new Set(names);
  timeline.events.dispatchEvent(new Event("change"));
}

subscribe(["doc", "view", "connection"], oneAtATime(load));
subscribe(["doc"], announceBusy);
subscribe(["selection"], () => (timeline.picked = new Set(pickedKeys().map((key) => key.name))));
