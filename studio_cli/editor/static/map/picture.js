/** Keeps the map's view showing the open document at the store's tick, and converts to and from its pixels. */

import { bindingOf } from "../core/blocks.js";
import { h } from "../core/dom.js";
import { showEditsEarly } from "../core/edits.js";
import { Refusal, call, oneAtATime } from "../core/server.js";
import { state, subscribe, update } from "../core/store.js";
import { IDENTITY, grown, middle, overlaps, transformedBox, union } from "../paint/geometry.js";
import { MM_PER_METRE, toMetres, toMillimetres } from "../paint/measures.js";
import { boundsOf } from "../paint/outlines.js";
import { shapesByBlock } from "../paint/picking.js";
import { unpack } from "../paint/scene.js";
import { View } from "../paint/view.js";
import { piecesOf } from "./pieces.js";

/** @import {Doc} from "../core/types.js" */
/** @import {Box, Camera, Point} from "../paint/scene.js" */
/** @import {Piece} from "./pieces.js" */

const TO_METRES = { ...IDENTITY, a: 1 / MM_PER_METRE, d: 1 / MM_PER_METRE };
const TO_MILLIMETRES = { ...IDENTITY, a: MM_PER_METRE, d: MM_PER_METRE };

export const view = new View(
  h("div", { class: "map-view", tabindex: 0, role: "application", "aria-label": "Map" }),
);
export const trouble = h("p", { class: "trouble", role: "alert", hidden: true });

/** What the scene in the view is of. It is behind the store while the next is on its way. */
export const shown = {
  /** @type {Doc | null} */
  doc: null,
  tick: 0,
  /** It fires "change" when the view gets a scene, or the server refuses one. */
  events: new EventTarget(),
};

/** @type {Map<string, Camera>} Where the user left the view of each file. One that is not here shows its whole frame. */
const cameras = new Map();

const loadScene = oneAtATime(async () => {
  const { doc, tick } = state;
  if (doc?.source?.kind !== "map" || state.mode === "play" || state.connection !== "open") return;
  const base = view.scene;
  try {
    const answer = await call("scene", sceneArgs(doc));
    const scene = await unpack(answer.scene, base);
    if (doc.file !== state.file) return;
    view.show(scene);
    trouble.hidden = true;
    update({ signals: answer.signals });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (doc.file !== state.file || state.connection !== "open" || state.gone) return;
    trouble.textContent = `This cannot be drawn. ${error.message}`;
    trouble.hidden = false;
  }
  Object.assign(shown, { doc, tick });
  shown.events.dispatchEvent(new Event("change"));
});

/** @param {Doc} doc */
function sceneArgs(doc) {
  const frame = frameOf(doc);
  const aspect = (frame.x1 - frame.x0) / (frame.y1 - frame.y0);
  return { ...state.view, file: doc.file, tick: state.tick, cam: "fit", aspect, since: view.scene?.frame };
}

/** Asks for an edit's picture with the edit, unless that needs a match or the navigation graph. */
function earlyScene() {
  const { doc } = state;
  if (doc?.source?.kind !== "map" || state.mode === "play" || state.tick > 0 || state.view.nav) return null;
  const base = view.scene;
  /** @param {{scene: any}} answer */
  async function show(answer) {
    const scene = await unpack(answer.scene, base);
    if (state.doc === doc) view.show(scene);
  }
  return { args: sceneArgs(doc), show, takeBack: loadScene };
}

/** Starts to follow the store. */
export function startPicture() {
  showEditsEarly(earlyScene);
  view.mayLeaveStage = (id) => piecesOf(shown.doc).has(id);
  view.addEventListener("camera", () => state.file && cameras.set(state.file, view.camera));
  view.addEventListener("resize", restoreCamera);
  subscribe(["file"], () => {
    view.show(null);
    const camera = cameras.get(state.file ?? "");
    if (camera) view.camera = camera;
    restoreCamera();
  });
  subscribe(["doc", "tick", "view", "mode", "connection"], loadScene);
}

function restoreCamera() {
  if (!cameras.has(state.file ?? "")) fitFrame();
}

/** Shows the whole frame, also when the view later changes its size. */
export function fitFrame() {
  if (!view.width || state.doc?.source?.kind !== "map") return;
  fitBox(frameOf(state.doc));
  cameras.delete(state.doc.file);
}

/** @param {Box} box */
export function fitBox(box) {
  view.fit(transformedBox(TO_METRES, box));
}

/**
 * Pans to a box, unless some of it is in view.
 * @param {Box} box
 */
export function reveal(box) {
  if (!view.width || overlaps(box, visibleBox())) return;
  view.camera = { ...view.camera, centre: toMetres(middle(box)) };
}

/** Returns the part of the world that is in view. */
export function visibleBox() {
  const [x0, y1] = toMillimetres(view.toWorld([0, 0]));
  const [x1, y0] = toMillimetres(view.toWorld([view.width, view.height]));
  return { x0, y0, x1, y1 };
}

/** @param {Point} point */
export function toScreen(point) {
  return view.toScreen(toMetres(point));
}

/**
 * Returns how many millimetres some CSS pixels cover.
 * @param {number} pixels
 */
export function millimetresIn(pixels) {
  return (pixels * MM_PER_METRE) / view.pixelsPerMetre;
}

/**
 * Returns the shapes that the scene has for a block.
 * @param {string} id
 */
export function shapesOf(id) {
  return (view.scene && shapesByBlock(view.scene).get(id)) ?? [];
}

/**
 * Returns boxes that a piece is seen in. For one that is only points, they are the boxes of what is drawn there.
 * @param {Piece} piece
 * @returns {Box[]}
 */
export function seenBoxes(piece) {
  if (piece.outlines.some((outline) => outline.role !== "guide")) return [piece.box];
  return piece.anchors.map((anchor, index) => {
    const drawn = shapesAtPoint(piece.id, index).map((shape) =>
      transformedBox(TO_MILLIMETRES, boundsOf(shape)),
    );
    const was = piecesOf(shown.doc).get(piece.id)?.anchors;
    const [x, y] = anchor;
    if (!drawn.length || was?.length !== piece.anchors.length) {
      return grown({ x0: x, y0: y, x1: x, y1: y }, millimetresIn(6));
    }
    return transformedBox({ ...IDENTITY, e: x - was[index][0], f: y - was[index][1] }, union(drawn));
  });
}

/**
 * Returns the shapes of a block that belong to one of its points, such as a spawn's figure or one tree of several.
 * @param {string} id
 * @param {number} index
 */
export function shapesAtPoint(id, index) {
  const count = piecesOf(shown.doc).get(id)?.anchors.length ?? 1;
  const shapes = shapesOf(id);
  if (count === 1) return shapes;
  // A block draws its points in order: in one group, or with a group for each point in each layer.
  const [first] = shapes;
  const each = shapes.length === 1 && first.type === "group" ? first.shapes : shapes;
  return each.length % count ? [] : each.filter((_, place) => place % count === index);
}

/**
 * @param {Doc} doc
 * @returns {Box}
 */
function frameOf(doc) {
  const pieces = [...piecesOf(doc).values()];
  const frames = pieces.filter((piece) => bindingOf(piece.spec, "frame"));
  return union(frames.map((piece) => piece.box));
}
