/** Turns the mouse, the wheel and the space bar into a view's pan and zoom, and into calls of its tool. */

import { distance } from "./geometry.js";

/** @import { Point } from "./scene.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} Pointer Where the mouse is, and which keys are held.
 * @property {Point} world In metres.
 * @property {Point} screen In CSS pixels from the view's top left corner.
 * @property {boolean} shift
 * @property {boolean} alt
 * @property {boolean} ctrl Control, or Command on a Mac.
 * @property {boolean} right Whether it was the right button that was pressed.
 */

/**
 * @typedef {object} Gesture What happens between a press and its release. It ends in one of `click`, `drop` or `cancel`.
 * @property {(pointer: Pointer) => void} [drag] The mouse has moved, or a key has changed, since it left the place of the press.
 * @property {(pointer: Pointer) => void} [drop] It was released after a drag.
 * @property {(pointer: Pointer) => void} [click] It was released with no drag.
 * @property {() => void} [cancel] Escape was pressed.
 */

/**
 * @typedef {object} Tool The overlays are drawn again after each call.
 * @property {(pointer: Pointer | null) => string | void} [hover] Returns the CSS cursor. It gets null when the mouse leaves.
 * @property {(pointer: Pointer) => Gesture | null} [press] With no gesture, a drag pans the view.
 * @property {(pointer: Pointer) => void} [doubleClick]
 */

/** In CSS pixels: a press that moves less is a click. */
const DRAG_DISTANCE = 3;
const MIDDLE_BUTTON = 1;
const RIGHT_BUTTON = 2;
const PIXELS_PER_LINE = 33;
/** How many pixels of the wheel double the zoom. A pinch reports far fewer. */
const WHEEL_PER_DOUBLING = 400;
const PINCH_PER_DOUBLING = 70;
/** A mouse's notch is at least this many pixels, and a trackpad begins with fewer. */
const MIN_NOTCH = 50;
/** Wheel events that are closer together come from the same device. */
const SAME_SCROLL_MS = 300;

/**
 * Listen to the mouse on a view's canvas, until the signal is aborted.
 * @param {View} view
 * @param {HTMLElement} canvas
 * @param {AbortSignal} signal
 */
export function listenToPointer(view, canvas, signal) {
  const input = new PointerInput(view, canvas);
  canvas.addEventListener("pointerdown", (event) => input.press(event), { signal });
  canvas.addEventListener("pointermove", (event) => input.move(event), { signal });
  canvas.addEventListener("pointerup", (event) => input.release(event), { signal });
  canvas.addEventListener("pointercancel", () => input.cancel(), { signal });
  canvas.addEventListener("pointerleave", () => input.leave(), { signal });
  canvas.addEventListener("dblclick", (event) => input.doubleClick(event), { signal });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault(), { signal });
  canvas.addEventListener("wheel", (event) => input.wheel(event), { signal, passive: false });
  // Capturing lets Escape cancel a gesture before any shortcut sees it.
  window.addEventListener("keydown", (event) => input.key(event), { signal, capture: true });
  window.addEventListener("keyup", (event) => input.key(event), { signal, capture: true });
  window.addEventListener("blur", () => input.loseFocus(), { signal });
  return input;
}

class PointerInput {
  /**
   * Where the mouse is, while it is over the view.
   * @type {Pointer | null}
   */
  position = null;
  /** @type {{gesture: Gesture, start: Point, isDrag: boolean} | null} */
  #held = null;
  #spaceIsDown = false;
  #scroll = { isTrackpad: false, time: -Infinity };

  /**
   * @param {View} view
   * @param {HTMLElement} canvas
   */
  constructor(view, canvas) {
    this.view = view;
    this.canvas = canvas;
  }

