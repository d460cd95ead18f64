/** Orders the things in each column so that few wires cross, and gives them heights so that wires run level. */

/**
 * @typedef {object} Item A card, or a lane in which a wire passes a column.
 * @property {number} column
 * @property {number} height
 * @property {number} y Of its top. Before stacking, it gives the order to start from.
 * @property {Link[]} left
 * @property {Link[]} right
 * @property {Item} [under] For the lane in which a wire turns back: the card that it stays under.
 *
 * @typedef {{item: Item, offset: number}} Anchor
 * @typedef {{left: Anchor, right: Anchor}} Link A piece of wire from one column to the next.
 * @typedef {"left" | "right"} Side
 */

const GAP = 8;
const ORDERING_SWEEPS = 8;
const LEVELLING_SWEEPS = 7;

/**
 * Sorts each column and sets each item's `y`. The order that they came in stays unless another has fewer crossings.
 * @param {Item[][]} columns
 */
export function stack(columns) {
  for (const column of columns) sortBy(column, (item) => item.y);
  let best = columns.map((column) => [...column]);
  let fewest = countCrossings(columns);
  for (let round = 0; round < ORDERING_SWEEPS && fewest > 0; round += 1) {
    sweep(columns, round, (column, side) => sortBy(column, (item) => levelY(item, [side]) + item.height / 2));
    const crossings = countCrossings(columns);
    if (crossings >= fewest) continue;
    fewest = crossings;
    best = columns.map((column) => [...column]);
  }
  for (const column of best) settle(column, () => 0);
  for (let round = 0; round < LEVELLING_SWEEPS; round += 1) {
    sweep(best, round, (column, side) => settle(column, (item) => levelY(item, round < 2 ? [side] : BOTH)));
  }
}

/** @type {Side[]} */
const BOTH = ["left", "right"];

/**
 * Visits the columns rightwards in even rounds and leftwards in odd ones, with the side that was just visited.
 * @param {Item[][]} columns
 * @param {number} round
 * @param {(column: Item[], side: Side) => void} visit
 */
function sweep(columns, round, visit) {
  if (round % 2 === 0) for (const column of columns) visit(column, "left");
  else for (const column of [...columns].reverse()) visit(column, "right");
}

/**
 * Sorts a column by a height for each item, and packs it around the height 0.
 * @param {Item[]} column
 * @param {(item: Item) => number} heightOf
 */
function sortBy(column, heightOf) {
  const heights = new Map(column.map((item) => [item, heightOf(item)]));
  const free = column.filter((item) => !item.under);
  free.sort((a, b) => Number(heights.get(a)) - Number(heights.get(b)));
  const turning = column.filter((item) => item.under);
  const sorted = free.flatMap((item) => [item, ...turning.filter((lane) => lane.under === item)]);
  column.splice(0, column.length, ...sorted);
  settle(column, () => 0);
}

/**
 * Returns the `y` at which an item's wires on these sides are level, on average.
 * @param {Item} item
 * @param {Side[]} sides
 */
function levelY(item, sides) {
  let sum = 0;
  let count = 0;
  for (const side of sides) {
    for (const link of item[side]) {
      const own = side === "left" ? link.right : link.left;
      sum += heightAt(link[side]) - own.offset;
      count += 1;
    }
  }
  return count > 0 ? sum / count : item.y;
}

/** @param {Anchor} anchor */
function heightAt({ item, offset }) {
  return item.y + offset;
}

/**
 * Puts items as near to where they want to be as their order allows. Those that would overlap move as one run.
 * @param {Item[]} column
 * @param {(item: Item) => number} wantedY
 */
function settle(column, wantedY) {
  /** @type {{sum: number, count: number}[]} Each run's wishes for where the packed column would start. */
  const runs = [];
  let packed = 0;
  for (const item of column) {
    const run = { sum: wantedY(item) - packed, count: 1 };
    packed += item.height + GAP;
    for (let last = runs.at(-1); last && last.sum / last.count > run.sum / run.count; last = runs.at(-1)) {
      run.sum += last.sum;
      run.count += last.count;
      runs.pop();
    }
    runs.push(run);
  }
  const starts = runs.flatMap(({ sum, count }) => Array(count).fill(Math.round(sum / count)));
  packed = 0;
  column.forEach((item, index) => {
    item.y = starts[index] + packed;
    packed += item.height + GAP;
  });
}

/** @param {Item[][]} columns */
function countCrossings(columns) {
  let crossings = 0;
  for (const column of columns) {
    const links = column.flatMap((item) => item.right);
    const lefts = links.map((link) => heightAt(link.left));
    const rights = links.map((link) => heightAt(link.right));
    for (let a = 0; a < links.length; a += 1) {
      for (let b = 0; b < a; b += 1) {
        if ((lefts[a] - lefts[b]) * (rights[a] - rights[b]) < 0) crossings += 1;
      }
    }
  }
  return crossings;
}
