/** The tools that paint the selected grid's tiles: brush, rectangle, fill and eraser. */

import { clamp } from "../core/numbers.js";
import { overlaps, union } from "../paint/geometry.js";
import { between, toMillimetres } from "../paint/measures.js";
import { COLOURS } from "../paint/pen.js";
import { commit, preview, selectedPieces } from "./drafts.js";
import { columnCount } from "./grids.js";
import { drawOutlines } from "./marks.js";
import { visibleBox } from "./picture.js";
import { showHint, showReadout } from "./readout.js";
import { drawTile, setStamp, stamp } from "./tileset.js";

/** @import {Gesture, Pointer} from "../paint/pointer.js" */
/** @import {Box} from "../paint/scene.js" */
/** @import {Cell, Grid} from "./grids.js" */
/** @import {Pen} from "../paint/pen.js" */
/** @import {Piece} from "./pieces.js" */
/** @typedef {{column: number, row: number}} Place */
/** @typedef {"brush" | "rectangle" | "fill" | "eraser"} Way */

/** More cells than this are shown only by the box around them. */
const MAX_CELLS_DRAWN = 3000;
/** @type {Record<Way, string>} */
const HINTS = {
  brush: "Drag to paint. Right-drag picks up tiles, X and Y flip them.",
  rectangle: "Drag to fill a rectangle. With Shift, it erases.",
  fill: "Click to fill all the like tiles that touch. With Shift, it erases.",
  eraser: "Drag to erase.",
};

/** Returns the selected piece, if it is the only one and is a grid. */
export function selectedGrid() {
  const pieces = selectedPieces();
  return pieces.length === 1 && pieces[0].body?.grid ? pieces[0] : undefined;
}

/** One piece's grid, as it was when a gesture began. */
class Layer {
  /** @param {Piece} piece */
  constructor(piece) {
    this.piece = piece;
    this.grid = /** @type {Grid} */ (piece.body?.grid);
    this.tiles = this.grid.tiles(piece.values);
    this.columns = columnCount(this.tiles);
    this.cellSize = this.grid.cellSize(piece.values);
  }

  /**
   * Returns the cell under the mouse, or the nearest one that the grid could grow to hold.
   * @param {Pointer} pointer
   * @returns {Place}
   */
  placeOf(pointer) {
    const [x, y] = toMillimetres(pointer.world);
    const { maxColumns, maxRows } = this.grid;
    const column = Math.floor((x - this.piece.box.x0) / this.cellSize[0]);
    const row = Math.floor((y - this.piece.box.y0) / this.cellSize[1]);
    return {
      column: clamp(column, this.columns - maxColumns, maxColumns - 1),
      row: clamp(row, this.tiles.length - maxRows, maxRows - 1),
    };
  }

  /** @param {Place} place */
  tileAt({ column, row }) {
    return this.tiles[row]?.[column] ?? "";
  }

  /**
   * @param {Place} place
   * @returns {Box}
   */
  boxOf({ column, row }) {
    const [width, height] = this.cellSize;
    const x0 = this.piece.box.x0 + column * width;
    const y0 = this.piece.box.y0 + row * height;
    return { x0, y0, x1: x0 + width, y1: y0 + height };
  }

  /**
   * Returns the cells inside the grid that have the same tile as one, and touch it through their sides.
   * @param {Place} start
   */
  areaAround(start) {
    const tile = this.tileAt(start);
    /** @type {Map<number, Place>} */
    const area = new Map();
    /** @param {Place} place */
    const visit = (place) => {
      const { column, row } = place;
      const isInside = column >= 0 && column < this.columns && row >= 0 && row < this.tiles.length;
      if (isInside && this.tileAt(place) === tile) area.set(row * this.columns + column, place);
    };
    visit(start);
    for (const { column, row } of area.values()) {
      for (const step of [-1, 1]) {
        visit({ column: column + step, row });
        visit({ column, row: row + step });
      }
    }
    return [...area.values()];
  }

  /**
   * @param {Pen} pen
   * @param {Cell[]} cells
   */
  draw(pen, cells) {
    const inView = visibleBox();
    if (cells.length > MAX_CELLS_DRAWN) {
      pen.box(union(cells.map((cell) => this.boxOf(cell))), {
        colour: COLOURS.selected,
        fill: COLOURS.selectedFill,
      });
      return;
    }
    for (const cell of cells) {
      const box = this.boxOf(cell);
      if (overlaps(box, inView) && cell.tile !== this.tileAt(cell)) drawTile(pen, box, cell.tile);
    }
  }
}

export class TileTool {
  /** @type {{layer: Layer, cells: Cell[], box: Box} | null} What a click would do, or what a right-drag picks up. */
  #aim = null;

  /** @param {Way} way */
  constructor(way) {
    this.way = way;
  }

  /** @param {Pointer | null} pointer */
  hover(pointer) {
    showHint(`${HINTS[this.way]} Escape goes back to selecting.`);
    const piece = selectedGrid();
    this.#aim = null;
    if (!pointer || !piece) return "crosshair";
    const layer = new Layer(piece);
    const place = layer.placeOf(pointer);
    const cells = this.way === "brush" ? stamped(place) : [];
    this.#aim = { layer, cells, box: union([place, ...cells].map((cell) => layer.boxOf(cell))) };
    return "crosshair";
  }

