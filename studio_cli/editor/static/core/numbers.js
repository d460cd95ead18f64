/** Bounds numbers, and puts counts into words. */

/**
 * Returns the nearest number from `low` to `high`. If there is none, `low` wins.
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

/**
 * Returns a count with its noun: "1 row", "2,000 rows".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
