/** The part of a block that is a grid of tiles: ground that is drawn as text, or art from a tile sheet. */

import { corners, middle } from "../paint/geometry.js";
import { minus, plus } from "../paint/measures.js";

/** @import {Box, Point} from "../paint/scene.js" */
/** @import {Part, Slots} from "./parts.js" */
/** @import {Values} from "./values.js" */

/**
 * @typedef {{column: number, row: number, tile: string}} Cell Columns count from the grid's left, and rows up from its
 *   bottom. `tile` is as a row writes it, or empty text for no tile.
 */

const MAX_SHEET_COLUMNS = 1024;

/**
 * @param {Slots} slots
 * @returns {Part}
 */
export function gridPart(slots) {
  const grid = new Grid(slots);
  return {
    grid,
    needs: [slots.at, slots.rows, slots.tile],
    anchors: (values) => [slots.at.get(values)],
    outlines: (values) => [{ points: corners(grid.box(values)), role: "tiles", closed: true }],
    handles: () => [],
    transform(values, place) {
      const centre = middle(grid.box(values));
      slots.at.set(values, plus(slots.at.get(values), minus(place(centre), centre)));
    },
  };
}

export class Grid {
  /** @param {Slots} slots */
  constructor(slots) {
    this.slots = slots;
    /** Whether its tiles are numbers on a sheet, and not characters. */
    this.hasSheet = "sheet" in slots;
    this.maxRows = slots.rows.max;
    this.maxColumns = this.hasSheet ? MAX_SHEET_COLUMNS : (slots.rows.param?.of?.max ?? 0);
  }

  /**
   * @param {Values} values
   * @returns {Point}
   */
  cellSize(values) {
    const width = this.slots.tile.get(values);
    return [width, this.slots.tileHeight?.get(values) ?? width];
  }

  /**
   * Returns the tiles by row and then column, from the bottom row. Rows may differ in length.
   * @param {Values} values
   * @returns {string[][]}
   */
  tiles(values) {
    /** @type {string[]} */
    const rows = this.slots.rows.get(values);
    return rows.toReversed().map((row) => {
      const texts = this.hasSheet ? row.split(" ").filter(Boolean) : [...row];
      return texts.map((text) => (text === "." || text === " " ? "" : text));
    });
  }

  /**
   * @param {Values} values
   * @returns {Box}
   */
  box(values) {
    const tiles = this.tiles(values);
    const [x, y] = this.slots.at.get(values);
    const [width, height] = this.cellSize(values);
    return { x0: x, y0: y, x1: x + width * columnCount(tiles), y1: y + height * tiles.length };
  }

  /**
   * Puts tiles in the grid, which grows to hold those that are outside it. A row that does not change keeps its text.
   * @param {Values} values
   * @param {Cell[]} cells
   */
  paint(values, cells) {
    const old = this.tiles(values);
    const changes = cells.filter(({ column, row, tile }) => (old[row]?.[column] ?? "") !== tile);
    const left = changes.reduce((least, cell) => Math.min(least, cell.column), 0);
    const bottom = changes.reduce((least, cell) => Math.min(least, cell.row), 0);
    const right = changes.reduce((most, cell) => Math.max(most, cell.column + 1), columnCount(old));
    const top = changes.reduce((most, cell) => Math.max(most, cell.row + 1), old.length);

    const tiles = Array.from({ length: top - bottom }, (_, row) =>
      Array.from({ length: right - left }, (_, column) => old[row + bottom]?.[column + left] ?? ""),
    );
    for (const { column, row, tile } of changes) tiles[row - bottom][column - left] = tile;

    /** @type {string[]} */
    const oldTexts = this.slots.rows.get(values).toReversed();
    const write = this.#rowWriter(oldTexts, tiles);
    const changedRows = new Set(changes.map((cell) => cell.row));
    // Once the rows or their cells are wider, all are written again, so that the columns still line up.
    const isWider = right - left > columnCount(old) || cellWidth(tiles) > cellWidth(old);
    const texts = tiles.map((row, index) => {
      const isKept = !isWider && !changedRows.has(index + bottom);
      return (isKept ? oldTexts[index + bottom] : undefined) ?? write(row);
    });
    this.slots.rows.set(values, texts.toReversed());
    const [width, height] = this.cellSize(values);
    this.slots.at.set(values, plus(this.slots.at.get(values), [left * width, bottom * height]));
  }

  /**
   * Returns a function that writes a row in the style of the old ones.
   * @param {string[]} oldTexts
   * @param {string[][]} tiles
   * @returns {(row: string[]) => string}
   */
  #rowWriter(oldTexts, tiles) {
    if (this.hasSheet) {
      const width = cellWidth(tiles);
      return (row) => row.map((tile) => (tile || ".").padStart(width)).join(" ");
    }
    const text = oldTexts.join("");
    const empty = text.includes(" ") && !text.includes(".") ? " " : ".";
    return (row) => row.map((tile) => tile || empty).join("");
  }
}

/** @param {string[][]} tiles */
export function columnCount(tiles) {
  return Math.max(...tiles.map((row) => row.length));
}

/**
 * Returns how many characters the longest tile takes.
 * @param {string[][]} tiles
 */
function cellWidth(tiles) {
  return tiles.flat().reduce((most, tile) => Math.max(most, tile.length), 1);
}
