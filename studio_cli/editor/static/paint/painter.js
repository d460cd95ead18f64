/** Paints scenes on a canvas, as `packs/preview/painter.py` paints them in Pillow. */

import {
  corners,
  grown,
  insideGroup,
  nested,
  overlaps,
  scaleOf,
  screenTransform,
  transformedBox,
  worldTransform,
} from "./geometry.js";
import { applyGrade } from "./grade.js";
import { paintPattern, paintTiles } from "./mosaics.js";
import { boundsOf, exactBounds, fillRule, lineOf, outlineOf } from "./outlines.js";
import { gradientFor, tinted } from "./textures.js";

/** @import {Camera, Group, Outlined, Paint, Polygon, Scene, Shape, Sprite, Text} from "./scene.js" */
/** @import {Transform} from "./geometry.js" */
/** @typedef {CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D} Context */

/** How far right of its `at` the middle of a text is, as a share of its width. */
const TEXT_SHIFTS = { left: 0.5, centre: 0, right: -0.5 };
/** In pixels. Pillow paints a shape's edge too, and that also closes the seam between shapes that touch. */
const EDGE_WIDTH = 1 / 3;
/** In pixels. An edge would make a polygon that is thinner than this look fat. */
const MIN_EDGED_SIDE = 8;
/** @type {OffscreenCanvasRenderingContext2D[]} */
const spareLayers = [];

/**
 * Paints a scene over the whole of a canvas.
 *
 * The stage is what the scene's own camera sees. Through another camera, the canvas is left clear around the stage,
 * apart from the blocks that may leave it.
 * @param {Context} context
 * @param {Scene} scene
 * @param {{camera?: Camera, hidden?: Set<string>, mayLeaveStage?: (id: string) => boolean}} [options] `hidden` has the
 *   ids of blocks to leave out.
 */
export function paintScene(context, scene, { camera = scene.camera, hidden, mayLeaveStage } = {}) {
  const { width, height } = context.canvas;
  const world = worldTransform(camera, width, height);
  let screen = screenTransform(width, height);
  let stage = stageOutline(width / height, scene.background);
  if (camera !== scene.camera) {
    screen = nested(world, scene.camera.centre, scene.camera.angle, scene.camera.height);
    stage = stageOutline(scene.aspect, scene.background);
  }
  context.reset();
  paintShapes(context, [stage], screen);

  const shapes = scene.shapes.filter((shape) => !hidden?.has(blockOf(shape) ?? ""));
  /** @param {Shape} shape */
  const isClipped = (shape) => camera !== scene.camera && !mayLeaveStage?.(blockOf(shape) ?? "");
  for (const run of runsOf(shapes, isClipped)) {
    context.save();
    if (isClipped(run[0])) clipTo(context, stage, screen);
    paintShapes(context, run, world);
    context.restore();
  }
  context.save();
  if (camera !== scene.camera) clipTo(context, stage, screen);
  applyGrade(context, scene.grade, exactBounds(stage, screen));
  paintShapes(context, scene.overlay, screen);
  context.restore();
}

/**
 * Paints shapes, and skips those that are off the canvas. The context's transform is changed.
 * @param {Context} context
 * @param {Shape[]} shapes
 * @param {Transform} transform From the shapes' coordinates to the canvas's pixels.
 */
export function paintShapes(context, shapes, transform) {
  if (!scaleOf(transform)) return;
  const canvas = { x0: -1, y0: -1, x1: context.canvas.width + 1, y1: context.canvas.height + 1 };
  context.lineCap = context.lineJoin = "round";
  for (const shape of shapes) {
    if (!overlaps(transformedBox(transform, boundsOf(shape)), canvas)) continue;
    if (shape.type === "group") paintGroup(context, shape, transform);
    else if (shape.type === "text") paintText(context, shape, transform);
    else if (shape.type === "sprite") paintSprite(context, shape, transform);
    else if (shape.type === "pattern") paintPattern(context, shape, transform);
    else if (shape.type === "tileLayer") paintTiles(context, shape, transform);
    else paintOutlined(context, shape, transform);
  }
}

/**
 * Returns the id of the block that a shape shows, if it shows one.
 * @param {Shape} shape
 */
export function blockOf(shape) {
  return shape.type === "group" ? shape.block : undefined;
}

/**
 * @param {Context} context
 * @param {Transform} transform
 */
function setTransform(context, { a, b, c, d, e, f }) {
  context.setTransform(a, b, c, d, e, f);
}

/**
 * @param {number} aspect
 * @param {Paint} fill
 * @returns {Polygon}
 */
function stageOutline(aspect, fill) {
  return {
    type: "polygon",
    points: corners({ x0: -aspect / 2, y0: -0.5, x1: aspect / 2, y1: 0.5 }),
    fill,
  };
}

/**
 * Splits shapes into runs, in each of which all or none pass a test.
 * @param {Shape[]} shapes
 * @param {(shape: Shape) => boolean} test
 */
function runsOf(shapes, test) {
  /** @type {Shape[][]} */
  const runs = [];
  for (const shape of shapes) {
    const run = runs.at(-1);
    if (run && test(run[0]) === test(shape)) run.push(shape);
    else runs.push([shape]);
  }
  return runs;
}

/**
 * @param {Context} context
 * @param {Outlined} shape
 * @param {Transform} transform
 */
