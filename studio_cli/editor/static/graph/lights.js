/** Shows the moment's signals on the drawn graph. It runs on every frame of a run, and touches only what changed. */

import { setText } from "../core/dom.js";
import { state } from "../core/store.js";
import { TICKS_PER_SECOND, describeTicks } from "../core/units.js";
import { drawn } from "./drawing.js";
import { portWithRole, powerWords, shown } from "./model.js";
import { hasPast, lastEvent, timesFired } from "./past.js";

/** @import {Card, End} from "./model.js" */

/** @typedef {{text: string, isOn: boolean}} Reading What a card's head shows. */

const GLOW_TICKS = 2 * TICKS_PER_SECOND;

export function showLights() {
  const { graph } = shown;
  for (const [address, element] of drawn.ports) {
    const end = /** @type {End} */ (graph.ends.get(address));
    const sources = end.direction === "out" ? [end] : graph.wiresAt(end).map((wire) => wire.from);
    element.toggleAttribute("data-on", sources.some(valueOf));
    element.toggleAttribute("data-fired", sources.some(hasFired));
    if (end.direction === "out") setText(element.lastChild, badgeOf(end));
  }
  for (const [{ from }, element] of drawn.wires) {
    element.toggleAttribute("data-on", valueOf(from) !== 0);
    element.toggleAttribute("data-fired", hasFired(from));
    const glow = glowOf(from);
    if (element.style.getPropertyValue("--glow") !== glow) element.style.setProperty("--glow", glow);
  }
  for (const [id, element] of drawn.cards) {
    const { text, isOn } = readingOf(/** @type {Card} */ (graph.cards.get(id)));
    element.toggleAttribute("data-on", isOn);
    setText(element.firstChild?.lastChild, text);
  }
}

/** @param {End | undefined} end */
function valueOf(end) {
  return (end && state.signals[end.address]) ?? 0;
}

/** @param {End} end */
function hasFired(end) {
  return end.signal === "pulse" && lastEvent(end, state.tick) !== null;
}

/**
 * Returns how fresh a pulse is, from 1 down to 0. It is empty for one that has faded.
 * @param {End} end
 */
function glowOf(end) {
  if (!hasFired(end)) return "";
  const left = 1 - (state.tick - Number(lastEvent(end, state.tick))) / GLOW_TICKS;
  return left > 0 ? left.toFixed(1) : "";
}

/**
 * Returns what stands beside an output: its number, or how many times it has fired.
 * @param {End} end
 */
function badgeOf(end) {
  if (end.signal === "number") return String(state.signals[end.address] ?? "");
  return hasFired(end) ? `${timesFired(end, Math.min(state.tick, state.history.until))}×` : "";
}

/**
 * @param {Card} card
 * @returns {Reading}
 */
function readingOf(card) {
  const stored = hasPast() && Object.hasOwn(state.nodeStates, card.id) ? state.nodeStates[card.id] : null;
  if (card.node) return nodeReading(card, stored ?? 0);
  if (stored !== null) return { text: powerWords(card)[stored] ?? "", isOn: stored === 1 };
  return levelReading(card.ports.filter((end) => shown.graph.wiresAt(end).length > 0));
}

/**
 * @param {Card} card
 * @param {number} stored The node's state as the runtime keeps it, which is ready for the next tick.
 * @returns {Reading}
 */
function nodeReading(card, stored) {
  const { behaviour, slots = {} } = card.node ?? {};
  const output = (/** @type {string} */ role) => valueOf(portWithRole(card, `${behaviour}.${role}`));
  switch (behaviour) {
    case "timer":
      if (output("finished")) return { text: "finished", isOn: true };
      if (stored === 0) return { text: "idle", isOn: false };
      return { text: describeTicks(stored - 1, 1), isOn: output("running") === 1 };
    case "counter":
      return { text: `${output("value")} of ${slots.target}`, isOn: output("reached") === 1 };
    case "delay":
      return { text: stored > 0 ? `in ${describeTicks(stored, 1)}` : "idle", isOn: stored > 0 };
    case "machine":
      return { text: slots.states[output("state")], isOn: true };
    default:
      return levelReading(card.ports.filter((end) => end.direction === "out").slice(0, 1));
  }
}

/**
 * Returns whether any level among these ports is on. It is blank if the match gives none of them.
 * @param {End[]} ends
 * @returns {Reading}
 */
function levelReading(ends) {
  const levels = ends.filter((end) => end.signal === "level" && end.address in state.signals);
  if (levels.length === 0) return { text: "", isOn: false };
  const isOn = levels.some(valueOf);
  return { text: isOn ? "on" : "off", isOn };
}
