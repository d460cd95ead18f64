/** What the mouse does in the graph: it drags wires, selects, pans and zooms. */

import { runCommand } from "../core/commands.js";
import { canEdit, select, state } from "../core/store.js";
import { panBy, pointUnder, reveal, zoomBy } from "./camera.js";
import { boxOf, curve, draft, drawn, partAt, pointOf, surface } from "./drawing.js";
import { refuserFor } from "./fitting.js";
import { selectWire, shown } from "./model.js";
import { sayRefusal } from "./why.js";
import { chooseForPort, connect } from "./wiring.js";

/** @import {End} from "./model.js" */

/**
 * @typedef {object} Gesture
 * @property {(event: PointerEvent) => void} drag
 * @property {() => void} click
 * @property {(event: PointerEvent) => void} [drop]
 * @property {() => void} [tidy] It is called however the gesture ends.
 */

const DRAG_PIXELS = 4;
const ZOOM_PER_WHEEL_PIXEL = 1.002;
const ZOOM_PER_PINCH_PIXEL = 1.01;
/** In pixels. A trackpad's scroll begins with a smaller step, and is one scroll until it pauses. */
const SMALLEST_NOTCH = 50;
const SCROLL_PAUSE_MS = 300;

const scroll = { isTrackpad: false, endsAt: 0 };

export function listenToPointer() {
  surface.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    const { end } = partAt(event.target);
    const isWiring = end && event.button === 0 && canEdit() && state.mode !== "play";
    track(event, isWiring ? wireGesture(end) : panGesture(event));
  });
  surface.addEventListener("dblclick", (event) => {
    const { id } = partAt(event.target);
    if (id) reveal(boxOf(id));
    else if (event.target === surface) runCommand("graph-add");
  });
  surface.addEventListener("wheel", turnWheel, { passive: false });
}

/**
 * Zooms for a mouse's wheel or a pinch, which comes with Ctrl, and pans for two fingers on a trackpad.
 * @param {WheelEvent} event
 */
function turnWheel(event) {
  event.preventDefault();
  const { deltaX, deltaY, timeStamp } = event;
  if (timeStamp > scroll.endsAt) scroll.isTrackpad = deltaX !== 0 || Math.abs(deltaY) < SMALLEST_NOTCH;
  scroll.endsAt = timeStamp + SCROLL_PAUSE_MS;
  if (!scroll.isTrackpad) zoomBy(ZOOM_PER_WHEEL_PIXEL ** -deltaY, pointUnder(event));
  else if (event.ctrlKey) zoomBy(ZOOM_PER_PINCH_PIXEL ** -deltaY, pointUnder(event));
  else panBy(-deltaX, -deltaY);
}

/**
 * Follows a press until the button is let go. Escape cancels it, and so does a new graph.
 * @param {PointerEvent} press
 * @param {Gesture} gesture
 */
function track(press, gesture) {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let isDrag = false;
  function stop() {
    listening.abort();
    gesture.tidy?.();
  }
  /** @param {PointerEvent} event */
  function move(event) {
    isDrag ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > DRAG_PIXELS;
    if (isDrag) gesture.drag(event);
  }
  /** @param {PointerEvent} event */
  function release(event) {
    stop();
    if (isDrag) gesture.drop?.(event);
    else if (press.button === 0) gesture.click();
  }
  /** @param {KeyboardEvent} event */
  function escape(event) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    stop();
  }
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", stop, options);
  addEventListener("keydown", escape, options);
  shown.events.addEventListener("graph", stop, options);
}

/**
 * @param {PointerEvent} press
 * @returns {Gesture}
 */
function panGesture(press) {
  const { id, wire } = partAt(press.target);
  let last = press;
  return {
    drag(event) {
      panBy(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    },
    click() {
      const others = state.selection.filter((each) => each !== id);
      if (!id) select([]);
      else if (!press.shiftKey && !press.ctrlKey && !press.metaKey) select([id]);
      else select(state.selection.includes(id) ? others : [...others, id]);
      selectWire(wire ?? null);
    },
  };
}

/**
 * @param {End} start
 * @returns {Gesture}
 */
function wireGesture(start) {
  const refusalAt = refuserFor(shown.graph, start);
  const fitting = [...shown.graph.ends.values()].filter((end) => !refusalAt(end));
  /** @param {boolean} isLit */
  function light(isLit) {
    surface.classList.toggle("wiring", isLit);
    for (const end of fitting) drawn.ports.get(end.address)?.toggleAttribute("data-fits", isLit);
  }
  /**
   * Returns the port under the mouse. Elsewhere on a card, it is the card's only port that fits.
   * @param {PointerEvent} event
   */
  function endUnder(event) {
    const { end, id } = partAt(document.elementFromPoint(event.clientX, event.clientY));
    const onCard = fitting.filter((each) => each.owner === id);
    return end ?? (onCard.length === 1 ? onCard[0] : undefined);
  }
  return {
    drag(event) {
      light(true);
      const end = endUnder(event);
      sayRefusal(end && end !== start ? refusalAt(end) : null);
      const tip = end && fitting.includes(end) ? pointOf(end) : pointUnder(event);
      draft.setAttribute("d", `M${pointOf(start).join(" ")}${curve(pointOf(start), tip)}`);
    },
    drop(event) {
      const end = endUnder(event);
      if (end && end !== start) connect(start, end);
      else if (!end && surface.contains(document.elementFromPoint(event.clientX, event.clientY))) {
        chooseForPort(start);
      }
    },
    click: () => chooseForPort(start),
    tidy() {
      light(false);
      sayRefusal(null);
      draft.removeAttribute("d");
    },
  };
}
