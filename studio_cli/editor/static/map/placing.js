/** The tool that puts a new block on the map. It starts as the profile's example, so it is valid as placed. */

import { freeId } from "../core/blocks.js";
import { toast } from "../core/notices.js";
import { downloadUrl } from "../core/server.js";
import { state } from "../core/store.js";
import { boxAround, middle } from "../paint/geometry.js";
import { addCopies } from "./clipboard.js";
import { drawOutlines } from "./marks.js";
import { describePoint, describeSize, minus, toMetres, toMillimetres } from "./measures.js";
import { COLOURS } from "./pen.js";
import { view } from "./picture.js";
import { Piece } from "./pieces.js";
import { showHint, showReadout } from "./readout.js";
import { Snapper, clearGuides } from "./snapping.js";
import { useTool } from "./tools.js";
import { withValues } from "./values.js";

/** @import {Block, Spec} from "../core/types.js" */
/** @import {Gesture, Pointer} from "../paint/pointer.js" */
/** @import {Point, Shape} from "../paint/scene.js" */
/** @import {Pen} from "./pen.js" */

/**
 * @typedef {object} Entry One thing that the palette offers: a type of block, or one mode of it.
 * @property {string} key The type, then a space and the mode.
 * @property {string} name
 * @property {string} type
 * @property {Spec} spec
 * @property {Shape[]} shapes Those of its example, once they have arrived.
 */

/** @type {Record<string, RegExp>} */
const ASSET_FILES = { image: /\.(png|jpe?g)\b/i, sound: /\.(ogg|wav|mp3)\b/i, font: /\.(ttf|otf)\b/i };
/** In pixels: the sides that the tiles of a sheet usually have, the likeliest first. */
const USUAL_TILE_SIDES = [32, 16, 8];

/**
 * Takes up a palette's entry. A block that has no place on the map is added at once.
 * @param {Entry} entry
 */
export async function takeUp(entry) {
  const assets = chooseAssets(entry);
  if (!assets) return;
  const block = { id: entry.name.replace(/[^\w-]/g, "-"), type: entry.type, p: entry.spec.example };
  const piece = Piece.of(block);
  const sheetName = Object.values(assets)[0];
  if (piece?.body?.grid?.hasSheet && sheetName) block.p = await withSheetSize(piece, sheetName);
  const tool = new PlaceTool(entry, block, assets);
  if (tool.example?.body) useTool(tool);
  else tool.add(block);
}

export class PlaceTool {
  /** @type {Piece | null} What a click would add. */
  #ghost = null;
  #isStretched = false;

  /**
   * @param {Entry} entry
   * @param {Block} block
   * @param {Record<string, string>} assets For each asset of the example, the one of the document to use.
   */
  constructor(entry, block, assets) {
    this.entry = entry;
    this.example = /** @type {Piece} */ (Piece.of(block));
    this.assets = assets;
  }

