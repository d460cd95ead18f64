/** Splits a graph into its separate circuits, and gives each card a column, so that signals run left to right. */

/** @import {Graph, Wire} from "./model.js" */

/**
 * Returns the ids in each set of cards that wires join. Both the sets and their ids keep the order of `ids`.
 * @param {Graph} graph
 * @param {string[]} ids
 */
export function circuitsOf(graph, ids) {
  const left = new Set(ids);
  const circuits = [];
  for (const first of left) {
    const joined = new Set([first]);
    for (const id of joined) {
      left.delete(id);
      for (const wire of graph.wiresOf(id, "out")) joined.add(wire.to.owner);
      for (const wire of graph.wiresOf(id, "in")) joined.add(wire.from.owner);
    }
    circuits.push(ids.filter((id) => joined.has(id)));
  }
  return circuits;
}

/**
 * Returns each card's column. Only a wire that closes a loop does not lead to a later column.
 * @param {Graph} graph
 * @param {string[]} ids One circuit.
 */
export function columnsOf(graph, ids) {
  const order = flowOrder(graph, ids);
  const rank = new Map(order.map((id, index) => [id, index]));
  const isForward = (/** @type {Wire} */ wire) =>
    Number(rank.get(wire.from.owner)) < Number(rank.get(wire.to.owner));
  /** @type {Map<string, number>} */
  const columns = new Map();
  for (const id of order) {
    const feeders = graph.wiresOf(id, "in").filter(isForward);
    columns.set(id, Math.max(0, ...feeders.map((wire) => Number(columns.get(wire.from.owner)) + 1)));
  }
  // A card moves up to the cards that it feeds, if that makes its wires shorter in all.
  for (const id of order.reverse()) {
    const fed = graph.wiresOf(id, "out").filter(isForward);
    if (fed.length <= graph.wiresOf(id, "in").length) continue;
    columns.set(id, Math.min(...fed.map((wire) => Number(columns.get(wire.to.owner)) - 1)));
  }
  return columns;
}

/**
 * Returns the cards in the order in which a signal meets them. A loop begins where a signal enters it.
 * @param {Graph} graph
 * @param {string[]} ids
 */
function flowOrder(graph, ids) {
  const seen = new Set();
  /** @type {string[]} */
  const finished = [];
  /** @param {string} id */
  function visit(id) {
    if (seen.has(id)) return;
    seen.add(id);
    for (const wire of graph.wiresOf(id, "out")) visit(wire.to.owner);
    finished.push(id);
  }
  // What only resets or stops a loop is not where the loop begins.
  const lateness = (/** @type {string} */ id) => {
    if (graph.wiresOf(id, "in").length > 0) return 2;
    return Number(graph.wiresOf(id, "out").every((wire) => /\.(reset|stop)$/.test(wire.to.role)));
  };
  for (const id of [...ids].sort((a, b) => lateness(a) - lateness(b))) visit(id);
  return finished.reverse();
}
