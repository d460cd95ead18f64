/** Pans and zooms the graph. Until the user does either, the whole graph is kept in view. */

import { clamp } from "../core/numbers.js";
import { drawn, sheet, surface } from "./drawing.js";

/** @import {Box, Point} from "./layout.js" */

const MARGIN = { x: 16, y: 6 };
const MIN_ZOOM = 0.02;
const MAX_ZOOM = 2.5;
/** Below this, a card's text is too small to read. */
const READABLE_ZOOM = 0.6;
const COMFORTABLE_ZOOM = 0.9;

const camera = { x: 0, y: 0, zoom: 1, isFitted: true };

export function fit() {
  const { width, height } = drawn.layout;
  const across = (surface.clientWidth - 2 * MARGIN.x) / width;
  const down = (surface.clientHeight - 2 * MARGIN.y) / height;
  camera.zoom = clamp(Math.min(across, down), MIN_ZOOM, 1);
  centreOn([width / 2, height / 2]);
  camera.isFitted = true;
}

export function keepFitted() {
  if (camera.isFitted) fit();
}

/**
 * @param {number} right
 * @param {number} down
 */
export function panBy(right, down) {
  moveTo(camera.x + right, camera.y + down);
}

/**
 * Moves the view along with a card that a new layout has moved, so that the card stays where it was on the screen.
 * @param {Box} before
 * @param {Box} after
 */
export function follow(before, after) {
  if (!camera.isFitted) panBy((before.x - after.x) * camera.zoom, (before.y - after.y) * camera.zoom);
}

/**
 * @param {number} factor
 * @param {Point} [fixed] The point of the graph that stays where it is. By default, the one in the middle.
 */
export function zoomBy(factor, fixed = middle()) {
  const zoom = clamp(camera.zoom * factor, MIN_ZOOM, MAX_ZOOM);
  const shrinkage = camera.zoom - zoom;
  camera.zoom = zoom;
  panBy(fixed[0] * shrinkage, fixed[1] * shrinkage);
}

/**
 * Brings a box into view, at a size that can be read. Nothing moves if it is so already.
 * @param {Box} box
 */
export function reveal({ x, y, width, height }) {
  const [left, top] = [camera.x + x * camera.zoom, camera.y + y * camera.zoom];
  const fitsAcross = left >= 0 && left + width * camera.zoom <= surface.clientWidth;
  const fitsDown = top >= 0 && top + height * camera.zoom <= surface.clientHeight;
  if (camera.zoom < READABLE_ZOOM) camera.zoom = COMFORTABLE_ZOOM;
  else if (fitsAcross && fitsDown) return;
  centreOn([x + width / 2, y + height / 2]);
}

/**
 * Returns the point of the graph that is under the mouse.
 * @param {MouseEvent} event
 * @returns {Point}
 */
export function pointUnder(event) {
  const { left, top } = surface.getBoundingClientRect();
  return [(event.clientX - left - camera.x) / camera.zoom, (event.clientY - top - camera.y) / camera.zoom];
}

/** @returns {Point} */
function middle() {
  return [
    (surface.clientWidth / 2 - camera.x) / camera.zoom,
    (surface.clientHeight / 2 - camera.y) / camera.zoom,
  ];
}

/** @param {Point} point */
function centreOn([x, y]) {
  moveTo(surface.clientWidth / 2 - x * camera.zoom, surface.clientHeight / 2 - y * camera.zoom);
}

/**
 * @param {number} x
 * @param {number} y
 */
function moveTo(x, y) {
  Object.assign(camera, { x, y, isFitted: false });
  sheet.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${camera.zoom})`;
}
