/**
 * Places a graph's cards and routes its wires.
 *
 * A wire has a lane of its own in each column that it passes, so it never runs behind a card. One that closes a
 * loop turns under the card that it leaves, runs back, and turns up into its input.
 */

import { circuitsOf, columnsOf } from "./columns.js";
import { CARD_WIDTH, cardHeight, portOffset } from "./sizes.js";
import { stack } from "./stacking.js";

/** @import {Card, End, Graph, Wire} from "./model.js" */
/** @import {Anchor, Item} from "./stacking.js" */

/**
 * @typedef {[number, number]} Point
 * @typedef {{x: number, y: number, width: number, height: number}} Box
 * @typedef {{points: Point[], isBack: boolean}} Route From the output, by both ends of each lane, to the input.
 * @typedef {{boxes: Map<string, Box>, routes: Map<Wire, Route>, width: number, height: number}} Layout
 */

const COLUMN_PITCH = CARD_WIDTH + 42;
const LANE_HEIGHT = 2;
const CIRCUIT_GAP = { x: 56, y: 20 };
/** Circuits are set side by side in rows, to suit a panel that is about this wide, and this many times its height. */
const PANEL_WIDTH = 860;
const PANEL_ASPECT = 3;
/** Where a new card starts in its column: below the others. */
const LAST = 1e9;

/**
 * Returns the layout of a graph. Cards keep the order that they had in the layout before, where that is as good.
 * @param {Graph} graph
 * @param {Layout} [before]
 * @returns {Layout}
 */
export function layOut(graph, before) {
  const known = [...(before?.boxes.keys() ?? [])].filter((id) => graph.cards.has(id));
  const ids = [...new Set([...known, ...graph.cards.keys()])];
  const circuits = circuitsOf(graph, ids).map((members) => new Circuit(graph, members, before));
  const area = circuits.reduce((sum, { width, height }) => sum + width * height, 0);
  const rowWidth = Math.max(
    PANEL_WIDTH,
    Math.sqrt(area * PANEL_ASPECT),
    ...circuits.map((each) => each.width),
  );

  /** @type {Layout} */
  const layout = { boxes: new Map(), routes: new Map(), width: 0, height: 0 };
  let [x, y] = [0, 0];
  for (const circuit of circuits) {
    if (x + circuit.width > rowWidth) [x, y] = [0, layout.height + CIRCUIT_GAP.y];
    circuit.addTo(layout, x, y);
    layout.width = Math.max(layout.width, x + circuit.width);
    layout.height = Math.max(layout.height, y + circuit.height);
    x += circuit.width + CIRCUIT_GAP.x;
  }
  return layout;
}

/** The layout of one set of cards that wires join. */
class Circuit {
  /** @type {Item[][]} */
  #columns = [];
  /** @type {Map<string, Item>} */
  #cards = new Map();
  /** @type {Map<string, Item>} Wires from one output share their lanes, since they carry the same signal. */
  #sharedLanes = new Map();
  /** @type {Map<Wire, Item[]>} */
  #lanes = new Map();

  /**
   * @param {Graph} graph
   * @param {string[]} ids
   * @param {Layout} [before]
   */
  constructor(graph, ids, before) {
    this.graph = graph;
    const columns = columnsOf(graph, ids);
    for (const id of ids) {
      const height = cardHeight(/** @type {Card} */ (graph.cards.get(id)));
      this.#cards.set(id, this.#addItem(Number(columns.get(id)), height, before?.boxes.get(id)?.y ?? LAST));
    }
    for (const wire of ids.flatMap((id) => graph.wiresOf(id, "out"))) {
      this.#lanes.set(wire, this.#isBack(wire) ? this.#routeBack(wire) : this.#routeForward(wire));
    }
    const filled = this.#columns.filter(Boolean);
    stack(filled);
    const items = filled.flat();
    this.top = items.reduce((top, item) => Math.min(top, item.y), Infinity);
    this.height =
      items.reduce((bottom, item) => Math.max(bottom, item.y + item.height), -Infinity) - this.top;
    this.firstColumn = filled[0][0].column;
    this.width = (filled.length - 1) * COLUMN_PITCH + CARD_WIDTH;
  }

  /**
   * Adds its cards and wires to a layout, with its top left corner at a point.
   * @param {Layout} layout
   * @param {number} left
   * @param {number} top
   */
  addTo(layout, left, top) {
    /** @type {(anchor: Anchor, across: number) => Point} */
    const pointAt = ({ item, offset }, across) => [
      left + (item.column - this.firstColumn) * COLUMN_PITCH + across,
      top + item.y - this.top + offset,
    ];
    for (const [id, item] of this.#cards) {
      const [x, y] = pointAt({ item, offset: 0 }, 0);
      layout.boxes.set(id, { x, y, width: CARD_WIDTH, height: item.height });
    }
    for (const [wire, lanes] of this.#lanes) {
      const isBack = this.#isBack(wire);
      const sides = isBack ? [CARD_WIDTH, 0] : [0, CARD_WIDTH];
      const passes = lanes.flatMap((lane) => sides.map((across) => pointAt(middleOf(lane), across)));
      const start = pointAt(this.#anchor(wire.from), CARD_WIDTH);
      layout.routes.set(wire, { points: [start, ...passes, pointAt(this.#anchor(wire.to), 0)], isBack });
    }
  }

  /** @param {Wire} wire */
  #isBack(wire) {
    return this.#anchor(wire.to).item.column <= this.#anchor(wire.from).item.column;
  }

  /** @param {Wire} wire */
  #routeForward(wire) {
    let last = this.#anchor(wire.from);
    const end = this.#anchor(wire.to);
    const lanes = [];
    for (let column = last.item.column + 1; column < end.item.column; column += 1) {
      const key = `${wire.from.address} ${column}`;
      let lane = this.#sharedLanes.get(key);
      if (!lane) {
        lane = this.#addItem(column, LANE_HEIGHT, last.item.y + last.offset);
        this.#sharedLanes.set(key, lane);
        link(last, middleOf(lane));
      }
      lanes.push(lane);
      last = middleOf(lane);
    }
    link(last, end);
    return lanes;
  }

  /** @param {Wire} wire */
  #routeBack(wire) {
    const source = this.#anchor(wire.from).item;
    const target = this.#anchor(wire.to).item;
    /** @type {Item[]} */
    const lanes = [];
    for (let column = source.column; column >= target.column; column -= 1) {
      const lane = this.#addItem(column, LANE_HEIGHT, LAST);
      lane.under = [source, target].find((item) => item.column === column);
      if (lanes.length > 0) link(middleOf(lane), middleOf(lanes[lanes.length - 1]));
      lanes.push(lane);
    }
    return lanes;
  }

  /**
   * @param {End} end
   * @returns {Anchor}
   */
  #anchor(end) {
    const item = /** @type {Item} */ (this.#cards.get(end.owner));
    return { item, offset: portOffset(this.graph.cardOf(end), end) };
  }

  /**
   * @param {number} column
   * @param {number} height
   * @param {number} y
   */
  #addItem(column, height, y) {
    /** @type {Item} */
    const item = { column, height, y, left: [], right: [] };
    (this.#columns[column] ??= []).push(item);
    return item;
  }
}

/** @param {Item} lane */
function middleOf(lane) {
  return { item: lane, offset: LANE_HEIGHT / 2 };
}

/**
 * @param {Anchor} left
 * @param {Anchor} right
 */
function link(left, right) {
  const piece = { left, right };
  left.item.right.push(piece);
  right.item.left.push(piece);
}
