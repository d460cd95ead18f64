/** Moves the playhead in real time. The store's tick is story time, and the clock counts time on screen. */

import { refreshButtons } from "../core/commands.js";
import { clamp } from "../core/numbers.js";
import { state, subscribe, update } from "../core/store.js";
import { TICKS_PER_SECOND } from "../core/units.js";
import { timeline } from "./tracks.js";

export const player = {
  isRunning: false,
  loops: true,
  /** It fires "change" when it starts or stops. */
  events: new EventTarget(),
};

let frameRequest = 0;

/**
 * Returns the first tick on screen by which the story has reached a tick.
 * @param {number} tick
 */
export function screenTickOf(tick) {
  return timeline.storyTicks.findIndex((each) => each >= Math.min(tick, timeline.length));
}

export function run() {
  const first = state.tick < timeline.length ? screenTickOf(state.tick) : 0;
  let began = performance.now() - (first * 1000) / TICKS_PER_SECOND;

  function advance() {
    const { storyTicks } = timeline;
    let screenTick = Math.floor(((performance.now() - began) * TICKS_PER_SECOND) / 1000);
    if (screenTick >= storyTicks.length) {
      if (!player.loops) return seek(timeline.length);
      began = performance.now();
      screenTick = 0;
    }
    frameRequest = requestAnimationFrame(advance);
    update({ tick: storyTicks[screenTick] });
  }
  setRunning(true);
  advance();
}

export function pause() {
  cancelAnimationFrame(frameRequest);
  if (player.isRunning) setRunning(false);
}

/**
 * Stops at a tick of story time.
 * @param {number} tick
 */
export function seek(tick) {
  pause();
  update({ tick: clamp(Math.round(tick), 0, timeline.length) });
}

/** @param {number} ticks */
export function inSeconds(ticks) {
  return `${(ticks / TICKS_PER_SECOND).toFixed(2)} s`;
}

/** @param {boolean} isRunning */
function setRunning(isRunning) {
  player.isRunning = isRunning;
  refreshButtons();
  player.events.dispatchEvent(new Event("change"));
}

subscribe(["file", "connection"], pause);
