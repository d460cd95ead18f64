/** The tool that puts a new block on the map. It starts as the profile's example, so it is valid as placed. */

import { freeId } from "../core/blocks.js";
import { edit } from "../core/edits.js";
import { downloadUrl } from "../core/server.js";
import { state } from "../core/store.js";
import { exampleOf } from "../fields/new_values.js";
import { boxAround, middle } from "../paint/geometry.js";
import { describePoint, describeSize, minus, toMetres, toMillimetres } from "../paint/measures.js";
import { COLOURS } from "../paint/pen.js";
import { addCopies } from "./clipboard.js";
import { drawOutlines } from "./marks.js";
import { view } from "./picture.js";
import { Piece } from "./pieces.js";
import { showHint, showReadout } from "./readout.js";
import { Snapper, clearGuides } from "./snapping.js";
import { useTool } from "./tools.js";
import { withValues } from "./values.js";

/** @import {Block, Op, Spec} from "../core/types.js" */
/** @import {Gesture, Pointer} from "../paint/pointer.js" */
/** @import {Point, Shape} from "../paint/scene.js" */
/** @import {Pen} from "../paint/pen.js" */

/**
 * @typedef {object} Entry One thing that the palette offers: a type of block, or one mode of it.
 * @property {string} key The type, then a space and the mode.
 * @property {string} name
 * @property {string} type
 * @property {Spec} spec
 * @property {Shape[]} shapes Those of its example, once they have arrived.
 */

/** In pixels: the sides that the tiles of a sheet usually have, the likeliest first. */
const USUAL_TILE_SIDES = [32, 16, 8];

/**
 * Takes up a palette's entry. A block that has no place on the map is added at once.
 * @param {Entry} entry
 */
export async function takeUp(entry) {
  const example = await exampleOf(entry.spec);
  if (!example) return;
  const block = { id: entry.name.replace(/[^\w-]/g, "-"), type: entry.type, p: example.p };
  const slots = Piece.of(block)?.body?.grid?.slots;
  if (slots?.sheet) {
    // The server gives only those images that the document lists.
    if (!(await edit(example.ops.splice(0)))) return;
    block.p = { ...block.p, [slots.sheet.name]: await guessTileSize(block.p[slots.image.name]) };
  }
  const tool = new PlaceTool(entry, block, example.ops);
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
   * @param {Op[]} ops They add what the block refers to. They go with the first one that is placed.
   */
  constructor(entry, block, ops) {
    this.entry = entry;
    this.example = /** @type {Piece} */ (Piece.of(block));
    this.ops = ops;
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
    addCopies(() => ({ blocks: [{ ...block, id: freeId(block.id) }] }), this.ops.splice(0));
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
 * Returns a guess at the size of a sheet's tiles.
 * @param {string} name The image.
 */
async function guessTileSize(name) {
  const image = new Image();
  image.src = downloadUrl("asset", { file: state.file ?? "", name });
  await image.decode();
  const side = USUAL_TILE_SIDES.find((each) => image.width % each === 0 && image.height % each === 0);
  return { width: side ?? image.width, height: side ?? image.height };
}
