/** The map's commands, with their shortcuts. */

import { addCommand } from "../core/commands.js";
import { edit } from "../core/edits.js";
import { forKinds } from "../core/layout.js";
import { canEdit, select, setView, state, subscribe } from "../core/store.js";
import { grown, middle, overlaps, union } from "../paint/geometry.js";
import { times } from "../paint/measures.js";
import { duplicate } from "./clipboard.js";
import { allPieces, carriedPieces, commit, selectedPieces } from "./drafts.js";
import { openPalette } from "./palette.js";
import { fitBox, fitFrame, seenBoxes, view } from "./picture.js";
import { PlaceTool } from "./placing.js";
import { selectTool } from "./selecting.js";
import { grid } from "./snapping.js";
import { flipStamp, pickerEvents, showTilesOf } from "./tileset.js";
import { TileTool, selectedGrid } from "./tiling.js";
import { panTool, tool, useTool } from "./tools.js";

/** @import {Command} from "../core/commands.js" */
/** @import {Op} from "../core/types.js" */
/** @import {Point} from "../paint/scene.js" */

const ZOOM_STEP = Math.SQRT2;
/** In millimetres: the room around the selection when it fills the view. */
const ZOOM_MARGIN = 1500;
/** @type {Record<string, Point>} */
const DIRECTIONS = { Left: [-1, 0], Right: [1, 0], Up: [0, 1], Down: [0, -1] };
const TILE_TOOLS = [
  { tool: new TileTool("brush"), title: "Paint tiles", key: "B" },
  { tool: new TileTool("rectangle"), title: "Paint a rectangle of tiles", key: "U" },
  { tool: new TileTool("fill"), title: "Fill with tiles", key: "F" },
  { tool: new TileTool("eraser"), title: "Erase tiles", key: "E" },
];

const isMap = forKinds("map");
const canEditMap = () => isMap() && canEdit();
const hasPieces = () => canEditMap() && selectedPieces().length > 0;

/** @param {Command} command */
function add(command) {
  addCommand({ when: isMap, ...command, id: `map-${command.id}` });
}

function addTools() {
  for (const [id, title, key, chosen] of /** @type {const} */ ([
    ["pointer", "Select and move", "V", selectTool],
    ["pan", "Pan", "H", panTool],
  ])) {
    add({ id, title, icon: id, keys: [key], isOn: () => tool === chosen, run: () => useTool(chosen) });
  }
  add({ id: "add", title: "Add a block from the palette", keys: ["A"], when: canEditMap, run: openPalette });
  add({
    id: "place",
    title: "Place the block",
    keys: ["Enter"],
    within: "body",
    when: () => tool instanceof PlaceTool,
    run: () => tool instanceof PlaceTool && tool.place(false),
  });
  add({
    id: "drop-tool",
    title: "Put the tool down",
    keys: ["Escape"],
    within: "body",
    when: () => tool !== selectTool,
    run: () => useTool(),
  });
  subscribe(["file", "mode"], () => useTool());
}

function addTileTools() {
  const lastGrid = () => allPieces().findLast((piece) => piece.body?.grid);
  for (const { tool: chosen, title, key } of TILE_TOOLS) {
    const run = () => {
      select([(selectedGrid() ?? lastGrid())?.id ?? ""]);
      useTool(chosen);
    };
    const when = () => canEditMap() && lastGrid();
    add({ id: chosen.way, title, icon: chosen.way, keys: [key], isOn: () => tool === chosen, when, run });
  }
  const when = () => tool instanceof TileTool;
  add({
    id: "flip-across",
    title: "Flip the tiles left to right",
    keys: ["X"],
    when,
    run: () => flipStamp("h"),
  });
  add({
    id: "flip-over",
    title: "Flip the tiles top to bottom",
    keys: ["Y"],
    when,
    run: () => flipStamp("v"),
  });

  pickerEvents.addEventListener("pick", () => {
    if (!(tool instanceof TileTool) || tool.way === "eraser") useTool(TILE_TOOLS[0].tool);
  });
  subscribe(["doc", "selection", "connection", "gone"], () => {
    const piece = canEditMap() ? selectedGrid() : undefined;
    showTilesOf(piece);
    if (!piece && tool instanceof TileTool) useTool();
  });
}

