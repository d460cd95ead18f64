/** What the mouse does on the timeline: scrub, select, drag, box and zoom. */

import { h } from "../core/dom.js";
import { edit } from "../core/edits.js";
import { DRAG_DISTANCE, followPress, isAdding } from "../core/gestures.js";
import { canEdit, select, state, toggled, update } from "../core/store.js";
import { addKey } from "./keys.js";
import { pause, seek } from "./player.js";
import { allowed, retimeKeys, retimeSpans, retimingOps } from "./retiming.js";
import { itemOf, pixelsPerTick, scroller, sheet, showMove, tickAt, zoomBy } from "./sheet.js";
import { inTurn, isBusy, pick, pickedKeys, selectedTracks, timeline } from "./tracks.js";

/** @import {Gesture} from "../core/gestures.js" */
/** @import {Retiming} from "./retiming.js" */
/** @import {Key, Part, Span, Track} from "./tracks.js" */

/** In CSS pixels. */
const SNAP_DISTANCE = 6;
const WHEEL_PER_DOUBLING = 300;
const DOUBLE_CLICK_MS = 400;

export const snapping = { isOn: true };

/** @type {PointerEvent | null} */
let lastClick = null;

export function listenToMouse() {
  sheet.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary) return;
    scroller.focus({ preventScroll: true });
    sheet.setPointerCapture(event.pointerId);
    const gesture = press(event);
    lastClick = null;
    followPress(event, {
      ...gesture,
      click(release) {
        lastClick = release;
        gesture.click?.(release);
      },
    });
  });
  scroller.addEventListener("wheel", zoomOnWheel, { passive: false });
}

/** @param {WheelEvent} event */
function zoomOnWheel(event) {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomBy(2 ** (-event.deltaY / WHEEL_PER_DOUBLING), event.clientX);
}

/**
 * @param {PointerEvent} event
 * @returns {Gesture}
 */
function press(event) {
  const target = /** @type {Element} */ (event.target);
  const item = itemOf(target);
  const lane = itemOf(target.closest(".timeline-row"))?.lane;
  if (isDoubleClick(event) && item && lane && !item.key && !item.isName && canEdit()) {
    return { click: () => addKey(item.track.id, lane.param, snappedTick(event)) };
  }
  if (item?.key) return pressKey(item.key, event);
  if (item?.span && item.part && item.span[item.part].length) {
    return pressSpan(item.track, item.span, item.part, event);
  }
  if (item?.isName) return { click: () => choose(item.track, event) };
  if (!target.closest(".timeline-ruler")) return boxGesture(item?.track, event);
  if (target.closest(".timeline-name")) return {};
  seek(snappedTick(event));
  return { drag: (moved) => seek(snappedTick(moved)) };
}

/**
 * Returns whether a press is the second of a double click. The browser cannot tell, since the first redraws the rows.
 * @param {PointerEvent} event
 */
function isDoubleClick(event) {
  if (!lastClick || event.timeStamp - lastClick.timeStamp > DOUBLE_CLICK_MS) return false;
  return Math.hypot(event.x - lastClick.x, event.y - lastClick.y) < DRAG_DISTANCE;
}

/**
 * @param {Track} track
 * @param {MouseEvent} event
 */
function choose(track, event) {
  pick([]);
  select(isAdding(event) ? toggled(state.selection, track.id) : [track.id]);
}

/**
 * @param {Key} key
 * @param {PointerEvent} event
 * @returns {Gesture}
 */
function pressKey(key, event) {
  if (isAdding(event)) return { click: () => pick(toggled([...timeline.picked], key.name)) };
  if (!timeline.picked.has(key.name)) pick([key.name]);
  function click() {
    pick([key.name]);
    seek(key.tick);
    const field = document.querySelector(`[data-field^="${key.lane.param}.${key.index}."]`);
    field?.scrollIntoView({ block: "nearest" });
  }
  return { ...moveGesture(retimeKeys(pickedKeys()), [key.tick], event), click };
}

/**
 * @param {Track} track
 * @param {Span} span
 * @param {Part} part
 * @param {PointerEvent} event
 * @returns {Gesture}
 */
