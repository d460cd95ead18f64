/** What the mouse does on the stage: select a block, pose a figure, and drag actors and props to their places. */

import { bindingOf, blocksById, specOf } from "../core/blocks.js";
import { isSameValue } from "../core/differences.js";
import { edit } from "../core/edits.js";
import { showRefusal, toast } from "../core/notices.js";
import { call } from "../core/server.js";
import { canEdit, select, state, toggled, update } from "../core/store.js";
import { TURN, bounded } from "../core/units.js";
import { MM_PER_METRE, minus, rotated } from "../paint/measures.js";
import { blocksAt } from "../paint/picking.js";
import { pause } from "../timeline/player.js";
import { inTurn, isBusy } from "../timeline/tracks.js";
import { locate, rounded, shiftOps } from "../timeline/values.js";
import { anchorAt, handleAt, marks } from "./handles.js";
import { shown, toStage, view } from "./picture.js";
import { findPoseKey, pickPoseKey, poseOps } from "./posing.js";
import { chainOf, joints, layOut, moved, nearest, reach } from "./skeleton.js";

/** @import {Op} from "../core/types.js" */
/** @import {Gesture, Pointer, Tool} from "../paint/pointer.js" */
/** @import {Point} from "../paint/scene.js" */
/** @import {Handle} from "./handles.js" */
/** @import {Anchor, Figure} from "./picture.js" */
/** @import {PoseKey} from "./posing.js" */

/**
 * @typedef {object} Drag
 * @property {(move: Point, pointer: Pointer) => void} follow Takes how far the mouse has gone, in mm of the stage.
 * @property {() => Op[]} ops The commands for where it is now.
 * @property {Promise<unknown>} [ready] Until this resolves, there are no commands.
 * @property {() => unknown} [saved]
 */

/** A joint that ends up further than this from where it was dragged is being held by another block. */
const MAX_MISS = TURN / 72;
/** In CSS pixels: how far a joint reaches where nothing else can be dragged, and how far off a drag was meant for one. */
const WIDE_GRAB_DISTANCE = 22;
const NEAR_MISS_DISTANCE = 50;

/** @type {Tool} */
export const tool = {
  hover(pointer) {
    const id = pointer && blockAt(pointer);
    marks.handle = pointer && handleFor(pointer);
    marks.actor = marks.handle?.figure.id ?? figuresAt(pointer)[0]?.id ?? null;
    marks.handle ??= pointer && handleFor(pointer);
    if (pointer && canEdit() && anchorAt(pointer.screen)) {
      marks.handle = null;
      return "move";
    }
    if (marks.handle) return "grab";
    return id ? "pointer" : "default";
  },

  press(pointer) {
    if (pointer.right) return null;
    const held = anchorAt(pointer.screen);
    const handle = held ? null : handleFor(pointer);
    const id = held?.block ?? handle?.figure.id ?? blockAt(pointer);
    const click = () => choose(blockAt(pointer) ?? id, pointer);
    const isNearJoint = Boolean(handleAt(pointer.screen, NEAR_MISS_DISTANCE));
    const missed = isNearJoint ? { click, drop: explainMiss } : { click };
    if (!id) return { ...missed, ...view.pointer.pan(pointer) };
    const isBehind = shown.doc !== state.doc || isBusy();
    if (!canEdit() || isBehind) return { click };
    pause();
    update({ tick: shown.tick });
    const drag = handle ? poseDrag(handle, pointer) : blockDrag(id, held);
    return drag ? { click, ...gestureOf(drag, pointer) } : missed;
  },
};

/**
 * Returns the handle that a press would take. It may be further away if that takes nothing from an actor or a prop.
 * @param {Pointer} pointer
 */
function handleFor(pointer) {
  const id = blockAt(pointer);
  if (id && blockDrag(id, null)) return handleAt(pointer.screen);
  return handleAt(pointer.screen, WIDE_GRAB_DISTANCE);
}

function explainMiss() {
  toast("That drag missed the joints", {
    detail: "Start on one of the figure's dots. Its name appears when you are near enough.",
  });
}

/**
 * Returns the figures under the mouse, also those behind something else.
 * @param {Pointer | null} pointer
 */
function figuresAt(pointer) {
  const ids = pointer && view.scene ? blocksAt(view.scene, pointer.world) : [];
  return shown.figures.filter(({ id }) => ids.includes(id));
}

/**
 * Returns the block at the mouse. A glow or a cloud of particles gives way to what is solid behind it.
 * @param {Pointer} pointer
 */
function blockAt(pointer) {
  const ids = view.scene ? blocksAt(view.scene, pointer.world) : [];
  const isHazy = (/** @type {string} */ id) => bindingIn(id, "radiance") || bindingIn(id, "particles");
  return ids.find((id) => !isHazy(id)) ?? ids[0];
}

/**
 * @param {string} id
 * @param {string} behaviour
 */
function bindingIn(id, behaviour) {
  const block = blocksById().get(id);
  const spec = block && specOf(block);
  return spec && bindingOf(spec, behaviour);
}

/**
 * Selects a block. The figure of a taunt or a skin is no block, so it stands for its motion or its material.
 * @param {string | undefined} clicked
 * @param {Pointer} pointer
 */
function choose(clicked, pointer) {
  let id = clicked;
  if (id && !blocksById().has(id)) {
    id = [...blocksById().keys()].find((each) => bindingIn(each, "motion") ?? bindingIn(each, "coat"));
  }
  if (!pointer.shift && !pointer.ctrl) select(id ? [id] : []);
  else if (id) select(toggled(state.selection, id));
}

/**
 * Returns a gesture that shows a drag as a draft, and saves it as one edit.
 * @param {Drag} drag
 * @param {Pointer} start
 * @returns {Gesture}
 */