function addEdits() {
  // A block that every map must have, such as the frame, could be neither deleted nor pasted with the rest.
  const selectAll = () => select(allPieces().flatMap((piece) => (piece.spec.minCount ? [] : piece.id)));
  add({ id: "select-all", title: "Select every block on the map", keys: ["Mod+A"], run: selectAll });
  const hasSelection = () => canEditMap() && state.selection.length > 0;
  add({
    id: "duplicate",
    title: "Duplicate",
    icon: "copy",
    keys: ["Mod+D"],
    when: hasSelection,
    run: duplicate,
  });
  const when = hasPieces;
  add({ id: "turn", title: "Turn clockwise", icon: "turn", keys: ["R"], when, run: () => turn(-0.25) });
  add({ id: "turn-back", title: "Turn anticlockwise", keys: ["Shift+R"], when, run: () => turn(0.25) });
  add({
    id: "front",
    title: "Bring to the front",
    icon: "front",
    keys: ["]"],
    when,
    run: () => reorder("front"),
  });
  add({ id: "back", title: "Send to the back", icon: "back", keys: ["["], when, run: () => reorder("back") });
  for (const [name, direction] of Object.entries(DIRECTIONS)) {
    const title = `Nudge ${name.toLowerCase()}`;
    add({
      id: `nudge-${name}`,
      title,
      keys: [`Arrow${name}`],
      when,
      run: () => nudge(times(direction, grid.step)),
    });
    add({
      id: `nudge-${name}-finely`,
      title: `${title} by a tenth`,
      keys: [`Shift+Arrow${name}`],
      when,
      run: () => nudge(times(direction, grid.step / 10)),
    });
  }
}

function addSwitches() {
  for (const [id, title, key, setting] of /** @type {const} */ ([
    ["grid", "Show the grid", "G", "isShown"],
    ["magnet", "Snap to the grid and to neighbours", "S", "snaps"],
  ])) {
    const run = () => {
      grid[setting] = !grid[setting];
      view.pointer.refresh();
    };
    add({ id, title, icon: id, keys: [key], isOn: () => grid[setting], run });
  }
  add({
    id: "route",
    title: "Show where a fighter can go",
    icon: "route",
    keys: ["N"],
    isOn: () => state.view.nav,
    run: () => setView({ nav: !state.view.nav }),
  });
  add({ id: "fit", title: "Show the whole map", icon: "fit", keys: ["0"], run: fitFrame });
  add({
    id: "zoom-to",
    title: "Zoom to the selection",
    keys: ["Z"],
    when: () => isMap() && selectedPieces().length > 0,
    run: () => fitBox(grown(union(selectedPieces().flatMap(seenBoxes)), ZOOM_MARGIN)),
  });
  add({ id: "zoom-in", title: "Zoom in", icon: "add", keys: ["+", "="], run: () => view.zoomBy(ZOOM_STEP) });
  add({
    id: "zoom-out",
    title: "Zoom out",
    icon: "minus",
    keys: ["-"],
    run: () => view.zoomBy(1 / ZOOM_STEP),
  });
}

export function addMapCommands() {
  addTools();
  addTileTools();
  addEdits();
  addSwitches();
}

/** @param {Point} offset */
function nudge(offset) {
  const pieces = carriedPieces();
  commit(
    pieces,
    pieces.map((piece) => ({ piece: piece.moved(offset), isMoved: true })),
  );
}

/** @param {number} turns */
function turn(turns) {
  const pieces = carriedPieces();
  const centre = middle(union(pieces.map((piece) => piece.box)));
  commit(
    pieces,
    pieces.map((piece) => ({ piece: piece.turned(centre, turns) })),
  );
}

/**
 * Moves the selection in the list of blocks: just past all that it overlaps, which changes the file least.
 * @param {"front" | "back"} side
 */
function reorder(side) {
  const ids = (state.doc?.source?.blocks ?? []).map((block) => block.id);
  const moved = ids.filter((id) => state.selection.includes(id));
  const others = ids.filter((id) => !state.selection.includes(id));
  const box = union(selectedPieces().flatMap(seenBoxes));
  const touching = allPieces().filter(
    (piece) => piece.outlines[0]?.role !== "edge" && seenBoxes(piece).some((seen) => overlaps(seen, box)),
  );
  const outermost = touching.at(side === "front" ? -1 : 0)?.id ?? moved[0];
  const before = ids.slice(0, ids.indexOf(outermost) + Number(side === "front"));
  const after = before.findLast((id) => others.includes(id));
  /** @type {Op[]} */
  const ops = moved.map((block, index) => ({ op: "move", block, after: moved[index - 1] ?? after }));
  edit(ops);
}
