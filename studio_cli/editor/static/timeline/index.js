/** The timeline of a film, skin or taunt, and the bar of controls above it. */

import "./commands.js";

import { commandButton, refreshButtons } from "../core/commands.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { addPanel } from "../core/layout.js";
import { canEdit, state, subscribe } from "../core/store.js";
import { listenToMouse } from "./gestures.js";
import { easeKeys, easeOf } from "./keys.js";
import { inSeconds, player, screenTickOf } from "./player.js";
import { draw, forgetMove, revealSelection, scroller, showPlayhead, zoomBy } from "./sheet.js";
import { hasStage, isBusy, pickedKeys, timeline } from "./tracks.js";

const ON_SCREEN_TIP = "Slow motion makes a film longer on screen. This is the time that preview --at takes.";

addPanel({ slot: "transport", id: "time-controls", when: hasStage, mount: mountControls });
addPanel({
  slot: "bottom",
  id: "timeline",
  title: "Timeline",
  order: -1,
  when: hasStage,
  mount: mountTimeline,
});

/** @param {HTMLElement} element */
function mountTimeline(element) {
  fill(element, scroller);
  listenToMouse();
  new ResizeObserver(draw).observe(scroller);
  timeline.events.addEventListener("change", () => {
    forgetMove();
    draw();
  });
  timeline.events.addEventListener("busy", () => (scroller.ariaBusy = String(isBusy())));
  subscribe(["file"], () => {
    zoomBy(null);
    scroller.scrollTo(0, 0);
  });
  subscribe(["selection", "gate"], draw);
  subscribe(["selection"], revealSelection);
  subscribe(["tick"], showPlayhead);
  // A block that was just added is selected before it has a row.
  let trackCount = 0;
  timeline.events.addEventListener("change", () => {
    if (timeline.tracks.length > trackCount) revealSelection();
    trackCount = timeline.tracks.length;
  });
}

/** @param {HTMLElement} element */
function mountControls(element) {
  const buttons = (/** @type {string[]} */ ...names) => names.map((name) => commandButton(`time-${name}`));
  const play = commandButton("time-run", { class: "square" });
  const mark = commandButton("time-mark");
  const clock = h("span", { class: "time-clock", role: "timer" });
  const ease = h("select", {
    "aria-label": "Ease into the key",
    "data-tip": "How the value moves from the key before to this one",
    onchange: () => easeKeys(ease.value),
  });
  const easing = h("label", { class: "row muted" }, "Ease", ease);
  const editing = h(
    "span",
    { class: "time-editing" },
    easing,
    buttons("key"),
    mark,
    commandButton("time-add", { label: "Block" }),
    h("span", { class: "divider" }),
  );
  fill(
    element,
    buttons("start", "back"),
    play,
    buttons("forward", "loop"),
    clock,
    editing,
    buttons("snap", "zoom-out", "zoom-in"),
  );

  function refresh() {
    editing.hidden = !canEdit();
    mark.hidden = state.doc?.kind !== "film";
    easing.hidden = pickedKeys().length === 0;
    showEase(ease);
    showTime(clock);
    refreshButtons();
  }
  player.events.addEventListener("change", () => fill(play, icon(player.isRunning ? "pause" : "play")));
  timeline.events.addEventListener("change", refresh);
  subscribe(["selection", "connection", "gone"], refresh);
  subscribe(["tick"], () => showTime(clock));
}

/** @param {HTMLElement} clock */
function showTime(clock) {
  const hasTwoClocks = timeline.storyTicks.length - 1 !== timeline.length;
  const onScreen = `on screen ${inSeconds(screenTickOf(state.tick))}`;
  fill(
    clock,
    h("strong", {}, inSeconds(state.tick)),
    h("span", { class: "muted" }, `of ${inSeconds(timeline.length)}`),
    hasTwoClocks && h("span", { class: "badge", "data-tip": ON_SCREEN_TIP }, onScreen),
  );
}

/** @param {HTMLSelectElement} list */
function showEase(list) {
  const eases = pickedKeys().map(easeOf);
  const isMixed = new Set(eases.map(({ ease }) => ease)).size > 1;
  fill(
    list,
    isMixed && h("option", { value: "", disabled: true }, "Mixed"),
    eases[0]?.choices.map((ease) => h("option", { value: ease }, ease)),
  );
  list.value = isMixed ? "" : eases[0]?.ease;
}
