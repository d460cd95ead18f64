/** Shows what works the selected block: the wires between it and other blocks, and each wired input's signal now. */

import { ownerOf } from "../core/blocks.js";
import { fill, h } from "../core/dom.js";
import { state } from "../core/store.js";
import { describeTicks } from "../core/units.js";
import { COLOURS } from "../paint/pen.js";
import { currentPiece } from "./drafts.js";
import { shown } from "./picture.js";

/** @import {Pen} from "../paint/pen.js" */

export const signalList = h("ul", { class: "map-signals", "aria-label": "Wires to the selected block" });

/** @param {Pen} pen */
export function drawWires(pen) {
  if (state.selection.length !== 1) return;
  const [id] = state.selection;
  for (const [source, target] of [...wiresThroughNodes(id, 0), ...wiresThroughNodes(id, 1)]) {
    const from = currentPiece(ownerOf(source));
    const to = currentPiece(ownerOf(target));
    if (!from || !to) continue;
    const colour = state.signals[source] ? COLOURS.on : COLOURS.quiet;
    pen.line([from.middle, to.middle], { colour, width: 1.5, dash: [2, 4] });
  }
}

/** Lists the wires that end at the selected block, each with its signal at the moment that is shown. */
export function showSignals() {
  const piece = state.selection.length === 1 ? currentPiece(state.selection[0]) : undefined;
  const wires = (state.doc?.source?.logic?.wires ?? []).filter(([, target]) => ownerOf(target) === piece?.id);
  const rows = wires.map(([source, target]) => {
    const signal = piece?.spec.ports.find((port) => target === `${piece.id}.${port.name}`)?.signal;
    const value = state.signals[source] ?? 0;
    return h(
      "li",
      { "data-on": value !== 0 },
      h("code", {}, `${source} → ${target}`),
      ` ${describeSignal(source, signal, value)}`,
    );
  });
  fill(signalList, rows);
}

/**
 * @param {string} port
 * @param {string | undefined} signal
 * @param {number} value
 */
function describeSignal(port, signal, value) {
  const now = describeTicks(shown.tick);
  if (signal === "number") return `is ${value} at ${now}`;
  if (signal !== "pulse") return `is ${value ? "on" : "off"} at ${now}`;
  const last = state.history.changes[port]?.findLast(([tick, level]) => level && tick <= shown.tick);
  return last ? `last pulsed at ${describeTicks(last[0])}` : `has not pulsed by ${now}`;
}

/**
 * Returns the first and the last port of each chain of wires that runs from a block, or to it, through nodes only.
 * @param {string} id
 * @param {0 | 1} end The end of a wire at which the block is.
 */
function wiresThroughNodes(id, end) {
  const { wires = [], nodes = [] } = state.doc?.source?.logic ?? {};
  const nodeIds = new Set(nodes.map((node) => node.id));
  /** @type {[string, string][]} */
  const chains = [];
  for (const first of wires.filter((wire) => ownerOf(wire[end]) === id)) {
    const farPorts = new Set([first[1 - end]]);
    for (const port of farPorts) {
      if (!nodeIds.has(ownerOf(port))) {
        chains.push(end ? [port, first[1]] : [first[0], port]);
        continue;
      }
      for (const wire of wires) {
        if (ownerOf(wire[end]) === ownerOf(port)) farPorts.add(wire[1 - end]);
      }
    }
  }
  return chains;
}
