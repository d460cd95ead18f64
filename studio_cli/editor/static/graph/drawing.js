/** Builds the graph's elements: a card for each block and node, and an arrow for each wire. */

import { fill, h, svg } from "../core/dom.js";
import { layOut } from "./layout.js";
import { shown } from "./model.js";
import { portOffset, portsOn, settingsLines, settingsOf } from "./sizes.js";

/** @import {Box, Layout, Point, Route} from "./layout.js" */
/** @import {Card, End, Wire} from "./model.js" */

/** An arrow's tip stops this far short of a card, at the edge of its port's mark. */
const PORT_RADIUS = 5;
const ARROW_LENGTH = 7;
const TURN_REACH = 22;

const wireLayer = svg("svg");
const cardLayer = h("div");
/** The wire that is being dragged. */
export const draft = svg("path", { class: "graph-draft" });
export const sheet = h("div", { class: "graph-sheet" }, wireLayer, cardLayer, svg("svg", {}, draft));
export const surface = h(
  "div",
  { class: "graph-surface", tabindex: 0, role: "application", "aria-label": "Logic graph" },
  sheet,
);

export const drawn = {
  layout: layOut(shown.graph),
  /** @type {string | null} */
  file: null,
  /** @type {Map<string, HTMLElement>} By id. */
  cards: new Map(),
  /** @type {Map<string, HTMLElement>} By address. */
  ports: new Map(),
  /** @type {Map<Wire, SVGElement>} */
  wires: new Map(),
};

/** Draws the shown graph anew. The focus stays on the same card or port. */
export function draw() {
  const { graph, file } = shown;
  const hadFocus = surface.contains(document.activeElement);
  const { end, id } = partAt(document.activeElement);
  drawn.layout = layOut(graph, file === drawn.file ? drawn.layout : undefined);
  drawn.file = file;
  drawn.ports = new Map([...graph.ends.values()].map((each) => [each.address, portElement(each)]));
  drawn.cards = new Map([...graph.cards.values()].map((card) => [card.id, cardElement(card)]));
  drawn.wires = new Map([...drawn.layout.routes].map(([wire, route]) => [wire, wireElement(wire, route)]));
  fill(cardLayer, [...drawn.cards.values()]);
  fill(wireLayer, [...drawn.wires.values()]);
  const focused = drawn.ports.get(end?.address ?? "") ?? drawn.cards.get(id ?? "") ?? surface;
  if (hadFocus) focused.focus({ preventScroll: true });
}

/**
 * Returns the port, the card's id and the wire's key that an element is part of.
 * @param {EventTarget | null} element
 */
export function partAt(element) {
  const nameOf = (/** @type {string} */ part) =>
    element instanceof Element ? element.closest(`[data-${part}]`)?.getAttribute(`data-${part}`) : null;
  return { end: shown.graph.ends.get(nameOf("port") ?? ""), id: nameOf("card"), wire: nameOf("wire") };
}

/** @param {string} id */
export function boxOf(id) {
  return /** @type {Box} */ (drawn.layout.boxes.get(id));
}

/**
 * @param {End} end
 * @returns {Point}
 */
export function pointOf(end) {
  const { x, y, width } = boxOf(end.owner);
  return [end.direction === "in" ? x : x + width, y + portOffset(shown.graph.cardOf(end), end)];
}

/**
 * Returns the part of a path that leaves one point rightwards and comes to another from the left.
 * @param {Point} from
 * @param {Point} to
 */
export function curve([x0, y0], [x1, y1]) {
  const middle = (x0 + x1) / 2;
  return `C${middle} ${y0} ${middle} ${y1} ${x1} ${y1}`;
}

/** @param {Card} card */
function cardElement(card) {
  const { x, y, width, height } = boxOf(card.id);
  const portColumn = (/** @type {"in" | "out"} */ side) =>
    h(
      "div",
      {},
      portsOn(card, side).map((end) => drawn.ports.get(end.address)),
    );
  return h(
    "div",
    {
      class: `graph-card ${card.node ? "node" : "block"}`,
      role: "group",
      tabindex: -1,
      "aria-label": `${card.id}, ${card.type}`,
      "data-card": card.id,
      style: { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` },
    },
    h("header", { "data-tip": card.about }, h("strong", { class: "clipped" }, card.id), h("span")),
    card.node && h("p", { style: { "--lines": settingsLines(card) } }, settingsOf(card)),
    h("div", { class: "graph-ports" }, portColumn("in"), portColumn("out")),
  );
}

/** @param {End} end */
function portElement(end) {
  const kind = `${end.signal} ${end.direction}put`;
  return h(
    "div",
    {
      class: `graph-port ${end.direction} ${end.signal}`,
      role: "button",
      tabindex: -1,
      "aria-label": `${end.address}, ${kind}`,
      "data-port": end.address,
      "data-wired": shown.graph.wiresAt(end).length > 0,
      "data-tip": `${end.name}: a ${kind}. ${end.help}`,
    },
    h("span", { class: "clipped" }, end.name),
    h("b"),
  );
}

/**
 * @param {Wire} wire
 * @param {Route} route
 */
function wireElement(wire, { points, isBack }) {
  const [x, y] = points[points.length - 1];
  /** @type {Point} */
  const tip = [x - PORT_RADIUS, y];
  /** @type {Point[]} */
  const stops = [...points.slice(0, -1), [tip[0] - ARROW_LENGTH, y]];
  let line = `M${stops[0].join(" ")}`;
  let arrows = arrowHead(tip, 1);
  for (let index = 1; index < stops.length; index += 1) {
    const [from, to] = [stops[index - 1], stops[index]];
    if (isBack && index === 1) line += turn(from, to, TURN_REACH);
    else if (isBack && index === stops.length - 1) line += turn(from, to, -TURN_REACH);
    else line += curve(from, to);
    const isLane = index % 2 === 0;
    if (isBack && isLane) arrows += arrowHead([(from[0] + to[0]) / 2, to[1]], -1);
  }
  return svg(
    "g",
    { class: `graph-wire ${wire.from.signal}`, "data-wire": wire.key, "data-back": isBack },
    svg("path", { class: "halo", d: line }),
    svg("path", { class: "line", d: line }),
    svg("path", { class: "arrows", d: arrows }),
  );
}

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} reach How far it swings out to the right.
 */
function turn([x0, y0], [x1, y1], reach) {
  return `C${x0 + reach} ${y0} ${x1 + reach} ${y1} ${x1} ${y1}`;
}

/**
 * @param {Point} tip
 * @param {1 | -1} way 1 points right.
 */
function arrowHead([x, y], way) {
  return `M${x} ${y}l${-way * ARROW_LENGTH} -3.5v7z`;
}