  /** Whether a button is held down. */
  get isHeld() {
    return this.#held !== null;
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (this.#held) return;
    const pointer = this.#read(event);
    const wantsToPan = this.#spaceIsDown || event.button === MIDDLE_BUTTON;
    const gesture = (wantsToPan ? null : this.view.tool.press?.(pointer)) ?? this.#pan(pointer);
    this.#held = { gesture, start: pointer.screen, isDrag: false };
    this.canvas.setPointerCapture(event.pointerId);
    this.view.redraw();
  }

  /** @param {PointerEvent} event */
  move(event) {
    this.#read(event);
    this.refresh();
  }

  /** @param {PointerEvent} event */
  release(event) {
    const held = this.#held;
    const pointer = this.#read(event);
    this.#held = null;
    if (held?.isDrag) held.gesture.drop?.(pointer);
    else held?.gesture.click?.(pointer);
    this.refresh();
  }

  /** End the gesture with no effect, if there is one. */
  cancel() {
    const held = this.#held;
    this.#held = null;
    held?.gesture.cancel?.();
    this.refresh();
  }

  leave() {
    this.position = null;
    this.refresh();
  }

  loseFocus() {
    this.#spaceIsDown = false;
    this.cancel();
  }

  /** @param {MouseEvent} event */
  doubleClick(event) {
    this.view.tool.doubleClick?.(this.#read(event));
    this.refresh();
  }

  /** Tell the gesture or the tool where the mouse is. Call this after changing the tool. */
  refresh() {
    const held = this.#held;
    if (this.position) this.position = { ...this.position, world: this.view.toWorld(this.position.screen) };
    if (held && this.position) {
      held.isDrag ||= distance(held.start, this.position.screen) >= DRAG_DISTANCE;
      if (held.isDrag) held.gesture.drag?.(this.position);
    } else if (!held) {
      const cursor = this.view.tool.hover?.(this.position);
      this.canvas.style.cursor = this.#spaceIsDown ? "grab" : (cursor ?? "default");
    }
    this.view.redraw();
  }

  /**
   * Zoom for a mouse's wheel or a pinch, and pan for two fingers on a trackpad.
   * @param {WheelEvent} event
   */
  wheel(event) {
    if (!this.view.canPanAndZoom) return;
    event.preventDefault();
    const { screen } = this.#read(event);
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE;
    const right = event.deltaX * unit;
    const down = event.deltaY * unit;
    if (event.timeStamp - this.#scroll.time > SAME_SCROLL_MS) {
      this.#scroll.isTrackpad = right !== 0 || Math.abs(down) < MIN_NOTCH;
    }
    this.#scroll.time = event.timeStamp;

    const { isTrackpad } = this.#scroll;
    if (event.shiftKey && !right) this.view.panBy(-down, 0);
    else if (isTrackpad && !event.ctrlKey && !event.metaKey) this.view.panBy(-right, -down);
    else this.view.zoomBy(2 ** (-down / (isTrackpad ? PINCH_PER_DOUBLING : WHEEL_PER_DOUBLING)), screen);
    this.refresh();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const isDown = event.type === "keydown";
    if (event.key === "Escape" && isDown && this.#held) {
      event.stopImmediatePropagation();
      this.cancel();
      return;
    }
    if (event.code === "Space" && this.view.pansWithSpace) {
      const isTyping = event.target instanceof Element && event.target.matches("input, textarea, select");
      this.#spaceIsDown = isDown && !isTyping && this.position !== null && this.view.canPanAndZoom;
      if (this.#spaceIsDown) event.preventDefault();
    }
    if (!this.position) return;
    this.position = { ...this.position, ...modifiers(event) };
    this.refresh();
  }

  /**
   * @param {Pointer} start
   * @returns {Gesture}
   */
  #pan(start) {
    if (!this.view.canPanAndZoom) return {};
    let last = start.screen;
    return {
      drag: ({ screen }) => {
        this.canvas.style.cursor = "grabbing";
        this.view.panBy(screen[0] - last[0], screen[1] - last[1]);
        last = screen;
      },
    };
  }

  /** @param {MouseEvent} event */
  #read(event) {
    const { left, top } = this.canvas.getBoundingClientRect();
    /** @type {Point} */
    const screen = [event.clientX - left, event.clientY - top];
    const right = event.button === RIGHT_BUTTON;
    this.position = { screen, world: this.view.toWorld(screen), right, ...modifiers(event) };
    return this.position;
  }
}

/** @param {MouseEvent | KeyboardEvent} event */
function modifiers(event) {
  return { shift: event.shiftKey, alt: event.altKey, ctrl: event.ctrlKey || event.metaKey };
}
