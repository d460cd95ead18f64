/** Says what can be taken hold of on the stage, and draws it. */

import { canEdit, state } from "../core/store.js";
import { distance } from "../paint/geometry.js";
import { toMillimetres } from "../paint/measures.js";
import { COLOURS, Pen } from "../paint/pen.js";
import { player } from "../timeline/player.js";
import { inScene, shown, toScreen, view } from "./picture.js";
import { joints } from "./skeleton.js";

/** @import {Point} from "../paint/scene.js" */
/** @import {Anchor, Bones, Figure} from "./picture.js" */
/** @typedef {{figure: Figure, joint: number | null, point: Point}} Handle With no joint, it moves the whole figure. */

/** In CSS pixels. */
const GRAB_DISTANCE = 9;
const HANDLE_RADIUS = 4;
/** In mm: a short bone's handle stands this far from its start, clear of the handle there. */
const MIN_LEVER = 170;
const GHOST_COLOURS = /** @type {Record<string, string>} */ ({ before: "#ff9d8a", after: "#8dffc0" });

export const marks = {
  showsGhosts: true,
  /** @type {Handle | null} The one under the mouse, or being dragged. */
  handle: null,
  /** @type {string | null} The actor under the mouse. */
  actor: null,
  /** @type {{id: string, bones: Bones} | null} A figure as it is being dragged, which the scene is a little behind. */
  figure: null,
  /** @type {{block: string, point: Point} | null} Likewise an anchor. */
  anchor: null,
  /** What the drag has done so far, in words. */
  readout: "",
};

/** Returns the figures that the selection is, or moves. The only figure of a taunt always counts. */
export function chosenFigures() {
  if (shown.figures.length === 1) return shown.figures;
  return shown.figures.filter(({ id, motions }) =>
    [id, ...motions].some((each) => state.selection.includes(each)),
  );
}

/** Returns the figures whose joints show. */
function posableFigures() {
  if (player.isRunning || !canEdit()) return [];
  const chosen = chosenFigures();
  return shown.figures.filter((figure) => chosen.includes(figure) || figure.id === marks.actor);
}

/**
 * Returns a figure's handles, with those of the far limbs first.
 * @param {Figure} figure
 * @param {Bones} bones
 * @returns {Handle[]}
 */
function handlesOf(figure, bones) {
  const handles = bones.map(([start, end], joint) => {
    const { length, radius, face } = joints()[joint];
    // The head's handle is on its crown, so that it does not hide the face.
    const share = Math.max(length + (face ? radius : 0), MIN_LEVER) / length;
    /** @type {Point} */
    const point = [start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share];
    return { figure, joint, point };
  });
  const attached = handles.filter(({ joint }) => !figure.severed.includes(joint));
  attached.sort((a, b) => Number(!joints()[a.joint].far) - Number(!joints()[b.joint].far));
  return [...attached, { figure, joint: null, point: bones[0][0] }];
}

/**
 * Returns the handle nearest to a place on the screen, if one is in reach. Of two that are as near, the front one.
 * @param {Point} screen
 * @param {number} [reach] In CSS pixels.
 */
export function handleAt(screen, reach = GRAB_DISTANCE) {
  const handles = posableFigures().flatMap((figure) => handlesOf(figure, figure.bones));
  return nearestTo(screen, handles.reverse(), reach);
}

/**
 * Returns a selected block's anchor that is at a place on the screen.
 * @param {Point} screen
 */
export function anchorAt(screen) {
  return nearestTo(screen, selectedAnchors(), GRAB_DISTANCE);
}

/**
 * @template {{point: Point}} T
 * @param {Point} screen
 * @param {T[]} things
 * @param {number} reach
 * @returns {T | null}
 */
function nearestTo(screen, things, reach) {
  const gap = (/** @type {T} */ thing) => Math.round(distance(toScreen(thing.point), screen));
  return things.filter((thing) => gap(thing) <= reach).sort((a, b) => gap(a) - gap(b))[0] ?? null;
}

/** @returns {Anchor[]} */
function selectedAnchors() {
  return shown.anchors.filter(({ block }) => state.selection.includes(block));
}

/** @param {CanvasRenderingContext2D} context */
export function drawHandles(context) {
  const pen = new Pen(context, view);
  context.lineCap = "round";
  for (const figure of posableFigures()) {
    if (marks.showsGhosts && chosenFigures().includes(figure)) drawGhosts(context, figure);
    drawFigure(pen, figure, marks.figure?.id === figure.id ? marks.figure.bones : figure.bones);
  }
  for (const { block, point } of selectedAnchors()) {
    const [x, y] = toScreen(marks.anchor?.block === block ? marks.anchor.point : point);
    context.beginPath();
    context.arc(x, y, 6, 0, 2 * Math.PI);
    context.moveTo(x - 10, y);
    context.lineTo(x + 10, y);
    context.moveTo(x, y - 10);
    context.lineTo(x, y + 10);
    pen.finish({ colour: COLOURS.selected });
  }
  const { handle } = marks;
  const { position } = view.pointer;
  const name = handle && (handle.joint === null ? "move" : joints()[handle.joint].name);
  const text = marks.readout || name;
  if (text && position) {
    pen.tags(toMillimetres(position.world), [{ text, colour: COLOURS.hovered }], 18);
  }
}

/**
 * @param {Pen} pen
 * @param {Figure} figure
 * @param {Bones} bones
 */
function drawFigure(pen, figure, bones) {
  const { context } = pen;
  const handles = handlesOf(figure, bones);
  for (const { joint, point } of handles) {
    if (joint === null) continue;
    const isDragged = marks.figure?.id === figure.id;
    const isLever = joints()[joint].length < MIN_LEVER;
    if (isDragged || isLever)
      pen.line([bones[joint][0], point].map(inScene), { colour: "#ffffffb0", width: 1 });
  }
  for (const { joint, point } of handles) {
    const isActive = marks.handle?.figure.id === figure.id && marks.handle.joint === joint;
    const isMinor = joint !== null && joints()[joint].length < MIN_LEVER;
    const radius = HANDLE_RADIUS + (isActive ? 2 : 0) - (isMinor ? 1.5 : 0);
    const [x, y] = toScreen(point);
    context.beginPath();
    if (joint === null) context.rect(x - radius, y - radius, 2 * radius, 2 * radius);
    else context.arc(x, y, radius, 0, 2 * Math.PI);
    const resting = joint !== null && joints()[joint].far ? "#8791a6" : COLOURS.hovered;
    pen.finish({ colour: COLOURS.ink, width: 1, fill: isActive ? COLOURS.selected : resting });
  }
}

/**
 * Draws the figure faintly as it is at the keys before and after.
 * @param {CanvasRenderingContext2D} context
 * @param {Figure} figure
 */
function drawGhosts(context, figure) {
  context.save();
  context.globalAlpha = 0.45;
  context.lineWidth = 2;
  for (const [side, bones] of Object.entries(figure.ghosts)) {
    context.beginPath();
    for (const [index, [start, end]] of bones.entries()) {
      if (distance(end, figure.bones[index][1]) < joints()[index].radius / 4) continue;
      const [x, y] = toScreen(end);
      const radius = distance([x, y], toScreen([end[0] + joints()[index].radius, end[1]]));
      if (joints()[index].face) {
        context.moveTo(x + radius, y);
        context.arc(x, y, radius, 0, 2 * Math.PI);
      } else {
        context.moveTo(...toScreen(start));
        context.lineTo(x, y);
      }
    }
    context.strokeStyle = GHOST_COLOURS[side];
    context.stroke();
  }
  context.restore();
}