function pressSpan(track, span, part, event) {
  const click = () => choose(track, event);
  if (isAdding(event)) return { click };
  pick([]);
  if (!state.selection.includes(track.id)) select([track.id]);
  const others = mainSpans(selectedTracks().filter((each) => each !== track));
  const end = span.end ?? timeline.length;
  const edges = { whole: [span.start, span.end ?? span.start], left: [span.start], right: [end] }[part];
  return { ...moveGesture(retimeSpans([{ track, span }, ...others], part), edges, event), click };
}

/**
 * Returns the spans that stand for whole blocks, when several are moved together.
 * @param {Track[]} tracks
 */
export function mainSpans(tracks) {
  return tracks.flatMap((track) =>
    track.spans.filter((span) => span.whole.length > 0).map((span) => ({ track, span })),
  );
}

/**
 * @param {Retiming} plan
 * @param {number[]} edges The ticks that snap.
 * @param {PointerEvent} start
 * @returns {Gesture}
 */
function moveGesture(plan, edges, start) {
  if (!canEdit() || isBusy()) return {};
  const from = tickAt(start.x);
  const base = state.doc?.hash;
  let ticks = 0;
  return {
    drag(event) {
      pause();
      const targets = [state.tick, ...fixedTicks(plan)];
      const next = allowed(plan, snapped(tickAt(event.x) - from, edges, targets, event));
      if (next === ticks) return;
      ticks = next;
      showMove({ plan, ticks });
      update({ draft: retimingOps(plan, ticks) });
    },
    async drop() {
      inTurn(() => edit(retimingOps(plan, ticks), { base }));
      await inTurn(endMove);
    },
    cancel: endMove,
  };
}

function endMove() {
  showMove(null);
  update({ draft: null });
}

/**
 * Returns the start, the end, and the marks that stay where they are.
 * @param {Retiming} [plan]
 */
function fixedTicks(plan) {
  const spans = timeline.tracks.flatMap((track) => track.spans);
  const marks = spans.filter((span) => span.sort === "mark" && !plan?.spans.has(span));
  return [0, timeline.length, ...marks.map((span) => span.start)];
}

/**
 * Returns a move in whole ticks, drawn to any target that one of the edges comes near. Alt turns that off.
 * @param {number} move
 * @param {number[]} edges
 * @param {number[]} targets
 * @param {MouseEvent} event
 */
function snapped(move, edges, targets, event) {
  if (!snapping.isOn || event.altKey) return Math.round(move);
  const exact = edges.flatMap((edge) => targets.map((target) => target - edge));
  const [nearest] = exact.sort((a, b) => Math.abs(a - move) - Math.abs(b - move));
  return Math.abs(nearest - move) * pixelsPerTick() <= SNAP_DISTANCE ? nearest : Math.round(move);
}

/** @param {MouseEvent} event */
function snappedTick(event) {
  return snapped(tickAt(event.x), [0], fixedTicks(), event);
}

/**
 * Picks the keys in a box, or if it has none, selects the blocks whose spans it touches.
 * @param {Track | undefined} track
 * @param {PointerEvent} start
 * @returns {Gesture}
 */
function boxGesture(track, start) {
  const box = h("div", { class: "timeline-box" });
  return {
    click: () => (track ? choose(track, start) : select([])),
    cancel: () => box.remove(),
    drag({ x, y }) {
      sheet.append(box);
      box.style.left = `${Math.min(x, start.x)}px`;
      box.style.top = `${Math.min(y, start.y)}px`;
      box.style.width = `${Math.abs(x - start.x)}px`;
      box.style.height = `${Math.abs(y - start.y)}px`;
    },
    drop() {
      const area = box.getBoundingClientRect();
      box.remove();
      const elements = [...sheet.querySelectorAll(".timeline-key, .timeline-span:not([data-fixed])")];
      const touched = elements.filter((each) => overlap(area, each.getBoundingClientRect())).map(itemOf);
      const names = touched.flatMap((item) => item?.key?.name ?? []);
      const ids = touched.flatMap((item) => item?.track.id ?? []);
      const adds = isAdding(start);
      pick(adds && names.length ? [...timeline.picked, ...names] : names);
      if (!names.length) select([...new Set(adds ? [...state.selection, ...ids] : ids)]);
    },
  };
}

/**
 * @param {DOMRect} one
 * @param {DOMRect} other
 */
function overlap(one, other) {
  return (
    one.left <= other.right && other.left <= one.right && one.top <= other.bottom && other.top <= one.bottom
  );
}
