/** The graph that is shown: its cards and wires. A port's address is "owner.port", as in the file. */

import { blocksById, ownerOf, specOf } from "../core/blocks.js";
import { callUnlessRefused, oneAtATime } from "../core/server.js";
import { state } from "../core/store.js";

/** @import {Port} from "../core/types.js" */

/**
 * @typedef {object} NodeDetails
 * @property {string} behaviour Such as "timer". It is empty for a node that only the game can run.
 * @property {Record<string, any>} slots In stored units.
 * @property {boolean} remembers Whether its outputs come from earlier ticks, so that a loop may pass through it.
 * @property {string} settings
 *
 * @typedef {Port & {role: string, owner: string, address: string}} End A port of one card.
 * @typedef {{id: string, type: string, about: string, ports: End[], node: NodeDetails | null}} Card
 * @typedef {{key: string, from: End, to: End}} Wire
 */

export class Graph {
  /** @type {Wire[]} */
  wires = [];
  /** @type {Map<string, Wire[]>} */
  #wiresByAddress = new Map();

  /**
   * @param {Card[]} cards
   * @param {[string, string][]} wires
   */
  constructor(cards, wires) {
    for (const card of cards) card.ports = card.ports.map((port) => endOf(card.id, port));
    this.cards = new Map(cards.map((card) => [card.id, card]));
    this.ends = new Map(cards.flatMap((card) => card.ports).map((end) => [end.address, end]));
    for (const addresses of wires) {
      const [from, to] = addresses.map((address) => this.ends.get(address));
      if (!from || !to) continue;
      const wire = { key: addresses.join(" "), from, to };
      this.wires.push(wire);
      for (const address of addresses) {
        this.#wiresByAddress.set(address, [...(this.#wiresByAddress.get(address) ?? []), wire]);
      }
    }
  }

  /** @param {End} end */
  wiresAt(end) {
    return this.#wiresByAddress.get(end.address) ?? [];
  }

  /**
   * Returns the wires into a card, or out of it.
   * @param {string} id
   * @param {"in" | "out"} direction
   */
  wiresOf(id, direction) {
    const ports = this.cards.get(id)?.ports ?? [];
    return ports.filter((end) => end.direction === direction).flatMap((end) => this.wiresAt(end));
  }

  /**
   * Returns whether a signal crosses a card within one tick.
   * @param {string} id
   */
  isInstant(id) {
    return this.cards.get(id)?.node?.remembers === false;
  }

  /** @param {End} end */
  cardOf(end) {
    return /** @type {Card} */ (this.cards.get(end.owner));
  }
}

export const shown = {
  graph: new Graph([], []),
  /** @type {string | null} */
  file: null,
  /** What the graph was made from. */
  signature: "",
  /** @type {string | null} The key of the selected wire. */
  wire: null,
  /** It fires "graph" for a new graph, and "wire" when another wire is selected. */
  events: new EventTarget(),
};

/** @type {Set<string>} Blocks that are shown even with no wire. The file does not record them. */
const broughtIn = new Set();
/** @type {string | null} */
let broughtInFile = null;

/**
 * @param {string} owner
 * @param {Port} port
 * @returns {End}
 */
export function endOf(owner, port) {
  return { role: "", ...port, owner, address: `${owner}.${port.name}` };
}

/**
 * @param {Card} card
 * @param {string} role Such as "timer.start".
 */
export function portWithRole(card, role) {
  return card.ports.find((end) => end.role === role);
}

/**
 * Returns the words for a block that is not powered, and for one that is.
 * @param {Card} card
 */
export function powerWords(card) {
  return portWithRole(card, "power.on")?.name === "open" ? ["shut", "open"] : ["off", "on"];
}

export function selectedCards() {
  return state.selection.filter((id) => shown.graph.cards.has(id));
}

/** Returns whether documents of the open kind can have logic. */
export function hasLogic() {
  const kind = state.doc?.source?.kind;
  const nodes = Object.values(state.profile?.nodes ?? {});
  return Boolean(kind && (state.doc?.source?.logic || nodes.some((spec) => spec.kinds.includes(kind))));
}

/** Returns the blocks that have ports and are not in the graph. The selected ones are first. */
export function blocksOutside() {
  const selected = new Set(state.selection);
  return [...blocksById().values()]
    .filter((block) => !shown.graph.cards.has(block.id) && specOf(block)?.ports.length)
    .sort((a, b) => Number(selected.has(b.id)) - Number(selected.has(a.id)));
}

/** @param {string[]} ids */
export function bringIn(ids) {
  for (const id of ids) broughtIn.add(id);
  return refresh();
}

/** @param {string[]} ids */
export function takeOut(ids) {
  for (const id of ids) broughtIn.delete(id);
  return refresh();
}

/** @param {string | null} key */
export function selectWire(key) {
  shown.wire = key;
  shown.events.dispatchEvent(new Event("wire"));
}

/** Returns what the graph should now be made from. Edits to the rest of the document leave its signature alone. */
function wanted() {
  if (broughtInFile !== state.file) broughtIn.clear();
  broughtInFile = state.file;
  const { nodes = [], wires = [] } = state.doc?.source?.logic ?? {};
  const wired = wires.flat().map(ownerOf);
  const ids = [...new Set([...wired, ...nodes.map((node) => node.id), ...broughtIn])];
  const details = ids.map((id) => [blocksById().get(id), state.doc?.values[id]]);
  return { ids, wires, signature: JSON.stringify([state.file, state.profile?.hash, wires, details]) };
}

/** Returns whether the graph will have no cards. This is known before the cards have come. */
export function isEmpty() {
  return wanted().ids.length === 0;
}

/** Returns whether the graph is that of the open document as it now stands. */
export function isCurrent() {
  return shown.signature === wanted().signature;
}

export const refresh = oneAtATime(async () => {
  const { file } = state;
  const { ids, wires, signature } = wanted();
  if (signature === shown.signature) return;
  const cards = ids.length > 0 ? await callUnlessRefused("graph-cards", { file, ids }) : [];
  if (!cards || signature !== wanted().signature) return;
  Object.assign(shown, { graph: new Graph(cards, wires), file, signature });
  if (!shown.graph.wires.some((wire) => wire.key === shown.wire)) shown.wire = null;
  shown.events.dispatchEvent(new Event("graph"));
});
