/** Corrects the colours of a painted scene, with the same sums as Pillow's ImageEnhance. */

import { gradientFor } from "./textures.js";

/** @import {Box, Grade} from "./scene.js" */
/** @import {Context} from "./painter.js" */

/** How dark a vignette is, from the picture's centre outwards. */
const VIGNETTE_SHARES = [0, 0, 0.08, 0.4, 1];
/** How far a vignette reaches past each side of the picture, as a share of its size. */
const VIGNETTE_MARGIN = 0.2;

/**
 * Changes the saturation, contrast and brightness of a canvas, and darkens the corners of a box of it.
 * @param {Context} context
 * @param {Grade} grade
 * @param {Box} box
 */
export function applyGrade(context, grade, box) {
  if (grade.saturation !== 1 || grade.contrast !== 1 || grade.brightness !== 1) {
    const pixels = context.getImageData(0, 0, context.canvas.width, context.canvas.height);
    correctColours(pixels.data, grade);
    context.putImageData(pixels, 0, 0);
  }
  if (grade.vignette) darkenCorners(context, grade.vignette, box);
}

/**
 * @param {Uint8ClampedArray} pixels
 * @param {Grade} grade
 */
function correctColours(pixels, { saturation, contrast, brightness }) {
  let greySum = 0;
  let opaqueCount = 0;
  for (let index = 0; index < pixels.length; index += 4) {
    if (!pixels[index + 3]) continue;
    const grey = 0.299 * pixels[index] + 0.587 * pixels[index + 1] + 0.114 * pixels[index + 2];
    greySum += grey;
    opaqueCount++;
    for (let channel = index; channel < index + 3; channel++) {
      pixels[channel] = grey + saturation * (pixels[channel] - grey);
    }
  }
  if (contrast === 1 && brightness === 1) return;

  const meanGrey = greySum / opaqueCount;
  const contrasted = Uint8ClampedArray.from(
    { length: 256 },
    (_, level) => meanGrey + contrast * (level - meanGrey),
  );
  const levels = contrasted.map((level) => level * brightness);
  for (let index = 0; index < pixels.length; index += 4) {
    for (let channel = index; channel < index + 3; channel++) pixels[channel] = levels[pixels[channel]];
  }
}

/**
 * @param {Context} context
 * @param {number} strength
 * @param {Box} box
 */
function darkenCorners(context, strength, box) {
  const width = box.x1 - box.x0;
  const height = box.y1 - box.y0;
  const size = 1 + 2 * VIGNETTE_MARGIN;
  const left = box.x0 - VIGNETTE_MARGIN * width;
  const top = box.y0 - VIGNETTE_MARGIN * height;
  const square = new DOMMatrix([size * width, 0, 0, size * height, left, top]);
  const colours = VIGNETTE_SHARES.map((share) => `rgb(0 0 0 / ${strength * share})`);
  context.setTransform(square);
  context.fillStyle = gradientFor(context, { colours, direction: "out" }, box, square);
  context.fillRect(0, 0, 1, 1);
}
