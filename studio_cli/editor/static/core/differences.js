/** Writes the smallest commands that change a block's parameters, so that the comments among them stay. */

/** @import {Block, Op} from "./types.js" */

/**
 * Returns the commands that give a block these parameters. Undefined or null is the default, and the rest stay.
 * @param {Block} block
 * @param {Record<string, any>} values
 * @returns {Op[]}
 */
export function setOps(block, values) {
  const changes = Object.entries(values).flatMap(([name, value]) =>
    differences(name, block.p?.[name], value),
  );
  return changes.map(({ path, value }) => ({
    op: "set",
    block: block.id,
    param: path,
    value: value ?? null,
  }));
}

/**
 * Returns whether two JSON values are the same.
 * @param {unknown} one
 * @param {unknown} other
 */
export function isSameValue(one, other) {
  return one === other || JSON.stringify(one) === JSON.stringify(other);
}

/**
 * @param {string} path
 * @param {any} before
 * @param {any} after
 * @returns {{path: string, value: any}[]}
 */
function differences(path, before, after) {
  if (isSameValue(before, after)) return [];
  if (Array.isArray(before) && Array.isArray(after)) return listDifferences(path, before, after);
  if (before?.constructor !== Object || after?.constructor !== Object) return [{ path, value: after }];
  const keys = Object.keys({ ...before, ...after });
  return keys.flatMap((key) => differences(`${path}.${key}`, before[key], after[key]));
}

/**
 * Returns the changed items, or one that was added at the end or removed, or else the whole list.
 * @param {string} path
 * @param {any[]} before
 * @param {any[]} after
 */
function listDifferences(path, before, after) {
  if (after.length === before.length) {
    return after.flatMap((item, index) => differences(`${path}.${index}`, before[index], item));
  }
  if (isSameValue(before, after.slice(0, -1))) return [{ path: `${path}.-`, value: after.at(-1) }];
  const first = before.findIndex((item, index) => !isSameValue(item, after[index]));
  const isRemoval = first >= 0 && isSameValue(before.toSpliced(first, 1), after);
  return isRemoval ? [{ path: `${path}.${first}`, value: null }] : [{ path, value: after }];
}