function gestureOf(drag, start) {
  const base = state.doc?.hash;
  const from = toStage(start.world);
  const followedScene = view.camera === view.scene?.camera;
  let isDragging = false;

  function showDraft() {
    if (!isDragging) return;
    const ops = drag.ops();
    if (!isSameValue(ops, state.draft ?? [])) update({ draft: ops });
  }

  function end() {
    Object.assign(marks, { figure: null, anchor: null, readout: "" });
    update({ draft: null });
    if (followedScene) view.camera = null;
    view.redraw();
  }

  // A refusal is shown when the drag ends.
  drag.ready?.then(showDraft, () => {});
  return {
    drag(pointer) {
      // A film's camera may follow the figure, which would then run from the mouse.
      if (!isDragging && followedScene) view.camera = { ...view.camera };
      isDragging = true;
      drag.follow(minus(toStage(pointer.world), from), pointer);
      showDraft();
    },
    drop() {
      isDragging = false;
      inTurn(async () => {
        try {
          await drag.ready;
          const ops = drag.ops();
          if (ops.length && (await edit(ops, { base }))) await drag.saved?.();
        } finally {
          end();
        }
      });
    },
    cancel() {
      isDragging = false;
      end();
    },
  };
}

/**
 * Turns a joint, or a whole limb by its wrist or foot. The handle at the hips moves the figure along and up.
 * @param {Handle} handle
 * @param {Pointer} start
 * @returns {Drag}
 */
function poseDrag({ figure, joint, point }, start) {
  const { tick } = shown;
  /** @type {number[]} */
  let chain = [];
  if (joint !== null) chain = start.alt ? [joint] : chainOf(joint);
  const names = chain.map((index) => joints()[index].name);
  let { angles } = figure;
  /** @type {Record<string, number>} */
  let changes = {};
  /** @type {PoseKey | undefined} */
  let key;
  const ready = findPoseKey(figure.id, joint === null ? ["x", "lift"] : names, tick).then(
    (found) => (key = found),
  );
  return {
    ready,
    follow([right, up], pointer) {
      if (joint === null) {
        changes = { x: right, lift: pointer.shift ? 0 : Math.max(up, -figure.lift) };
        marks.figure = { id: figure.id, bones: moved(figure.bones, [changes.x, changes.lift]) };
        marks.readout = `${inMetres(changes.x)}, lift ${inMetres(figure.lift + changes.lift)}`;
        return;
      }
      angles = reach(figure, chain, [point[0] + right, point[1] + up], angles);
      changes = Object.fromEntries(
        chain.map((index, at) => [names[at], angles[index] - figure.angles[index]]),
      );
      marks.figure = { id: figure.id, bones: layOut(figure, angles) };
      marks.readout = chain
        .map((index, at) => `${names[at]} ${Math.round((angles[index] * 360) / TURN)}°`)
        .join(", ");
    },
    ops: () => (key ? poseOps(key, changes) : []),
    async saved() {
      if (key) pickPoseKey(key);
      if (chain.length) await warnIfHeld(figure.id, chain, angles, tick).catch(showRefusal);
    },
  };
}

/**
 * Says so if joints did not go where they were dragged.
 * @param {string} actor
 * @param {number[]} chain
 * @param {number[]} wanted
 * @param {number} tick
 */
async function warnIfHeld(actor, chain, wanted, tick) {
  /** @type {number[]} */
  const angles = await call("pose", { ...state.view, file: state.file, actor, tick });
  if (chain.every((index) => Math.abs(nearest(angles[index] - wanted[index], 0)) <= MAX_MISS)) return;
  toast("The key is saved, but the joint is held back here", {
    level: "warning",
    detail: "A blend, an aim or a joint track also acts on it at this moment.",
  });
}

/**
 * @param {string} id
 * @param {Anchor | null} held
 */
function blockDrag(id, held) {
  const figure = shown.figures.find((each) => each.id === id);
  if (figure) return actorDrag(figure);
  const anchor = held ?? shown.anchors.find(({ block }) => block === id);
  return anchor ? anchorDrag(anchor) : null;
}

/**
 * Changes where an actor starts, and so all of its motion.
 * @param {Figure} figure
 * @returns {Drag | null}
 */
function actorDrag({ id, bones }) {
  const name = bindingIn(id, "actor")?.params.x;
  if (!name) return null;
  const value = state.doc?.values[id][name];
  const x = value.gore?.[state.view.gore] ?? value.else ?? value;
  let change = 0;
  return {
    follow([right]) {
      select([id]);
      change = bounded(rounded(x + right, "length"), locate(id, [name]).param) - x;
      marks.figure = { id, bones: moved(bones, [change, 0]) };
      marks.readout = `${name} ${inMetres(x + change)}`;
    },
    ops: () => shiftOps(id, [name], x, change),
  };
}

/**
 * Changes a block's offset, which is measured along whatever it is attached to.
 * @param {Anchor} anchor
 * @returns {Drag}
 */
function anchorDrag({ block, param, offset, point, angle, facing }) {
  let change = [0, 0];
  return {
    follow([right, up]) {
      select([block]);
      change = rotated([right * facing, up], -angle / TURN).map((part) => rounded(part, "length"));
      marks.anchor = { block, point: [point[0] + right, point[1] + up] };
      marks.readout = `${param} ${inMetres(offset[0] + change[0])}, ${inMetres(offset[1] + change[1])}`;
    },
    ops: () => shiftOps(block, [param], offset, change),
  };
}

/** @param {number} length In mm. */
function inMetres(length) {
  return `${(length / MM_PER_METRE).toFixed(2)} m`;
}
