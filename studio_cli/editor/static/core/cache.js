/** Keeps what has been worked out for an object, for as long as the object lives. */

/**
 * Returns what a cache has for a key, and makes it first if need be.
 * @template {object} Key
 * @template Value
 * @param {WeakMap<Key, Value>} cache
 * @param {Key} key
 * @param {() => Value} make
 */
export function cached(cache, key, make) {
  let value = cache.get(key);
  if (value === undefined) {
    value = make();
    cache.set(key, value);
  }
  return value;
}
