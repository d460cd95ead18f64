/** The graph's edits, and the lists from which to choose them. */

import { addableSpecs, specOf } from "../core/blocks.js";
import { showChooser } from "../core/dialogs.js";
import { edit } from "../core/edits.js";
import { toast } from "../core/notices.js";
import { select, state } from "../core/store.js";
import { addExample } from "../fields/new_values.js";
import { surface } from "./drawing.js";
import { inOrder, refuserFor } from "./fitting.js";
import { blocksOutside, bringIn, endOf, shown, takeOut } from "./model.js";

/** @import {Choice} from "../core/dialogs.js" */
/** @import {Op, Spec} from "../core/types.js" */
/** @import {End, Wire} from "./model.js" */

/**
 * Wires two ports, or says why that cannot be done. If only their signals differ, it offers a node to go between.
 * @param {End} one
 * @param {End} other
 */
export function connect(one, other) {
  const refusal = refuserFor(shown.graph, one)(other);
  if (!refusal) {
    edit([wireOp(one, other)]);
    return;
  }
  const [from, to] = inOrder(one, other);
  const needsConverter = from.direction !== to.direction && from.signal !== to.signal;
  const converters = needsConverter ? converterChoices(from, to) : [];
  if (converters.length > 0) showChooser(`${refusal} Put a node between them?`, converters);
  else toast("These cannot be wired", { level: "warning", detail: refusal });
}

/**
 * Removes wires. Their blocks stay in the graph, to be wired again.
 * @param {Wire[]} wires
 */
export function disconnect(wires) {
  const ends = wires.flatMap((wire) => [wire.from, wire.to]);
  bringIn(ends.map((end) => end.owner));
  edit(wires.map(unwireOp));
}

/**
 * Deletes nodes, and takes blocks out of the graph with their wires. The blocks stay in the document.
 * @param {string[]} ids
 */
export async function removeCards(ids) {
  const { graph } = shown;
  const wires = graph.wires.filter((wire) => ids.includes(wire.from.owner) || ids.includes(wire.to.owner));
  /** @type {Op[]} */
  const removals = ids.filter((id) => graph.cards.get(id)?.node).map((block) => ({ op: "remove", block }));
  bringIn(wires.flatMap((wire) => [wire.from.owner, wire.to.owner]));
  if (await edit([...wires.map(unwireOp), ...removals], { select: [] })) takeOut(ids);
}

/** Lists the blocks that can be brought into the graph, and the nodes that can be added. */
export function chooseCard() {
  const blocks = blocksOutside().map(({ id, type }) => ({
    label: id,
    icon: "map",
    detail: `Bring in this ${type}`,
    run() {
      select([id]);
      bringIn([id]);
    },
  }));
  const nodes = addableSpecs("nodes").map((spec) => nodeChoice(spec, spec.type, spec.help, () => []));
  const selected = blocks.filter((choice) => state.selection.includes(choice.label));
  choose("Add to the graph", [...new Set([...selected, ...nodes, ...blocks])]);
}

/**
 * Lists what a port can be wired to, in the graph, among the other blocks and on a new node; and its wires, to remove.
 * @param {End} start
 */
export function chooseForPort(start) {
  const refusalAt = refuserFor(shown.graph, start);
  const outside = blocksOutside().flatMap((block) =>
    (specOf(block)?.ports ?? []).map((port) => endOf(block.id, port)),
  );
  const present = [...shown.graph.ends.values(), ...outside]
    .filter((end) => !refusalAt(end))
    .map((end) => ({ label: end.address, icon: "wire", detail: end.help, run: () => connect(start, end) }));
  const fresh = addableSpecs("nodes").flatMap((spec) =>
    fittingPorts(spec, start).map((port) =>
      nodeChoice(spec, `New ${spec.type}: ${port.name}`, spec.help, (id) => [wireOp(start, endOf(id, port))]),
    ),
  );
  choose(`Wire ${start.address} to`, [...present, ...fresh, ...removalChoices(start)]);
}

/**
 * Removes a port's wire, or asks which if it has several.
 * @param {End} end
 */
export function disconnectPort(end) {
  const wires = shown.graph.wiresAt(end);
  if (wires.length > 1) choose("Remove which wire?", removalChoices(end));
  else disconnect(wires);
}

/**
 * @param {string} title
 * @param {Choice[]} choices
 */
function choose(title, choices) {
  // The focus comes back to where it was, and the graph's keys need it there.
  if (!surface.contains(document.activeElement)) surface.focus();
  showChooser(title, choices);
}

/** @param {End} end */
function removalChoices(end) {
  return shown.graph.wiresAt(end).map((wire) => ({
    label: `Remove ${wire.from.address} → ${wire.to.address}`,
    icon: "trash",
    run: () => disconnect([wire]),
  }));
}

/**
 * Returns the ways to put one new node between two ports whose signals differ.
 * @param {End} from
 * @param {End} to
 */
function converterChoices(from, to) {
  return addableSpecs("nodes").flatMap((spec) => {
    // A node passes on what comes to its first input. The others, and a reset, only control it.
    const input = spec.ports.find((port) => port.direction === "in");
    if (input?.signal !== from.signal || input.name === "reset") return [];
    return fittingPorts(spec, to).map((output) =>
      nodeChoice(spec, `${spec.type}: ${input.name} → ${output.name}`, spec.help, (id) => [
        wireOp(from, endOf(id, input)),
        wireOp(endOf(id, output), to),
      ]),
    );
  });
}

/**
 * @param {Spec} spec
 * @param {string} label
 * @param {string} detail
 * @param {(id: string) => Op[]} wiresFor The commands that wire the new node.
 * @returns {Choice}
 */
function nodeChoice(spec, label, detail, wiresFor) {
  return { label, detail, icon: "add", run: () => addExample(spec, ({ id }) => wiresFor(id)) };
}

/**
 * @param {Spec} spec
 * @param {End} end
 */
function fittingPorts(spec, end) {
  return spec.ports.filter((port) => port.direction !== end.direction && port.signal === end.signal);
}

/**
 * @param {End} one
 * @param {End} other
 * @returns {Op}
 */
function wireOp(one, other) {
  const [from, to] = inOrder(one, other);
  return { op: "wire", from: from.address, to: to.address };
}

/**
 * @param {Wire} wire
 * @returns {Op}
 */
function unwireOp({ from, to }) {
  return { op: "unwire", from: from.address, to: to.address };
}
