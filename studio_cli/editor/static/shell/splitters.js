/** Lets the side panes and the bottom pane be resized, by dragging or with the arrow keys. */

import { byId, h } from "../core/dom.js";
import { clamp } from "../core/numbers.js";

const KEY_STEP = 16;

/**
 * @typedef {object} Pane
 * @property {string} name Its size is the CSS variable `--NAME-size`.
 * @property {HTMLElement} element
 * @property {"x" | "y"} axis
 * @property {1 | -1} grows The direction in which its edge moves to make it larger.
 * @property {number} min
 */

/** @param {Pane} pane */
function addSplitter({ name, element, axis, grows, min }) {
  const variable = `--${name}-size`;
  const size = () => (axis === "x" ? element.offsetWidth : element.offsetHeight);
  const max = () => (axis === "x" ? innerWidth / 3 : innerHeight * 0.7);
  let origin = 0;

  /** @param {number} wanted */
  function resize(wanted) {
    const pixels = Math.round(clamp(wanted, min, max()));
    document.body.style.setProperty(variable, `${pixels}px`);
    handle.ariaValueNow = String(pixels);
    localStorage.setItem(variable, String(pixels));
  }

  const handle = h("div", {
    class: `splitter splitter-${name}`,
    role: "separator",
    tabindex: 0,
    "aria-label": `Size of the ${name} pane`,
    "aria-orientation": axis === "x" ? "vertical" : "horizontal",
    "aria-valuenow": size(),
  });
  handle.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
    origin = size() - grows * event[axis];
  });
  handle.addEventListener("pointermove", (event) => {
    if (handle.hasPointerCapture(event.pointerId)) resize(origin + grows * event[axis]);
  });
  handle.addEventListener("keydown", (event) => {
    const direction = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    resize(size() + grows * direction * KEY_STEP);
  });
  element.append(handle);
  const kept = localStorage.getItem(variable);
  if (kept) resize(Number(kept));
}

/** Call it once every panel has been added, since adding one replaces its slot's children. */
export function addSplitters() {
  addSplitter({ name: "library", element: byId("slot-library"), axis: "x", grows: 1, min: 200 });
  addSplitter({ name: "inspector", element: byId("side"), axis: "x", grows: -1, min: 260 });
  addSplitter({ name: "bottom", element: byId("slot-bottom"), axis: "y", grows: -1, min: 28 });
}
