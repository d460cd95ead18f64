/** Moves the focus about the graph with the arrow keys, and works the port or card that has it. */

import { canEdit, select, state } from "../core/store.js";
import { reveal } from "./camera.js";
import { boxOf, drawn, partAt, pointOf, surface } from "./drawing.js";
import { selectWire, shown } from "./model.js";
import { chooseForPort } from "./wiring.js";

/** @import {Point} from "./layout.js" */
/** @import {End} from "./model.js" */

/** @typedef {{id: string, end?: End, point: Point}} Stop A card's head, or one of its ports. */

/** @type {Record<string, Point>} */
const WAYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** A stop that is off to the side counts as so many times further away. */
const SIDEWAYS_COST = 2;

export function listenToKeys() {
  surface.addEventListener("keydown", (event) => {
    if (state.mode === "play" || event.ctrlKey || event.metaKey || event.altKey) return;
    const { end, id } = partAt(event.target);
    if (Object.hasOwn(WAYS, event.key)) goTo(nextStop(WAYS[event.key], id, end));
    else if (event.key === "Enter" && end && canEdit()) chooseForPort(end);
    else return;
    event.preventDefault();
  });
}

/**
 * Returns the stop that an arrow key leads to. Left and right go from card to card, or from port to port.
 * Up and down go through a card's head, its inputs and its outputs, and then on to the next card.
 * @param {Point} way
 * @param {string | null | undefined} id The card that has the focus.
 * @param {End} [end]
 * @returns {Stop | undefined}
 */
function nextStop(way, id, end) {
  const heads = [...drawn.layout.boxes.keys()].map(headOf);
  if (!id) {
    const leftmost = heads.sort((a, b) => a.point[0] - b.point[0] || a.point[1] - b.point[1])[0];
    return heads.find((head) => state.selection.includes(head.id)) ?? leftmost;
  }
  const here = end ? portStop(end) : headOf(id);
  if (way[0] !== 0) return nearest(here, way, end ? [...shown.graph.ends.values()].map(portStop) : heads);
  const ports = [...(shown.graph.cards.get(id)?.ports ?? [])];
  ports.sort((a, b) => a.direction.localeCompare(b.direction));
  const stops = [headOf(id), ...ports.map(portStop)];
  return stops[stops.findIndex((stop) => stop.end === end) + way[1]] ?? nearest(headOf(id), way, heads);
}

/**
 * @param {Stop} here
 * @param {Point} way
 * @param {Stop[]} stops
 */
function nearest(here, [wayX, wayY], stops) {
  let best;
  let lowest = Infinity;
  for (const stop of stops) {
    const [x, y] = [stop.point[0] - here.point[0], stop.point[1] - here.point[1]];
    const ahead = x * wayX + y * wayY;
    const cost = ahead + SIDEWAYS_COST * Math.abs(x * wayY + y * wayX);
    if (ahead > 0 && cost < lowest) [best, lowest] = [stop, cost];
  }
  return best;
}

/** @param {Stop | undefined} stop */
function goTo(stop) {
  if (!stop) return;
  const element = stop.end ? drawn.ports.get(stop.end.address) : drawn.cards.get(stop.id);
  element?.focus({ preventScroll: true });
  selectWire(null);
  select([stop.id]);
  reveal(boxOf(stop.id));
}

/**
 * @param {string} id
 * @returns {Stop}
 */
function headOf(id) {
  const { x, y } = boxOf(id);
  return { id, point: [x, y] };
}

/**
 * @param {End} end
 * @returns {Stop}
 */
function portStop(end) {
  return { id: end.owner, end, point: pointOf(end) };
}
