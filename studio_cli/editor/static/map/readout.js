/** Tells the user what is going on: a read-out beside the mouse, and a line of status under the map. */

import { h, setText } from "../core/dom.js";
import { clamp } from "../core/numbers.js";
import { describePoint, toMillimetres } from "../paint/measures.js";
import { view } from "./picture.js";

/** In pixels: from the mouse to the read-out, and the room that it needs to the right and below. */
const GAP = 16;
const ROOM = [170, 44];

export const readout = h("output", { class: "map-readout", hidden: true });
const place = h("span", { class: "map-place" });
const hint = h("span", { class: "clipped grow" });
export const statusLine = h("div", { class: "map-status row muted" }, hint, place);

/**
 * Shows text beside the mouse. Empty text hides it.
 * @param {string} text
 */
export function showReadout(text) {
  const { position } = view.pointer;
  readout.hidden = !text || !position;
  if (!text || !position) return;
  readout.textContent = text;
  const [x, y] = position.screen;
  const left = clamp(x + GAP, 0, view.width - ROOM[0]);
  const top = y + ROOM[1] > view.height ? y - ROOM[1] : y + GAP;
  readout.style.translate = `${left}px ${top}px`;
}

/** @param {string} text */
export function showHint(text) {
  setText(hint, text);
}

/** Shows where in the world the mouse is, to the centimetre. */
export function showPlace() {
  const { position } = view.pointer;
  const [x, y] = toMillimetres(position?.world ?? [0, 0]).map((length) => Math.round(length / 10) * 10);
  setText(place, position ? describePoint([x, y]) : "");
}
