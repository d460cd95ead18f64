/** Icons: each is one stroked path on a grid of 16 by 16. */

import { h, svg } from "./dom.js";

/** @type {Record<string, string>} */
const paths = {
  add: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  check: "M3 8.5l3.2 3.2L13 4.8",
  down: "M4 6l4 4 4-4",
  up: "M4 10l4-4 4 4",
  right: "M6 4l4 4-4 4",
  more: "M3 8h.5M7.75 8h.5M12.5 8h.5",
  undo: "M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 010 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3",
  reset: "M3 3v3.2h3.2M3.2 6A5 5 0 113 9",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.4 10.4l3.3 3.3",
  copy: "M5.5 5.5h8v8h-8zM10.5 5.5v-3h-8v8h3",
  rename: "M2.5 13.5l.7-3L11 2.7 13.3 5l-7.8 7.8zM9.5 4.2l2.3 2.3",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  play: "M4.5 2.8v10.4L13 8z",
  pause: "M5.5 3v10M10.5 3v10",
  stop: "M4 4h8v8H4z",
  "to-start": "M4 3v10M12.5 3.2v9.6L6 8z",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  magnet: "M3 2.5V8a5 5 0 0010 0V2.5h-3V8a2 2 0 01-4 0V2.5zM3 5h3M10 5h3",
  publish: "M8 10.5v-8M4.8 5.5L8 2.3l3.2 3.2M2.5 10v3.5h11V10",
  error: "M8 2a6 6 0 100 12A6 6 0 008 2zM6 6l4 4M10 6l-4 4",
  warning: "M8 2.2l6.3 11.3H1.7zM8 6.5v3M8 11.4v.1",
  passed: "M8 2a6 6 0 100 12A6 6 0 008 2zM5.3 8.2l1.9 1.9 3.5-3.9",
  info: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 7.5V11M8 5.1v.1",
  waiting: "M8 2a6 6 0 016 6",
  keyboard: "M1.5 4h13v8h-13zM4 6.7h.1M6.7 6.7h.1M9.3 6.7h.1M12 6.7h.1M5 9.5h6",
  theme: "M8 2a6 6 0 100 12A6 6 0 008 2zM8 2v12M8 5l3-2M8 8l5-3M8 11l6-3.5",
  formula: "M9 2.5C5 2 7 14 2.5 13.5M3.5 6.5h5M10 9l4 4.5M14 9l-4 4.5",
  gore: "M8 2S3.8 6.8 3.8 9.7a4.2 4.2 0 008.4 0C12.2 6.8 8 2 8 2z",
  library: "M2.5 2.5h4.5v4.5H2.5zM9 2.5h4.5v4.5H9zM2.5 9h4.5v4.5H2.5zM9 9h4.5v4.5H9z",
  list: "M5.5 4h8M5.5 8h8M5.5 12h8M2.5 4h.1M2.5 8h.1M2.5 12h.1",
  map: "M1.5 13h13M1.5 13v-3h5v3M9 6.5h5.5M3 4h3.5",
  film: "M2 3h12v10H2zM5 3v10M11 3v10M2 6.3h3M2 9.7h3M11 6.3h3M11 9.7h3",
  skin: "M5.5 2.5l-4 2.5 1.5 2.7 1.5-.7v6.5h7V7l1.5.7L14.5 5l-4-2.5a2.6 2.6 0 01-5 0z",
  taunt: "M8 1.8a1.6 1.6 0 100 3.2 1.6 1.6 0 000-3.2zM8 5v5l-2.5 4M8 10l2.5 4M3 4l5 3 4 1.5",
  data: "M2 3h12v10H2zM2 6.3h12M2 9.7h12M6 3v10",
};

/**
 * Adds icons for one part of the page.
 * @param {Record<string, string>} more Each one's path.
 */
export function addIcons(more) {
  Object.assign(paths, more);
}

/** @param {string} name */
export function icon(name) {
  return svg(
    "svg",
    { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": true },
    svg("path", { d: paths[name] }),
  );
}

/**
 * Returns a button that shows only an icon.
 * @param {string} name
 * @param {string} label
 * @param {() => unknown} onclick
 */
export function iconButton(name, label, onclick) {
  const props = { type: "button", class: "quiet square", "aria-label": label, "data-tip": label, onclick };
  return h("button", props, icon(name));
}
