/** The tiles that the selected grid can be painted with: the four kinds of ground, or those of its tile sheet. */

import { fill, h, svg } from "../core/dom.js";
import { clamp } from "../core/numbers.js";
import { downloadUrl } from "../core/server.js";
import { state } from "../core/store.js";
import { boxAround } from "../paint/geometry.js";
import { between } from "../paint/measures.js";
import { sheetSize, tileBox } from "../paint/mosaics.js";
import { COLOURS } from "../paint/pen.js";
import { view } from "./picture.js";

/** @import {Box, Point} from "../paint/scene.js" */
/** @import {Sheet} from "../paint/mosaics.js" */
/** @import {Pen} from "../paint/pen.js" */
/** @import {Piece} from "./pieces.js" */

/** @type {Record<string, {name: string, outline: Point[]}>} Each outline is within a unit square, with y up. */
const GROUND_TILES = {
  "#": {
    name: "Solid",
    outline: [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
    ],
  },
  "=": {
    name: "One-way ledge",
    outline: [
      [0, 0.67],
      [1, 0.67],
      [1, 1],
      [0, 1],
    ],
  },
  "/": {
    name: "Rising ramp",
    outline: [
      [0, 0],
      [1, 0],
      [1, 1],
    ],
  },
  "\\": {
    name: "Falling ramp",
    outline: [
      [0, 0],
      [1, 0],
      [0, 1],
    ],
  },
};
/** @type {Record<string, string>} */
const MIRRORED_GROUND = { "/": "\\", "\\": "/" };
/** In CSS pixels: about how large the picker shows one tile of a sheet. */
const SHOWN_TILE_SIDE = 28;

export const picker = h("section", { class: "tile-picker", "aria-label": "Tiles", hidden: true });
/** It fires "pick" when the user chooses tiles. */
export const pickerEvents = new EventTarget();
/** What the tools paint with: rows of tiles, from the top. */
export let stamp = [["#"]];

/** @type {{image: HTMLImageElement, sheet: Sheet} | null} */
let cut = null;
/** What the picker was last made for. */
let pickerKey = "";
let markStamp = () => {};

/** @param {string[][]} tiles */
export function setStamp(tiles) {
  stamp = tiles;
  markStamp();
  view.pointer.refresh();
}

/**
 * Flips the stamp left to right, or top to bottom. Ground has no tiles that are upside down.
 * @param {"h" | "v"} flip
 */
export function flipStamp(flip) {
  /** @param {string} tile */
  const flipped = (tile) => {
    if (!cut) return (flip === "h" && MIRRORED_GROUND[tile]) || tile;
    const flips = [..."dhv"].filter((letter) => tile.includes(letter) !== (letter === flip));
    return tile && parseInt(tile) + flips.join("");
  };
  const rows = stamp.map((row) => row.map(flipped));
  setStamp(flip === "h" ? rows.map((row) => row.toReversed()) : rows.toReversed());
}

/**
 * Shows the tiles of a piece's grid, or hides the picker.
 * @param {Piece | undefined} piece
 */
export function showTilesOf(piece) {
  const grid = piece?.body?.grid;
  picker.hidden = !grid;
  if (!piece || !grid) return;
  const name = grid.slots.image?.get(piece.values);
  const sheet = grid.slots.sheet?.get(piece.values);
  const key = JSON.stringify([state.file, name, sheet, state.doc?.source?.assets?.[name]]);
  if (key === pickerKey) return;
  pickerKey = key;
  if (grid.hasSheet) showSheet(name, [sheet.width, sheet.height, sheet.margin, sheet.spacing]);
  else showGround();
}

/**
 * Draws a tile in a cell of the map. For no tile, it draws the cell in red.
 * @param {Pen} pen
 * @param {Box} cell
 * @param {string} tile
 */
