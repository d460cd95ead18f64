/** Looks up the open document's blocks and their types. */

import { state } from "./store.js";

/** @import {Block, Source, Spec} from "./types.js" */

/** @type {WeakMap<Source, Map<string, Block>>} */
const indexes = new WeakMap();

/**
 * Returns the blocks and then the logic nodes, as they are written, by id.
 * @returns {Map<string, Block>}
 */
export function blocksById() {
  const source = state.doc?.source;
  if (!source) return new Map();
  let index = indexes.get(source);
  if (!index) {
    index = new Map([...source.blocks, ...(source.logic?.nodes ?? [])].map((block) => [block.id, block]));
    indexes.set(source, index);
  }
  return index;
}

export function selectedBlocks() {
  const index = blocksById();
  return state.selection.flatMap((id) => index.get(id) ?? []);
}

/**
 * Returns the declaration of a block or node. For a type with modes, it is that of the block's mode.
 * @param {Block} block
 * @returns {Spec | undefined}
 */
export function specOf(block) {
  const spec = state.profile?.blocks[block.type] ?? state.profile?.nodes[block.type];
  if (!spec?.tag || !spec.modes) return spec;
  const mode = state.doc?.values[block.id]?.[spec.tag] ?? block.p?.[spec.tag];
  return spec.modes[mode ?? spec.params.find((param) => param.name === spec.tag)?.default] ?? spec;
}

/**
 * Returns an id that no block has: "door", or else "door-2" and so on.
 * @param {string} like A type such as "map.door", or an id.
 * @param {Iterable<string>} [alsoTaken]
 */
export function freeId(like, alsoTaken = []) {
  const taken = new Set([...blocksById().keys(), ...alsoTaken]);
  const stem = like.replace(/^.*\./, "").replace(/-\d+$/, "");
  let id = stem;
  for (let number = 2; taken.has(id); number += 1) id = `${stem}-${number}`;
  return id;
}
