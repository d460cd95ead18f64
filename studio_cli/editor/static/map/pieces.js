/** A piece is a block as the canvas has it: its values, and the parts and outlines that they give. */

import { specOf } from "../core/blocks.js";
import { cached } from "../core/cache.js";
import { TURN } from "../core/units.js";
import { boxAround, middle } from "../paint/geometry.js";
import { minus, plus, rotated } from "../paint/measures.js";
import { formOf } from "./parts.js";
import { readValues, whyLocked } from "./values.js";

/** @import {Block, Doc, Source, Spec} from "../core/types.js" */
/** @import {Point} from "../paint/scene.js" */
/** @import {Handle} from "./parts.js" */
/** @import {Values} from "./values.js" */

/** In degrees: a turn by the handle goes in these steps, unless it is free. */
const TURN_STEP = 15;
/** In pixels: from the top of a piece to its handle for turning. */
const TURN_HANDLE_RISE = 24;

/** Its values never change: each method gives a new piece. */
export class Piece {
  /**
   * @param {Block} block
   * @param {Spec} spec
   * @param {Values} values
   */
  constructor(block, spec, values) {
    this.id = block.id;
    this.block = block;
    this.spec = spec;
    this.values = values;
    this.form = formOf(spec);
    this.parts = this.form.parts.filter((part) => part.needs.every((field) => field.get(values) !== null));
    /** The first part. */
    this.body = this.parts.find((part) => part.anchors(values).length > 0);
    this.anchors = this.body?.anchors(values) ?? [];

    const ownOutlines = this.body?.outlines(values, this.anchors[0], 0) ?? [];
    /** The box of its body. A block with no place, such as the weather, has one that overlaps nothing. */
    this.box = boxAround([...this.anchors, ...ownOutlines.flatMap((outline) => outline.points)]);
    this.middle = middle(this.box);
    this.height = this.box.y1 - this.box.y0;
    this.outlines = this.body
      ? this.parts.flatMap((part) => part.outlines(values, this.middle, this.height))
      : [];
  }

  /**
   * Returns the piece of a block, or null if the profile has no such type.
   * @param {Block} block
   * @param {Values} [compiled]
   */
  static of(block, compiled) {
    // With no id, the mode is the block's own, and not that of its namesake in the open document.
    const spec = specOf({ ...block, id: "" });
    return spec?.params ? new Piece(block, spec, readValues(block, spec, compiled)) : null;
  }

  /** @returns {Handle[]} */
  handles() {
    if (!this.body) return [];
    const handles = this.parts.flatMap((part) => part.handles(this.values, this.middle, this.height));
    if (this.form.angle || this.body.turnsFreely) handles.push(this.#turnHandle());
    return handles;
  }

  /**
   * Returns why one of its handles cannot be dragged, or null if it can.
   * @param {Handle} handle
   */
  whyLocked(handle) {
    return handle.fields.map((field) => whyLocked(this.block, field.path[0])).find(Boolean) ?? null;
  }

  /** @param {(values: Values) => void} change */
  changed(change) {
    const values = structuredClone(this.values);
    change(values);
    return new Piece(this.block, this.spec, values);
  }

  /** @param {Point} offset */
  moved(offset) {
    return this.changed((values) => {
      for (const part of this.parts) part.transform(values, (point) => plus(point, offset), 0);
    });
  }

  /**
   * @param {Point} centre
   * @param {number} turns Anticlockwise. It must be quarter turns for a piece that has no handle to turn it.
   */
  turned(centre, turns) {
    return this.changed((values) => this.#turn(values, centre, turns));
  }

  /** @returns {Point} */
  get #pivot() {
    return this.form.pivot?.get(this.values) ?? this.middle;
  }

  /**
   * @param {Values} values
   * @param {Point} centre
   * @param {number} turns
   */
  #turn(values, centre, turns) {
    /** @param {Point} point */
    const place = (point) => plus(centre, rotated(minus(point, centre), turns));
    const { angle } = this.form;
    if (!angle) {
      for (const part of this.parts) part.transform(values, place, turns);
      return;
    }
    const offset = minus(place(this.#pivot), this.#pivot);
    for (const part of this.parts) part.transform(values, (point) => plus(point, offset), 0);
    const total = angle.get(values) / TURN + turns;
    angle.set(values, TURN * (total - Math.round(total)));
  }

  /** @returns {Handle} */
  #turnHandle() {
    const { angle } = this.form;
    const start = ((angle?.get(this.values) ?? 0) / TURN) * 360;
    const pivot = this.#pivot;
    return {
      at: [pivot[0], Math.max(pivot[1], this.box.y1)],
      out: [0, TURN_HANDLE_RISE],
      look: "turn",
      cursor: "grab",
      tip: "Drag to turn",
      fields: angle ? [angle] : (this.body?.needs ?? []),
      drag: (values, to, isFree) => {
        const [right, up] = minus(to, pivot);
        const step = isFree ? 1 : TURN_STEP;
        const degrees = Math.round((start + (Math.atan2(-right, up) * 180) / Math.PI) / step) * step;
        this.#turn(values, pivot, (degrees - start) / 360);
        return `${degrees}°`;
      },
    };
  }
}

/** @type {WeakMap<Source, Map<string, Piece>>} */
const piecesBySource = new WeakMap();

/**
 * Returns the pieces of a document's blocks that have a place, by id and in order.
 * @param {Doc | null} doc
 * @returns {Map<string, Piece>}
 */
export function piecesOf(doc) {
  if (doc?.source?.kind !== "map") return new Map();
  const { source, values } = doc;
  return cached(piecesBySource, source, () => {
    const pieces = new Map();
    for (const block of source.blocks) {
      const piece = Piece.of(block, values[block.id]);
      if (piece?.body) pieces.set(block.id, piece);
    }
    return pieces;
  });
}