export function drawTile(pen, cell, tile) {
  const { context } = pen;
  const [left, top] = pen.toScreen([cell.x0, cell.y1]);
  const [right, bottom] = pen.toScreen([cell.x1, cell.y0]);
  context.save();
  context.transform(right - left, 0, 0, bottom - top, (left + right) / 2, (top + bottom) / 2);
  const source = cut && tileBox(cut.sheet, parseInt(tile), cut.image);
  if (cut && source) {
    context.scale(tile.includes("h") ? -1 : 1, tile.includes("v") ? -1 : 1);
    if (tile.includes("d")) context.transform(0, 1, 1, 0, 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(cut.image, source[0], source[1], cut.sheet[0], cut.sheet[1], -0.5, -0.5, 1, 1);
  } else {
    context.beginPath();
    for (const [x, y] of (GROUND_TILES[tile] ?? GROUND_TILES["#"]).outline) context.lineTo(x - 0.5, 0.5 - y);
    context.fillStyle = `${tile ? COLOURS.selected : COLOURS.error}b0`;
    context.fill();
  }
  context.restore();
}

/** @param {string[][]} tiles */
function pick(tiles) {
  setStamp(tiles);
  pickerEvents.dispatchEvent(new Event("pick"));
}

function showGround() {
  cut = null;
  const buttons = Object.entries(GROUND_TILES).map(([tile, { name, outline }]) => {
    const points = outline.map(([x, y]) => `${x},${1 - y}`).join(" ");
    const picture = svg("svg", { viewBox: "0 0 1 1", "aria-hidden": true }, svg("polygon", { points }));
    const props = { type: "button", class: "quiet", "aria-label": name, "data-tip": name, "data-tile": tile };
    return h("button", { ...props, onclick: () => pick([[tile]]) }, picture);
  });
  markStamp = () => {
    for (const button of buttons) button.ariaPressed = String(stamp.join() === button.dataset.tile);
  };
  fill(picker, h("div", { class: "row" }, buttons));
  setStamp([["#"]]);
}

/**
 * Shows a tile sheet, on which a click picks one tile and a drag picks several.
 * @param {string} name
 * @param {Sheet} sheet
 */
function showSheet(name, sheet) {
  const [width, height, margin, spacing] = sheet;
  const zoom = SHOWN_TILE_SIDE / Math.max(width, height);
  const src = downloadUrl("asset", { file: state.file ?? "", name, pack: state.doc?.pack ?? "" });
  const shownImage = h("img", { src, alt: "The tile sheet", draggable: "false" });
  const image = Object.assign(new Image(), { src });
  const mark = h("div", { class: "tile-mark" });
  cut = { image, sheet };

  /** @param {PointerEvent} event */
  const cellOf = (event) => {
    const { left, top } = shownImage.getBoundingClientRect();
    const { columns, rows } = sheetSize(sheet, image);
    const column = Math.floor(((event.clientX - left) / zoom - margin) / (width + spacing));
    const row = Math.floor(((event.clientY - top) / zoom - margin) / (height + spacing));
    return { column: clamp(column, 0, columns - 1), row: clamp(row, 0, rows - 1), columns };
  };
  shownImage.addEventListener("pointerdown", (down) => {
    const start = cellOf(down);
    /** @param {PointerEvent} event */
    const pickTo = (event) => {
      const { column, row, columns } = cellOf(event);
      pick(
        between(start.row, row).map((y) => between(start.column, column).map((x) => `${y * columns + x}`)),
      );
    };
    pickTo(down);
    shownImage.setPointerCapture(down.pointerId);
    shownImage.onpointermove = pickTo;
    shownImage.onlostpointercapture = () => (shownImage.onpointermove = null);
  });

  markStamp = () => {
    const corners = stamp.flat().flatMap((tile) => {
      const box = tileBox(sheet, parseInt(tile), image);
      return box ? [box.slice(0, 2), box.slice(2)] : [];
    });
    const { x0, y0, x1, y1 } = boxAround(/** @type {Point[]} */ (corners));
    mark.style.translate = `${x0 * zoom}px ${y0 * zoom}px`;
    mark.style.width = `${(x1 - x0) * zoom}px`;
    mark.style.height = `${(y1 - y0) * zoom}px`;
  };
  image.addEventListener("load", () => {
    shownImage.style.width = `${image.width * zoom}px`;
    markStamp();
  });
  fill(picker, h("div", { class: "tile-sheet" }, shownImage, mark));
  setStamp([["0"]]);
}
