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
 * Returns the cards in the order in which a signal meets them: each after those that feed it, except in a loop.
 * @param {Graph} graph
 * @param {string[]} ids
 */
function flowOrder(graph, ids) {
  const waiting = new Set(ids);
  const order = [];
  while (waiting.size > 0) {
    const ready = [...waiting].filter((id) => feedersAmong(graph, id, waiting).length === 0);
    for (const id of ready.length > 0 ? ready : [startOfLoop(graph, waiting)]) {
      waiting.delete(id);
      order.push(id);
    }
  }
  return order;
}

/**
 * Returns the card at which to begin a loop: at best where a signal enters it, other than to reset or stop it.
 *
 * Every loop passes through a block or a node that remembers, and only their wires may run backwards. So what
 * happens within one tick always reads from left to right.
 * @param {Graph} graph
 * @param {Set<string>} waiting The cards that have no place yet.
 */
function startOfLoop(graph, waiting) {
  const isEntry = (/** @type {Wire} */ wire) =>
    !waiting.has(wire.from.owner) && !/\.(reset|stop)$/.test(wire.to.role);
  const entered = [...waiting].filter((id) => graph.wiresOf(id, "in").some(isEntry));
  const candidates = [...new Set([...entered, ...waiting])];
  const start = candidates.find((id) => {
    const feeders = feedersAmong(graph, id, waiting);
    if (feeders.some((feeder) => graph.isInstant(feeder))) return false;
    const reached = new Set([id]);
    for (const each of reached) {
      for (const wire of graph.wiresOf(each, "out")) reached.add(wire.to.owner);
    }
    return feeders.every((feeder) => reached.has(feeder));
  });
  return start ?? candidates[0];
}

/**
 * @param {Graph} graph
 * @param {string} id
 * @param {Set<string>} ids
 */
function feedersAmong(graph, id, ids) {
  return graph
    .wiresOf(id, "in")
    .map((wire) => wire.from.owner)
    .filter((owner) => ids.has(owner));
}