  /**
   * @param {Pointer} start
   * @returns {Gesture | null}
   */
  press(start) {
    const piece = selectedGrid();
    if (!piece) return null;
    const layer = new Layer(piece);
    this.#aim = null;
    if (start.right) return this.#pickUp(layer, start);

    const cellsTo = this.#stroke(layer, start);
    /** @param {Pointer} pointer */
    const drag = (pointer) => {
      const cells = cellsTo(pointer);
      preview([{ piece, draw: (pen) => layer.draw(pen, cells) }]);
    };
    /** @param {Pointer} pointer */
    const drop = (pointer) => {
      const cells = cellsTo(pointer);
      const painted = piece.changed((values) => layer.grid.paint(values, cells));
      commit([piece], [{ piece: painted, draw: (pen) => layer.draw(pen, cells) }]);
      showReadout("");
    };
    const cancel = () => {
      preview([]);
      showReadout("");
    };
    drag(start);
    return { drag, drop, click: drop, cancel };
  }

  /** @param {Pen} pen */
  draw(pen) {
    const piece = selectedGrid();
    if (piece) drawOutlines(pen, piece, { colour: COLOURS.selected, width: 1 });
    if (!this.#aim) return;
    this.#aim.layer.draw(pen, this.#aim.cells);
    pen.box(this.#aim.box, { colour: COLOURS.hovered, width: 1 });
  }

  /**
   * Returns a function that gives all the cells of a gesture, once the mouse has got somewhere.
   * @param {Layer} layer
   * @param {Pointer} start
   * @returns {(pointer: Pointer) => Cell[]}
   */
  #stroke(layer, start) {
    const first = layer.placeOf(start);
    /** @type {(places: Place[], erases: boolean) => Cell[]} */
    const patterned = (places, erases) =>
      places.map((place) => ({ ...place, tile: erases ? "" : repeated(first, place) }));
    if (this.way === "fill") {
      const area = layer.areaAround(first);
      return (pointer) => patterned(area, pointer.shift);
    }
    if (this.way === "rectangle") {
      return (pointer) => {
        const rows = rectangle(first, layer.placeOf(pointer));
        showReadout(`${rows[0].length} × ${rows.length} tiles`);
        return patterned(rows.flat(), pointer.shift);
      };
    }
    /** @type {Map<string, Cell>} */
    const trail = new Map();
    let last = first;
    return (pointer) => {
      const next = layer.placeOf(pointer);
      for (const place of line(last, next)) {
        const cells = this.way === "eraser" ? [{ ...place, tile: "" }] : stamped(place, first);
        for (const cell of cells) trail.set(`${cell.column} ${cell.row}`, cell);
      }
      last = next;
      return [...trail.values()];
    };
  }

  /**
   * Returns the gesture that makes a rectangle of the grid's own tiles the stamp.
   * @param {Layer} layer
   * @param {Pointer} start
   * @returns {Gesture}
   */
  #pickUp(layer, start) {
    const first = layer.placeOf(start);
    /** @param {Pointer} pointer */
    const drop = (pointer) =>
      setStamp(
        rectangle(first, layer.placeOf(pointer)).map((row) => row.map((place) => layer.tileAt(place))),
      );
    /** @param {Pointer} pointer */
    const drag = (pointer) => {
      this.#aim = { layer, cells: [], box: union([layer.boxOf(first), layer.boxOf(layer.placeOf(pointer))]) };
    };
    return { drag, drop, click: drop };
  }
}

/**
 * Returns the cells of the stamp with its top left at a place. In a stroke, its pattern stays lined up with the start.
 * @param {Place} place
 * @param {Place} [origin]
 * @returns {Cell[]}
 */
function stamped(place, origin = place) {
  const corner = { column: place.column + stamp[0].length - 1, row: place.row - stamp.length + 1 };
  return rectangle(place, corner)
    .flat()
    .map((each) => ({ ...each, tile: repeated(origin, each) }));
}

/**
 * Returns the tile at a place, if the stamp is repeated in all directions from its top left at an origin.
 * @param {Place} origin
 * @param {Place} place
 */
function repeated(origin, place) {
  const row = stamp.at((origin.row - place.row) % stamp.length) ?? [];
  return row.at((place.column - origin.column) % row.length) ?? "";
}

/**
 * Returns the places between two corners, in rows from the top.
 * @param {Place} one
 * @param {Place} other
 * @returns {Place[][]}
 */
function rectangle(one, other) {
  const columns = between(one.column, other.column);
  return between(one.row, other.row)
    .reverse()
    .map((row) => columns.map((column) => ({ column, row })));
}

/**
 * Returns the places on a straight line, so that a quick stroke leaves no gaps.
 * @param {Place} start
 * @param {Place} end
 * @returns {Place[]}
 */
function line(start, end) {
  const steps = Math.max(Math.abs(end.column - start.column), Math.abs(end.row - start.row), 1);
  return between(0, steps).map((step) => ({
    column: Math.round(start.column + ((end.column - start.column) * step) / steps),
    row: Math.round(start.row + ((end.row - start.row) * step) / steps),
  }));
}
