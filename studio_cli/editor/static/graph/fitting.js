/** Tells which ports a wire can join, so that they light up during a drag. The compiler has the last word. */

/** @import {End, Graph} from "./model.js" */

const SIGNALS = {
  level: "a level, which stays on or off",
  pulse: "a pulse, which lasts one tick",
  number: "a number",
};

/**
 * Returns two ends with the output first.
 * @param {End} one
 * @param {End} other
 */
export function inOrder(one, other) {
  return one.direction === "out" ? [one, other] : [other, one];
}

/**
 * Returns a function that says why a wire from `start` cannot end at a port, or gives null if it can.
 * @param {Graph} graph
 * @param {End} start
 * @returns {(end: End) => string | null}
 */
export function refuserFor(graph, start) {
  const looping = reachedInOneTick(graph, start);
  return (end) => {
    if (end.direction === start.direction) {
      return `Both are ${end.direction}puts. A wire runs from an output, on the right of a card, to an input.`;
    }
    const [from, to] = inOrder(start, end);
    if (from.signal !== to.signal) {
      return `${from.address} gives ${SIGNALS[from.signal]}. ${to.address} takes ${SIGNALS[to.signal]}.`;
    }
    const present = graph.wiresAt(to);
    if (present.some((wire) => wire.from.address === from.address)) {
      return `${from.address} is already wired to ${to.address}.`;
    }
    if (to.signal === "number" && present.length > 0) {
      return `${to.address} takes one number, and already has ${present[0].from.address}.`;
    }
    if (looping.has(end.owner)) {
      return "This would make a loop in which no time passes. Put a lag or a delay in the loop.";
    }
    return null;
  };
}

/**
 * Returns the nodes whose signals reach an output, or that an input's signal reaches, within the same tick.
 * @param {Graph} graph
 * @param {End} start
 */
function reachedInOneTick(graph, start) {
  const reached = new Set(graph.isInstant(start.owner) ? [start.owner] : []);
  const isUpstream = start.direction === "out";
  for (const id of reached) {
    for (const wire of graph.wiresOf(id, isUpstream ? "in" : "out")) {
      const next = isUpstream ? wire.from : wire.to;
      if (graph.isInstant(next.owner)) reached.add(next.owner);
    }
  }
  return reached;
}