function clipTo(context, shape, transform) {
  setTransform(context, transform);
  context.clip(outlineOf(shape), fillRule(shape));
}

/**
 * @param {Context} context
 * @param {Outlined} shape
 * @param {Transform} transform
 */
function paintOutlined(context, shape, transform) {
  const { fill } = shape;
  if (typeof fill !== "string" && fill.direction === "out") {
    paintRadial(context, shape, transform);
    return;
  }
  setTransform(context, transform);
  const style =
    typeof fill === "string" ? fill : gradientFor(context, fill, exactBounds(shape, transform), transform);
  if (shape.type === "stroke") {
    if (shape.width <= 0) return;
    context.strokeStyle = style;
    context.lineWidth = shape.width + EDGE_WIDTH / scaleOf(transform);
    context.stroke(lineOf(shape));
    return;
  }
  context.fillStyle = style;
  context.fill(outlineOf(shape), fillRule(shape));
  const { x0, y0, x1, y1 } = boundsOf(shape);
  const isBroad = Math.min(x1 - x0, y1 - y0) * scaleOf(transform) >= MIN_EDGED_SIDE;
  if (shape.type === "polygon" && isBroad && isOpaque(fill)) {
    context.strokeStyle = style;
    context.lineWidth = EDGE_WIDTH / scaleOf(transform);
    context.stroke(outlineOf(shape));
  }
}

/** @param {Paint} fill */
function isOpaque(fill) {
  const colour = typeof fill === "string" ? fill : fill.colours[0];
  return colour.length === "#rrggbb".length || colour.endsWith("ff");
}

/**
 * Fills a shape with a gradient from its centre. A canvas has only round ones, so the canvas is squashed to fit.
 * @param {Context} context
 * @param {Outlined} shape
 * @param {Transform} transform
 */
function paintRadial(context, shape, transform) {
  const { x0, y0, x1, y1 } = exactBounds(shape, transform);
  if (x0 === x1 || y0 === y1 || typeof shape.fill === "string") return;
  const squash = new DOMMatrix([x1 - x0, 0, 0, y1 - y0, x0, y0]);
  const path = new Path2D();
  path.addPath(outlineOf(shape), squash.inverse().multiply(transform));
  context.setTransform(squash);
  context.fillStyle = gradientFor(context, shape.fill, { x0, y0, x1, y1 }, squash);
  context.fill(path, fillRule(shape));
}

/**
 * @param {Context} context
 * @param {Group} group
 * @param {Transform} transform
 */
function paintGroup(context, group, transform) {
  if (group.opacity <= 0) return;
  const inner = insideGroup(transform, group);
  if (group.clip) {
    context.save();
    clipTo(context, group.clip, inner);
  }
  if (group.opacity >= 1) paintShapes(context, group.shapes, inner);
  else paintFaded(context, group, transform);
  if (group.clip) context.restore();
}

/**
 * Paints a group on a layer of its own, and lays that on the canvas, so that its shapes fade as one.
 * @param {Context} context
 * @param {Group} group
 * @param {Transform} transform
 */
function paintFaded(context, group, transform) {
  const box = grown(transformedBox(transform, boundsOf(group)), 1);
  const left = Math.max(0, Math.floor(box.x0));
  const top = Math.max(0, Math.floor(box.y0));
  const width = Math.min(context.canvas.width, Math.ceil(box.x1)) - left;
  const height = Math.min(context.canvas.height, Math.ceil(box.y1)) - top;
  if (width <= 0 || height <= 0) return;

  const layer =
    spareLayers.pop() ??
    /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(width, height).getContext("2d"));
  layer.canvas.width = width;
  layer.canvas.height = height;
  const inner = insideGroup(transform, group);
  paintShapes(layer, group.shapes, { ...inner, e: inner.e - left, f: inner.f - top });

  context.save();
  context.resetTransform();
  context.globalAlpha *= group.opacity;
  context.drawImage(layer.canvas, left, top);
  context.restore();
  spareLayers.push(layer);
}

/**
 * @param {Context} context
 * @param {Text} text
 * @param {Transform} transform
 */
function paintText(context, text, transform) {
  if (text.size * scaleOf(transform) < 1) return;
  const { path, width, border } = text.lettering;
  // Mirroring them back keeps words readable on a figure that faces left.
  const isMirrored = transform.a * transform.d - transform.b * transform.c > 0;
  const placement = nested(transform, text.at, text.angle, text.size, isMirrored);
  setTransform(context, nested(placement, [TEXT_SHIFTS[text.align] * width, 0]));
  if (text.outline) {
    context.strokeStyle = text.outline;
    context.lineWidth = 2 * border;
    context.stroke(path);
  }
  context.fillStyle = text.fill;
  context.fill(path);
}

/**
 * @param {Context} context
 * @param {Sprite} sprite
 * @param {Transform} transform
 */
function paintSprite(context, sprite, transform) {
  setTransform(context, nested(transform, sprite.centre, sprite.angle));
  context.scale(sprite.size[0], -sprite.size[1]);
  const { image, opacity } = tinted(sprite.image, sprite.tint);
  context.save();
  context.globalAlpha *= opacity;
  context.imageSmoothingQuality = "medium";
  context.drawImage(image, -0.5, -0.5, 1, 1);
  context.restore();
}
