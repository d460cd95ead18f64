/** What is on the screen during play: the game, its tool bar, and the keys. */

import { commandButton, refreshButtons } from "../core/commands.js";
import { fill, h, setText } from "../core/dom.js";
import { counted } from "../core/numbers.js";
import { setView, state, subscribe } from "../core/store.js";
import { stopwatch } from "./clock.js";
import { buttons, events, run, setPaused, startRun, view } from "./run.js";
import { botsMenu } from "./scrubber.js";

/** @type {[string, Record<string, string>][]} What the fighter does, and the key to show for each button. */
const CONTROLS = [
  ["Run", { left: "←", right: "→" }],
  ["Jump", { jump: "Space" }],
  ["Climb, drop", { up: "↑", down: "↓" }],
  ["Use, strike", { use: "E" }],
];
const MAX_SEED = 9999;
/** In CSS pixels: the mark over the player's head. */
const MARK = { gap: 5, height: 9, halfWidth: 6 };

/** @param {HTMLElement} element */
export function mountStage(element) {
  const message = h("p", { class: "play-message", role: "status" });
  fill(element, view.element, message);
  element.addEventListener("mousedown", (event) => {
    // The bars beside the picture must not take the focus from it.
    event.preventDefault();
    if (run.isPaused) setPaused(false);
  });
  view.overlays.push(drawMark);
  const showMessage = () => setText(message, messageNow());
  for (const name of ["change", "frame"]) events.addEventListener(name, showMessage);
}

function messageNow() {
  const { match, player } = run;
  if (!match || !player) return "Starting…";
  if (run.isPaused) return "Paused. Press P or click here to go on.";
  if (!player.alive)
    return player.killedBy === "frame" ? "You left the frame" : `Killed by ${player.killedBy}`;
  if (match.pack !== state.doc?.pack) return "The map has changed. Press R to play the new one.";
  return "";
}

/**
 * Marks the player with an arrow over its head.
 * @param {CanvasRenderingContext2D} context
 */
function drawMark(context) {
  const { match, player } = run;
  if (!match || !player?.alive) return;
  const [x, y] = view.toScreen(player.head);
  context.translate(x, y - MARK.gap);
  context.moveTo(0, 0);
  context.lineTo(-MARK.halfWidth, -MARK.height);
  context.lineTo(MARK.halfWidth, -MARK.height);
  context.closePath();
  Object.assign(context, { fillStyle: match.colour, strokeStyle: "white", lineWidth: 3, lineJoin: "round" });
  context.stroke();
  context.fill();
}

/** @param {HTMLElement} element */
export function mountPlayTools(element) {
  const bots = botsMenu((count) => restartWith({ bots: count }));
  const spawns = h("select", { "aria-label": "Your spawn" });
  spawns.addEventListener("change", () => restartWith({ spawn: Number(spawns.value) }));
  const seed = h("input", { type: "number", min: 0, max: MAX_SEED, required: true });
  seed.addEventListener("change", () => {
    if (!seed.reportValidity()) return;
    setView({ seed: seed.valueAsNumber });
    startRun();
  });
  const seedField = h(
    "label",
    { class: "row", "data-tip": "It decides what bots and chance do" },
    "Seed",
    seed,
  );
  const health = h("meter", { "aria-label": "Health", low: 0.35, optimum: 1, value: 1 });
  const deaths = h("span", { class: "muted" });
  const time = h("span", { class: "stopwatch", role: "timer" });
  const keep = commandButton("keep-run", { label: "Keep run", class: "quiet" });
  const tools = [
    commandButton("play-pause"),
    commandButton("play-restart"),
    commandButton("play-camera", { label: "Follow", class: "quiet" }),
    keep,
  ];
  // A click leaves the keyboard with the game.
  for (const tool of tools) tool.addEventListener("mousedown", (event) => event.preventDefault());
  fill(
    element,
    tools,
    h("span", { class: "divider" }),
    bots,
    spawns,
    seedField,
    h("span", { class: "grow" }),
    deaths,
    health,
    time,
  );

  events.addEventListener("change", () => {
    const count = run.match?.spawns ?? 1;
    if (spawns.length !== count) {
      fill(
        spawns,
        Array.from({ length: count }, (_, number) => h("option", { value: number }, `Spawn ${number}`)),
      );
    }
    spawns.value = String(run.match?.spawn ?? 0);
    bots.value = String(run.bots);
    if (document.activeElement !== seed) seed.value = String(state.view.seed);
    refreshButtons();
  });
  events.addEventListener("frame", () => {
    const count = run.player?.deaths ?? 0;
    health.value = run.player?.health ?? 1;
    setText(deaths, count ? counted(count, "death") : "");
    setText(time, stopwatch(state.tick).slice(0, -".00".length));
  });
  subscribe(["doc"], ({ doc }) => (keep.hidden = Boolean(doc?.readOnly)));
}

/** @param {Partial<typeof run>} settings */
function restartWith(settings) {
  Object.assign(run, settings);
  startRun();
}

/** @param {HTMLElement} element */
export function mountKeys(element) {
  const controls = CONTROLS.map(([does, keys]) => {
    const caps = Object.entries(keys).map(([button, key]) => {
      const cap = h("kbd", { "data-button": button }, key);
      buttons.addEventListener("change", () => cap.toggleAttribute("data-down", buttons.isDown(button)));
      return cap;
    });
    return h("span", { class: "play-key" }, caps, does);
  });
  const others = Object.entries({ P: "Pause", R: "Restart", Esc: "Edit" }).map(([key, does]) =>
    h("span", { class: "play-key muted" }, h("kbd", {}, key), does),
  );
  fill(element, controls, h("span", { class: "muted clipped grow" }, "W A S D work too"), others);
}
