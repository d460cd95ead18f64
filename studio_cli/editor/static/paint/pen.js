/** Draws the editor's marks over the scene. Each has a dark edge, so that it shows on any map and in any theme. */

import { clamp } from "../core/numbers.js";
import { corners, transformed } from "./geometry.js";
import { toMetres } from "./measures.js";

/** @import {Box, Point} from "./scene.js" */
/** @import {View} from "./view.js" */
/** @typedef {{colour: string, width?: number, dash?: number[], fill?: string, closed?: boolean}} Style */

export const COLOURS = {
  selected: "#5cb3ff",
  selectedFill: "#5cb3ff38",
  hovered: "#ffffff",
  quiet: "#c8cfdb",
  guide: "#ff5fd2",
  error: "#ff4d57",
  warning: "#ffc22e",
  on: "#4ce07a",
  ink: "#10131a",
};
const EDGE = "#10131a73";
const LABEL_HEIGHT = 17;
const LABEL_PADDING = 5;

/** It takes points of the world in millimetres, and sizes in CSS pixels. */
export class Pen {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   */
  constructor(context, view) {
    this.context = context;
    this.view = view;
    this.transform = view.transform;
    context.lineJoin = "round";
  }

  /** @param {Point} point */
  toScreen(point) {
    return transformed(this.transform, toMetres(point));
  }

  /**
   * @param {Point[]} points
   * @param {Style} style
   */
  line(points, style) {
    this.context.beginPath();
    for (const point of points) this.context.lineTo(...this.toScreen(point));
    if (style.closed) this.context.closePath();
    this.finish(style);
  }

  /**
   * @param {Box} box
   * @param {Style} style
   */
  box(box, style) {
    this.line(corners(box), { ...style, closed: true });
  }

  /**
   * Fills and strokes the context's path.
   * @param {Style} style
   */
  finish({ colour, width = 1.5, dash = [], fill }) {
    const { context } = this;
    context.setLineDash(dash);
    context.strokeStyle = EDGE;
    context.lineWidth = width + 2;
    context.stroke();
    if (fill) {
      context.fillStyle = fill;
      context.fill("evenodd");
    }
    context.strokeStyle = colour;
    context.lineWidth = width;
    context.stroke();
  }

  /**
   * Writes lines of text on tags that stand above a point, and stay inside the view.
   * @param {Point} at
   * @param {{text: string, colour: string}[]} lines
   * @param {number} [rise] From the point up to the lowest tag.
   */
  tags(at, lines, rise = 6) {
    const { context, view } = this;
    const [x, y] = this.toScreen(at);
    if (x < 0 || x > view.width || y > view.height + rise) return;
    context.font = "600 11px system-ui, sans-serif";
    context.textBaseline = "middle";
    const pitch = LABEL_HEIGHT + 2;
    const top = Math.max(2, y - rise - lines.length * pitch);
    for (const [index, { text, colour }] of lines.entries()) {
      const width = context.measureText(text).width + 2 * LABEL_PADDING;
      const left = clamp(x - width / 2, 2, view.width - width - 2);
      context.beginPath();
      context.roundRect(left, top + index * pitch, width, LABEL_HEIGHT, 4);
      context.fillStyle = colour;
      context.fill();
      context.fillStyle = COLOURS.ink;
      context.fillText(text, left + LABEL_PADDING, top + index * pitch + LABEL_HEIGHT / 2 + 0.5);
    }
  }
}