  /** @param {Pointer | null} pointer */
  hover(pointer) {
    const drawing = this.example.body?.stretch ? ", or drag to draw it" : "";
    showHint(`Click to place ${this.entry.name}${drawing}. Shift places several. Escape cancels.`);
    clearGuides();
    this.#isStretched = false;
    this.#ghost = pointer && this.#standingAt(toMillimetres(pointer.world), pointer.ctrl);
    showReadout(this.#ghost ? describePoint(this.#ghost.anchors[0]) : "");
    return "crosshair";
  }

  /**
   * @param {Pointer} start
   * @returns {Gesture | null}
   */
  press(start) {
    if (start.right) return null;
    this.hover(start);
    const stretch = this.example.body?.stretch;
    return {
      drag: (pointer) => (stretch ? this.#stretch(stretch, start, pointer) : this.hover(pointer)),
      drop: (pointer) => this.place(pointer.shift),
      click: (pointer) => this.place(pointer.shift),
    };
  }

  /**
   * Adds the block where it is shown, or in the middle of the view if the mouse is elsewhere.
   * @param {boolean} keepsTool
   */
  place(keepsTool) {
    const { block, spec, values } = this.example;
    const placed = this.#ghost ?? this.#standingAt(toMillimetres(view.camera.centre), false);
    this.add(withValues(block, spec, values, placed.values));
    if (!keepsTool) useTool();
    view.element.focus();
  }

  /** @param {Block} block */
  add(block) {
    addCopies(() => {
      const paths = Object.entries(this.assets).map(([wanted, name]) => [
        wanted,
        state.doc?.source?.assets?.[name],
      ]);
      const blocks = [{ ...block, id: freeId(block.id) }];
      return { blocks, others: this.entry.spec.exampleWith.blocks, assets: Object.fromEntries(paths) };
    });
  }

  /** @param {Pen} pen */
  draw(pen) {
    if (!this.#ghost) return;
    if (!this.#isStretched) {
      const offset = minus(this.#ghost.anchors[0], this.example.anchors[0]);
      pen.view.paintShapes(pen.context, this.entry.shapes, toMetres(offset));
    }
    const fill = this.#isStretched ? COLOURS.selectedFill : undefined;
    drawOutlines(pen, this.#ghost, { colour: COLOURS.selected, fill });
  }

  /**
   * Returns the example, standing on a point. A disc is centred on it.
   * @param {Point} point
   * @param {boolean} isFree
   */
  #standingAt(point, isFree) {
    const { example } = this;
    const isRound = example.anchors.length === 1 && example.anchors[0][1] > example.box.y0;
    const offset = minus(point, isRound ? example.anchors[0] : [example.middle[0], example.box.y0]);
    return example.moved(new Snapper([], { canStay: false }).move(example, offset, isFree));
  }

  /**
   * @param {NonNullable<import("./parts.js").Part["stretch"]>} stretch
   * @param {Pointer} start
   * @param {Pointer} pointer
   */
  #stretch(stretch, start, pointer) {
    const snapper = new Snapper([], { canStay: false });
    const [from, to] = [start, pointer].map(({ world }) =>
      snapper.point([0, 0], toMillimetres(world), pointer.ctrl),
    );
    // What goes with its body, such as the height that water rises to, keeps its distance from the top.
    const drawn = boxAround([from, to]);
    const { middle: centre, box } = this.example;
    const carried = this.example.moved([middle(drawn)[0] - centre[0], drawn.y1 - box.y1]);
    this.#ghost = carried.changed((values) => stretch(values, from, to));
    this.#isStretched = true;
    showReadout(describeSize(this.#ghost.box));
  }
}

/**
 * Returns an asset of the document for each that an example needs. If one is lacking, it says so and returns null.
 * @param {Entry} entry
 */
function chooseAssets({ name, spec }) {
  const listed = Object.entries(state.doc?.source?.assets ?? {});
  /** @type {Record<string, string>} */
  const chosen = {};
  for (const [wanted, type] of Object.entries(spec.exampleWith.assets ?? {})) {
    const found = listed.findLast(([, paths]) => ASSET_FILES[type]?.test(JSON.stringify(paths)));
    if (!found) {
      const detail = "Select nothing, and add the file under Assets in the inspector.";
      toast(`The map has no ${type} for this ${name} block`, { level: "warning", detail });
      return null;
    }
    chosen[wanted] = found[0];
  }
  return chosen;
}

/**
 * Returns the parameters of a new layer of tiles, with a guess at how its image is cut.
 * @param {Piece} piece
 * @param {string} name The image.
 */
async function withSheetSize(piece, name) {
  const image = new Image();
  image.src = downloadUrl("asset", { file: state.file ?? "", name });
  await image.decode();
  const side = USUAL_TILE_SIDES.find((each) => image.width % each === 0 && image.height % each === 0);
  const sheet = piece.body?.grid?.slots.sheet.name ?? "";
  return { ...piece.block.p, [sheet]: { width: side ?? image.width, height: side ?? image.height } };
}
