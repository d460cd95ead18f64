/** Keeps the stage showing the open film, skin or taunt at the store's tick, with any draft. */

import { h } from "../core/dom.js";
import { Refusal, call, oneAtATime } from "../core/server.js";
import { state, subscribe, update } from "../core/store.js";
import { MM_PER_METRE, toMetres } from "../paint/measures.js";
import { unpack } from "../paint/scene.js";
import { View } from "../paint/view.js";
import { hasStage } from "../timeline/tracks.js";

/** @import {Doc} from "../core/types.js" */
/** @import {Point} from "../paint/scene.js" */

/**
 * `studio_cli/editor/stage.py` describes these. Their points are in mm of the stage.
 * @typedef {[Point, Point][]} Bones The start and the end of each joint's bone.
 * @typedef {{id: string, facing: number, angles: number[], lift: number, bones: Bones, severed: number[],
 *   motions: string[], ghosts: Record<string, Bones>}} Figure
 * @typedef {{block: string, param: string, offset: Point, point: Point, angle: number, facing: number}} Anchor
 */

export const view = new View(
  h("div", { class: "stage-view", tabindex: 0, role: "application", "aria-label": "Stage" }),
);
export const trouble = h("p", { class: "trouble", role: "alert", hidden: true });

/** What the scene in the view is of. It is behind the store while the next is on its way. */
export const shown = {
  /** @type {Doc | null} */
  doc: null,
  tick: 0,
  mirror: false,
  originX: 0,
  /** @type {Figure[]} */
  figures: [],
  /** @type {Anchor[]} */
  anchors: [],
};

/** Counts the reasons to ask for a scene, so that it is known when the last has been answered. */
let requests = 0;

const loadLatest = oneAtATime(async () => {
  const request = requests;
  await load();
  view.element.ariaBusy = String(request !== requests || !view.width);
});

function refresh() {
  requests += 1;
  view.element.ariaBusy = "true";
  loadLatest();
}

async function load() {
  const { doc, tick, draft, view: switches } = state;
  if (!doc || !hasStage() || !view.width || state.connection !== "open") return;
  const base = view.scene;
  const aspect = view.width / view.height;
  try {
    const answer = await call("stage", {
      ...switches,
      file: doc.file,
      tick,
      draft,
      aspect,
      since: base?.frame,
    });
    const scene = await unpack(answer.scene, base);
    if (doc.file !== state.file) return;
    const { figures, anchors, originX } = answer;
    Object.assign(shown, { doc, tick: answer.tick, mirror: switches.mirror, figures, anchors, originX });
    view.show(scene);
    view.pointer.refresh();
    trouble.hidden = true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    // A draft that is refused leaves the last picture. The user hears why if they try to save it.
    if (draft || doc.file !== state.file || state.connection !== "open" || state.gone) return;
    trouble.textContent = `This cannot be drawn. ${error.message}`;
    trouble.hidden = false;
  }
}

/** Starts to follow the store. */
export function startPicture() {
  // What a film's camera does not see is cut off, apart from its blocks. The other kinds have no frame.
  view.mayLeaveStage = (id) => Boolean(id) || state.doc?.kind !== "film";
  view.addEventListener("resize", refresh);
  subscribe(["file"], () => {
    Object.assign(shown, { doc: null, figures: [], anchors: [] });
    view.show(null);
    view.camera = null;
  });
  subscribe(["doc"], () => update({ draft: null }));
  // A colour picker that is closed with no choice sends no event of its own.
  addEventListener("focusout", ({ target }) => {
    if (target instanceof HTMLInputElement && target.type === "color") update({ draft: null });
  });
  subscribe(["doc", "tick", "view", "draft", "connection"], refresh);
}

/**
 * Returns where a point of the stage is in the scene, in mm.
 * @param {Point} point
 * @returns {Point}
 */
export function inScene([x, y]) {
  return [(x - shown.originX) * (shown.mirror ? -1 : 1), y];
}

/** @param {Point} point Of the stage. */
export function toScreen(point) {
  return view.toScreen(toMetres(inScene(point)));
}

/**
 * Returns the point of the stage that is at a point of the scene, which is in metres.
 * @param {Point} point
 * @returns {Point}
 */
export function toStage([x, y]) {
  return [x * MM_PER_METRE * (shown.mirror ? -1 : 1) + shown.originX, y * MM_PER_METRE];
}
