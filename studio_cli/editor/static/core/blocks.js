/** Looks up the open document's blocks and their types. */

import { cached } from "./cache.js";
import { state } from "./store.js";

/** @import {Block, Source, Spec} from "./types.js" */

/** @type {WeakMap<Source, Map<string, Block>>} */
const indexes = new WeakMap();

/**
 * Returns a document's blocks and then its logic nodes, as they are written.
 * @param {Source | null} source
 */
export function blocksOf(source) {
  return [...(source?.blocks ?? []), ...(source?.logic?.nodes ?? [])];
}

/**
 * Returns the open document's blocks and nodes by id.
 * @returns {Map<string, Block>}
 */
export function blocksById() {
  const source = state.doc?.source;
  if (!source) return new Map();
  return cached(indexes, source, () => new Map(blocksOf(source).map((block) => [block.id, block])));
}

/**
 * Returns those of these blocks that the open document has.
 * @param {string[]} ids
 */
export function blocksNamed(ids) {
  const index = blocksById();
  return ids.flatMap((id) => index.get(id) ?? []);
}

export function selectedBlocks() {
  return blocksNamed(state.selection);
}

/**
 * Returns the id of the block or node that has a port.
 * @param {string} port Such as "door.open".
 */
export function ownerOf(port) {
  return port.split(".")[0];
}

/**
 * Returns what the gate found about a block. Its errors come first.
 * @param {string} id
 */
export function findingsOf(id) {
  return state.gate.findings.filter((finding) => finding.block === id);
}

/**
 * Returns the declaration of a block's or node's type, with all its modes.
 * @param {{type: string}} block
 * @returns {Spec | undefined}
 */
export function typeOf({ type }) {
  return state.profile?.blocks[type] ?? state.profile?.nodes[type];
}

/**
 * Returns the declaration of a block or node. For a type with modes, it is that of the block's mode.
 * @param {Block} block
 * @returns {Spec | undefined}
 */
export function specOf(block) {
  const spec = typeOf(block);
  if (!spec?.tag || !spec.modes) return spec;
  const mode = state.doc?.values[block.id]?.[spec.tag] ?? block.p?.[spec.tag];
  return spec.modes[mode ?? spec.params.find((param) => param.name === spec.tag)?.default] ?? spec;
}

/**
 * Returns how a type is bound to a behaviour, or undefined if it does not have that behaviour.
 * @param {Spec} spec
 * @param {string} name
 */
export function bindingOf(spec, name) {
  return spec.behaviours.find(({ use }) => use === name);
}

/**
 * Returns whether the open document may have one more block of this type.
 * @param {{type: string}} block
 */
export function hasRoomFor(block) {
  const most = typeOf(block)?.maxCount;
  if (most === undefined) return true;
  return [...blocksById().values()].filter(({ type }) => type === block.type).length < most;
}

/**
 * Returns the types of block, or of node, that the open document can have one more of.
 * @param {"blocks" | "nodes"} sort
 */
export function addableSpecs(sort) {
  const kind = state.doc?.kind;
  const specs = Object.values(state.profile?.[sort] ?? {});
  return specs.filter((spec) => kind && spec.kinds.includes(kind) && hasRoomFor(spec));
}

/**
 * Returns an id that no block has: "door", or else "door-2" and so on.
 * @param {string} like A type such as "map.door", or an id.
 * @param {Iterable<string>} [alsoTaken]
 */
export function freeId(like, alsoTaken = []) {
  const stem = like.replace(/^.*\./, "").replace(/-\d+$/, "");
  return freeName(stem, [...blocksById().keys(), ...alsoTaken]);
}

/**
 * Returns a name if it is not taken, or else the first of "name-2", "name-3" and so on that is not.
 * @param {string} name
 * @param {string[]} taken
 */
export function freeName(name, taken) {
  const used = new Set(taken);
  const stem = name.replace(/-\d+$/, "");
  let free = name;
  for (let number = 2; used.has(free); number += 1) free = `${stem}-${number}`;
  return free;
}
