/** Reads the mouse in the same way in every panel: what is a click or a drag, and what the wheel means. */

/**
 * @typedef {object} Gesture What happens between a press and its release. It ends in one of `click`, `drop` or `cancel`.
 * @property {(event: PointerEvent) => void} [drag]
 * @property {(event: PointerEvent) => void} [drop]
 * @property {(event: PointerEvent) => void} [click]
 * @property {() => void} [cancel]
 */

/** In CSS pixels: a press that moves less is a click. */
export const DRAG_DISTANCE = 3;
const PIXELS_PER_LINE = 33;
/** How many pixels of the wheel double the zoom. A pinch reports far fewer. */
const WHEEL_PER_DOUBLING = 400;
const PINCH_PER_DOUBLING = 70;
/** A mouse's notch is at least this many pixels, and a trackpad begins with fewer. */
const MIN_NOTCH = 50;
/** Wheel events that are closer together come from the same device. */
const SAME_SCROLL_MS = 300;

const scroll = { isTrackpad: false, time: -Infinity };

/**
 * Follows a press until the button is let go or Escape is pressed. Returns a function that cancels it.
 * @param {PointerEvent} press
 * @param {Gesture} gesture
 */
export function followPress(press, gesture) {
  const listening = new AbortController();
  let isDrag = false;

  function cancel() {
    if (listening.signal.aborted) return;
    listening.abort();
    gesture.cancel?.();
  }

  /** @param {PointerEvent} event */
  function move(event) {
    isDrag ||= Math.hypot(event.x - press.x, event.y - press.y) >= DRAG_DISTANCE;
    if (isDrag) gesture.drag?.(event);
  }

  /** @param {PointerEvent} event */
  function release(event) {
    listening.abort();
    if (isDrag) gesture.drop?.(event);
    else gesture.click?.(event);
  }

  /** @param {KeyboardEvent} event */
  function escape(event) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    cancel();
  }

  const options = { signal: listening.signal, capture: true };
  addEventListener("pointermove", move, options);
  addEventListener("pointerup", release, options);
  addEventListener("pointercancel", cancel, options);
  addEventListener("keydown", escape, options);
  return cancel;
}

/**
 * Returns whether a click adds to the selection, and does not replace it.
 * @param {MouseEvent} event
 */
export function isAdding(event) {
  return event.shiftKey || event.ctrlKey || event.metaKey;
}

/**
 * Returns a factor to zoom by for a mouse's wheel or a pinch, and pixels to pan by for two fingers on a trackpad.
 * @param {WheelEvent} event
 * @returns {{pan: [number, number], zoom?: undefined} | {pan?: undefined, zoom: number}}
 */
export function readWheel(event) {
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE;
  const right = event.deltaX * unit;
  const down = event.deltaY * unit;
  if (event.timeStamp - scroll.time > SAME_SCROLL_MS) {
    scroll.isTrackpad = right !== 0 || Math.abs(down) < MIN_NOTCH;
  }
  scroll.time = event.timeStamp;

  if (event.shiftKey && !right) return { pan: [-down, 0] };
  if (!scroll.isTrackpad) return { zoom: 2 ** (-down / WHEEL_PER_DOUBLING) };
  // A browser reports a pinch as a scroll with Ctrl.
  if (event.ctrlKey || event.metaKey) return { zoom: 2 ** (-down / PINCH_PER_DOUBLING) };
  return { pan: [-right, -down] };
}
