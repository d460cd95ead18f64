/** The strip under the map: which match is shown, and at what time. */

import { addCommand, commandButton, refreshButtons } from "../core/commands.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { forKinds } from "../core/layout.js";
import { clamp, counted } from "../core/numbers.js";
import { setView, state, subscribe, update } from "../core/store.js";
import { TICKS_PER_SECOND } from "../core/units.js";
import { view } from "../map/picture.js";
import { stopwatch } from "./clock.js";
import { playAhead } from "./history.js";
import {
  BOTS,
  chooseReplay,
  chosenReplay,
  events,
  isRunning,
  lastRun,
  listReplays,
  setRunning,
} from "./replays.js";

/** @import {Replay} from "./replays.js" */

const MAX_BOTS = 8;

const isMap = forKinds("map");

export function canScrub() {
  return isMap() && state.mode !== "play";
}

addCommand({
  id: "scrub-run",
  title: "Run or stop the clock",
  icon: "play",
  keys: ["K"],
  when: canScrub,
  isOn: isRunning,
  run: () => setRunning(!isRunning()),
});
addCommand({
  id: "scrub-start",
  title: "Go to the start",
  icon: "to-start",
  keys: ["Home"],
  when: canScrub,
  run: () => scrubTo(0),
});
for (const [key, title, ticks] of /** @type {const} */ ([
  [",", "Go back a tick", -1],
  [".", "Go on a tick", 1],
  ["<", "Go back a second", -TICKS_PER_SECOND],
  [">", "Go on a second", TICKS_PER_SECOND],
])) {
  addCommand({
    id: `scrub-by-${ticks}`,
    title,
    keys: [key],
    when: canScrub,
    run: () => scrubTo(state.tick + ticks),
  });
}

/** @param {number} tick */
function scrubTo(tick) {
  const { start, end } = chosenReplay();
  setRunning(false);
  update({ tick: clamp(tick, start, end) });
}

/**
 * Returns a menu for a number of bots.
 * @param {(count: number) => void} choose
 */
export function botsMenu(choose) {
  const counts = Array.from({ length: MAX_BOTS + 1 }, (_, count) => count);
  const options = counts.map((count) =>
    h("option", { value: count }, count ? counted(count, "bot") : "No bots"),
  );
  const menu = h("select", { "aria-label": "Bots", onchange: () => choose(Number(menu.value)) }, options);
  return menu;
}

/**
 * Moves the focus to the map after a choice with the mouse, since a menu that kept it would swallow the shortcuts.
 * @param {HTMLSelectElement} menu
 */
function giveKeysBack(menu) {
  let isByMouse = false;
  menu.addEventListener("pointerdown", () => (isByMouse = true));
  menu.addEventListener("blur", () => (isByMouse = false));
  menu.addEventListener("change", () => isByMouse && view.element.focus());
}

/** @param {Replay[]} replays */
function optionsFor(replays) {
  return [...new Set(replays.map(({ group }) => group))].flatMap((group) => {
    const members = replays.filter((replay) => replay.group === group);
    const options = members.map(({ id, title }) => h("option", { value: id }, title));
    return /** @type {HTMLElement[]} */ (group ? [h("optgroup", { label: group }, options)] : options);
  });
}

/** @param {HTMLElement} element */
export function mountScrubber(element) {
  const runButton = commandButton("scrub-run");
  const slider = h("input", {
    type: "range",
    "aria-label": "Time",
    oninput: () => scrubTo(slider.valueAsNumber),
  });
  const time = h("output", { class: "stopwatch", "aria-live": "off" });
  const length = h("span", { class: "stopwatch muted" });
  const matches = h("select", { "aria-label": "Match", "data-tip": "Which match to show" });
  const bots = botsMenu((count) => setView({ bots: count }));
  const keep = commandButton("keep-run", { label: "Keep run" });
  fill(element, commandButton("scrub-start"), runButton, slider, time, length, matches, bots, keep);

  matches.addEventListener("change", () => chooseReplay(matches.value));
  for (const menu of [matches, bots]) giveKeysBack(menu);
  // Playing ahead slows edits down, so it goes on only while the scrubber is about to be used.
  for (const name of ["pointerenter", "focus"])
    slider.addEventListener(name, () => playAhead(chosenReplay().end));
  slider.addEventListener("pointerleave", () => document.activeElement === slider || playAhead(0));
  slider.addEventListener("blur", () => playAhead(0));

  function showTime() {
    if (!canScrub()) return;
    const start = Number(slider.min);
    const shareOf = (/** @type {number} */ tick) =>
      `${(100 * (tick - start)) / (Number(slider.max) - start)}%`;
    slider.valueAsNumber = state.tick;
    time.value = slider.ariaValueText = stopwatch(state.tick);
    slider.style.setProperty("--now", shareOf(state.tick));
    slider.style.setProperty("--ready", shareOf(state.history.until));
  }

  let listed = "";
  function showChoice() {
    const replays = listReplays();
    const { id, start, end } = chosenReplay();
    const titles = JSON.stringify(replays.map((replay) => [replay.id, replay.title]));
    if (titles !== listed) fill(matches, optionsFor(replays));
    listed = titles;
    matches.value = id;
    bots.value = String(state.view.bots);
    bots.hidden = id !== BOTS;
    keep.hidden = !lastRun() || Boolean(state.doc?.readOnly);
    Object.assign(slider, { min: start, max: end });
    fill(length, `/ ${stopwatch(end)}`);
    fill(runButton, icon(isRunning() ? "pause" : "play"));
    showTime();
    refreshButtons();
  }

  events.addEventListener("change", showChoice);
  subscribe(["view", "mode"], showChoice);
  subscribe(["tick", "history"], showTime);
}
