/**
 * Reads the scenes that `packs/preview/scene_json.py` writes.
 *
 * Lengths are in metres with y up, angles are in turns anticlockwise, and shapes are listed back to front. A shape that
 * has not changed since the last frame is the same object, so a WeakMap can keep what was worked out for it.
 */

/** @import {Pattern, TileLayer} from "./mosaics.js" */

/**
 * @typedef {[number, number]} Point
 * @typedef {{x0: number, y0: number, x1: number, y1: number}} Box
 * @typedef {{centre: Point, height: number, angle: number}} Camera
 * @typedef {{colours: string[], direction: "down" | "right" | "out"}} Gradient
 * @typedef {string | Gradient} Paint
 * @typedef {{saturation: number, contrast: number, brightness: number, vignette: number}} Grade
 * @typedef {{path: Path2D, width: number, height: number, border: number}} Lettering A text's outline, in ems.
 *
 * @typedef {{type: "polygon", points: Point[], fill: Paint}} Polygon
 * @typedef {{type: "capsule", start: Point, end: Point, radius: number, endRadius?: number, fill: Paint}} Capsule
 * @typedef {{type: "ellipse", centre: Point, radii: Point, angle: number, fill: Paint}} Ellipse
 * @typedef {{type: "stroke", points: Point[], width: number, closed: boolean, fill: Paint}} Stroke
 * @typedef {Polygon | Capsule | Ellipse | Stroke} Outlined
 * @typedef {{type: "sprite", image: ImageBitmap, centre: Point, size: Point, angle: number, tint?: string}} Sprite
 * @typedef {Outlined | Sprite | Pattern | TileLayer | Text | Group} Shape
 */

/**
 * @typedef {object} Text
 * @property {"text"} type
 * @property {string} text
 * @property {Lettering} lettering
 * @property {Point} at
 * @property {number} size
 * @property {number} angle
 * @property {"left" | "centre" | "right"} align
 * @property {string} fill
 * @property {string} [outline]
 */

/**
 * @typedef {object} Group
 * @property {"group"} type
 * @property {Shape[]} shapes
 * @property {Point} at
 * @property {number} angle
 * @property {number} scale
 * @property {boolean} mirrored
 * @property {number} opacity
 * @property {Outlined} [clip]
 * @property {string} [block] The id of the block that it shows.
 */

/**
 * @typedef {object} Scene
 * @property {string} frame Give it to the server as `since`, to get only what changes.
 * @property {number} aspect The width over the height of the picture that it was built for.
 * @property {Camera} camera
 * @property {Paint} background
 * @property {Grade} grade
 * @property {Shape[]} shapes
 * @property {Shape[]} overlay In screen heights, from the middle of the picture.
 * @property {Resources} resources
 *
 * @typedef {Map<string, ImageBitmap | Lettering>} Resources
 */

/**
 * Returns the scene that the server sent.
 * @param {any} json
 * @param {Scene | null} [previous] The scene whose `frame` was given as `since`.
 * @returns {Promise<Scene>}
 */
export async function unpack(json, previous = null) {
  const base = json.base ? previous : null;
  if (json.base && base?.frame !== json.base) {
    throw new Error("The scene was written against another frame than the one given.");
  }
  /** @type {Resources} */
  const resources = base?.resources ?? new Map();
  const loading = Object.entries(json.resources).map(async ([key, resource]) => {
    resources.set(key, await loadResource(resource));
  });
  await Promise.all(loading);
  return {
    frame: json.frame,
    aspect: json.aspect,
    camera: json.camera,
    background: json.background,
    grade: json.grade,
    shapes: unpackShapes(json.shapes, base?.shapes ?? [], resources),
    overlay: unpackShapes(json.overlay, base?.overlay ?? [], resources),
    resources,
  };
}

/**
 * @param {any[]} written
 * @param {any[]} oldShapes
 * @param {Resources} resources
 * @returns {Shape[]}
 */
function unpackShapes(written, oldShapes, resources) {
  return written.map((shape) => {
    if (typeof shape === "number") return oldShapes[shape];
    if (shape.type === "group") {
      shape.shapes = unpackShapes(shape.shapes, oldShapes[shape.was]?.shapes ?? [], resources);
    }
    if (shape.type === "tileLayer") shape.rows ??= oldShapes[shape.was].rows;
    if (shape.type === "text") shape.lettering = resources.get(shape.lettering);
    if (shape.data) shape.image = resources.get(shape.data);
    return shape;
  });
}

/**
 * @param {any} resource
 * @returns {Promise<ImageBitmap | Lettering>}
 */
async function loadResource(resource) {
  if (!resource.image) return { ...resource, path: new Path2D(resource.path) };
  const bytes = Uint8Array.from(atob(resource.image), (character) => character.charCodeAt(0));
  // Pillow ignores colour profiles too.
  return createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" });
}
