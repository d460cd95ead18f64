/** Plays the open map with the keyboard. The server runs the match, and this page keeps its clock. */

import { h } from "../core/dom.js";
import { editsSettled } from "../core/edits.js";
import { showRefusal, toast } from "../core/notices.js";
import { call, oneAtATime } from "../core/server.js";
import { state, subscribe, update } from "../core/store.js";
import { additionsSettled } from "../map/clipboard.js";
import { view as mapView } from "../map/picture.js";
import { unpack } from "../paint/scene.js";
import { View } from "../paint/view.js";
import { Buttons } from "./buttons.js";
import { Clock, MAX_TICKS_BEHIND } from "./clock.js";
import { extended, forgetHistory } from "./history.js";
import { BOTS, chooseReplay, rememberRun } from "./replays.js";

/** @import {Point} from "../paint/scene.js" */

/**
 * @typedef {object} Match What the server said as a run started, and what it was started with.
 * @property {string} file
 * @property {string | null} pack
 * @property {number} seed
 * @property {number} spawn
 * @property {number} spawns
 * @property {number} bots
 * @property {string} colour
 * @property {boolean} hasCameraRule
 * @property {number} lastTick
 *
 * @typedef {{head: Point, alive: boolean, health: number, deaths: number, killedBy: string}} Player
 */

export const view = new View(
  h("div", { class: "play-view", tabindex: 0, role: "application", "aria-label": "Game" }),
);
export const buttons = new Buttons(view.element);
/** It fires "change" when a run starts, pauses or ends, and "frame" for each new scene. */
export const events = new EventTarget();

export const run = {
  /** @type {Match | null} It is null until the server has started it. */
  match: null,
  /** @type {Player | null} The player as the view's scene has it. */
  player: null,
  isPaused: false,
  bots: 3,
  spawn: 0,
  /** @type {boolean | null} Whether the camera follows the player. Null leaves it to the map. */
  follows: null,
};

/** @type {string[]} The buttons of each tick that is due, and that the server has not been sent. */
let unsent = [];
/** Whether the server should start a new run before anything else. */
let wantsStart = false;
/** @type {Promise<unknown>} It settles once the last run that was ended can be replayed. */
export let runEnded = Promise.resolve();

const clock = new Clock((ticks) => {
  const room = MAX_TICKS_BEHIND - unsent.length;
  for (let count = Math.min(ticks, room); count > 0; count--) unsent.push(buttons.nextTick());
  talkToServer();
});

/** Starts the map as it now stands, or starts it again. */
export function startRun() {
  chooseReplay(BOTS);
  clock.stop();
  wantsStart = true;
  run.isPaused = false;
  update({ mode: "play" });
  // A field that is being typed in commits its value as it loses the focus.
  view.element.focus();
  events.dispatchEvent(new Event("change"));
  talkToServer();
}

/** Goes back to editing. */
export function endRun() {
  update({ mode: "edit", tick: 0 });
  mapView.element.focus();
}

/** @param {boolean} isPaused */
export function setPaused(isPaused) {
  if (state.mode !== "play") return;
  run.isPaused = isPaused;
  clock.stop();
  if (!isPaused) view.element.focus();
  if (!isPaused && run.match && !wantsStart) {
    buttons.forgetTaps();
    clock.start();
  }
  events.dispatchEvent(new Event("change"));
}

export function isFollowing() {
  return run.follows ?? run.match?.hasCameraRule ?? false;
}

export function switchCamera() {
  run.follows = !isFollowing();
  talkToServer();
}

/** Makes the one call that is needed next. They go one at a time, so the server gets them in order. */
const talkToServer = oneAtATime(async () => {
  if (state.mode !== "play") return;
  try {
    if (wantsStart) await startOnServer();
    if (run.match && !wantsStart) await advance(run.match);
  } catch (error) {
    if (state.mode !== "play") return;
    endRun();
    showRefusal(error);
  }
});

async function startOnServer() {
  await Promise.all([runEnded, additionsSettled(), editsSettled()]);
  const { doc } = state;
  if (!doc || state.mode !== "play") return;
  wantsStart = false;
  const switches = { ...state.view, file: doc.file, bots: run.bots, spawn: run.spawn };
  run.match = null;
  const started = await call("run-start", switches);
  if (state.mode !== "play") {
    await call("run-end");
    return;
  }
  run.match = { ...started, file: doc.file, pack: doc.pack, seed: switches.seed };
  unsent = [];
  forgetHistory();
  setPaused(run.isPaused);
}

/** @param {Match} match */
async function advance(match) {
  const frame = await call("run-advance", {
    buttons: unsent.splice(0),
    cam: isFollowing() ? "follow" : "fit",
    since: view.scene?.frame,
    first: state.history.until + 1,
  });
  const scene = await unpack(frame.scene, view.scene);
  if (run.match !== match) return;
  view.show(scene);
  run.player = frame.player;
  const history = extended(state.history, frame.changes, frame.tick);
  update({ tick: frame.tick, signals: frame.signals, nodeStates: frame.states, history });
  events.dispatchEvent(new Event("frame"));
  if (frame.tick < match.lastTick) return;
  endRun();
  toast("The run has reached ten minutes, which is the longest");
}

/** Stops the run, however play was left, and keeps its buttons for the scrubber. */
function leavePlay() {
  const { match } = run;
  clock.stop();
  Object.assign(run, { match: null, player: null });
  view.show(null);
  if (!match) return;
  forgetHistory();
  if (state.connection !== "open") return;
  const { file, bots, seed } = match;
  runEnded = call("run-end").then((ended) => rememberRun(file, { ...ended, bots, seed }), showRefusal);
}

view.canPanAndZoom = false;
buttons.addEventListener("change", () => clock.hurry());
view.element.addEventListener("blur", () => setPaused(true));
subscribe(["mode"], ({ mode }) => mode === "play" || leavePlay());
subscribe(["connection"], ({ connection, mode }) => connection === "lost" && mode === "play" && endRun());
subscribe(["file"], () => Object.assign(run, { spawn: 0, follows: null }));
