/** Makes the gradients and the tinted images that the painter needs. */

import { cached } from "../core/cache.js";
import { inverse, transformed } from "./geometry.js";

/** @import {Box, Gradient} from "./scene.js" */
/** @import {Transform} from "./geometry.js" */
/** @import {Context} from "./painter.js" */

/** A tint that changes over time would otherwise keep a copy of its image for each colour. */
const MAX_TINTS_PER_IMAGE = 8;
/** @type {WeakMap<ImageBitmap, Map<string, OffscreenCanvas>>} */
const tintedImages = new WeakMap();

/**
 * Returns a gradient across a box of pixels. It stays upright on the screen, however its shape is turned.
 * @param {Context} context
 * @param {Gradient} gradient
 * @param {Box} box
 * @param {Transform} transform The one under which it will be used. For a round gradient, that must make the box a unit square.
 */
export function gradientFor(context, { colours, direction }, box, transform) {
  let made;
  if (direction === "out") {
    made = context.createRadialGradient(0.5, 0.5, 0, 0.5, 0.5, 0.5);
  } else {
    const fromPixels = inverse(transform);
    const start = transformed(fromPixels, [box.x0, box.y0]);
    const end = transformed(fromPixels, direction === "down" ? [box.x0, box.y1] : [box.x1, box.y0]);
    made = context.createLinearGradient(...start, ...end);
  }
  for (const [index, colour] of colours.entries()) {
    made.addColorStop(index / Math.max(1, colours.length - 1), colour);
  }
  return made;
}

/**
 * Returns an image with its colours multiplied by a tint, and the opacity at which to draw it.
 * @param {ImageBitmap} image
 * @param {string} [tint] `#rrggbb` or `#rrggbbaa`.
 * @returns {{image: ImageBitmap | OffscreenCanvas, opacity: number}}
 */
export function tinted(image, tint = "#ffffff") {
  const colour = tint.slice(0, 7);
  const opacity = parseInt(tint.slice(7) || "ff", 16) / 255;
  if (colour === "#ffffff") return { image, opacity };
  const byColour = cached(tintedImages, image, () => new Map());
  if (!byColour.has(colour)) {
    if (byColour.size >= MAX_TINTS_PER_IMAGE) byColour.clear();
    byColour.set(colour, multiplied(image, colour));
  }
  return { image: byColour.get(colour), opacity };
}

/**
 * @param {ImageBitmap} image
 * @param {string} colour
 */
function multiplied(image, colour) {
  const canvas = new OffscreenCanvas(image.width, image.height);
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.drawImage(image, 0, 0);
  // The canvas's own "multiply" would add the tint to pixels that are partly clear.
  const pixels = context.getImageData(0, 0, image.width, image.height);
  for (const channel of [0, 1, 2]) {
    const share = parseInt(colour.slice(1 + 2 * channel, 3 + 2 * channel), 16) / 255;
    for (let index = channel; index < pixels.data.length; index += 4) pixels.data[index] *= share;
  }
  context.putImageData(pixels, 0, 0);
  return canvas;
}
