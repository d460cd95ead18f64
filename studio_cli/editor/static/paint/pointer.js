/** Turns the mouse, the wheel and the space bar into a view's pan and zoom, and into calls of its tool. */

import { DRAG_DISTANCE, readWheel } from "../core/gestures.js";
import { distance } from "./geometry.js";

/** @import {Point} from "./scene.js" */
/** @import {View} from "./view.js" */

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
 */

const MIDDLE_BUTTON = 1;
const RIGHT_BUTTON = 2;

export class PointerInput {
  /**
   * Where the mouse is, while it is over the view.
   * @type {Pointer | null}
   */
  position = null;
  /** @type {{gesture: Gesture, start: Point, isDrag: boolean} | null} */
  #held = null;
  #spaceIsDown = false;

  /**
   * @param {View} view
   * @param {HTMLElement} canvas
   */
  constructor(view, canvas) {
    this.view = view;
    this.canvas = canvas;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("pointercancel", () => this.cancel());
    canvas.addEventListener("pointerleave", () => this.#leave());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    // Capturing lets Escape cancel a gesture before any shortcut sees it.
    addEventListener("keydown", (event) => this.#key(event), { capture: true });
    addEventListener("keyup", (event) => this.#key(event), { capture: true });
    addEventListener("blur", () => this.#loseFocus());
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (this.#held) return;
    const pointer = this.#read(event);
    const wantsToPan = this.#spaceIsDown || event.button === MIDDLE_BUTTON;
    const gesture = (wantsToPan ? null : this.view.tool.press?.(pointer)) ?? this.pan(pointer);
    this.#held = { gesture, start: pointer.screen, isDrag: false };
    this.canvas.setPointerCapture(event.pointerId);
    this.view.redraw();
  }

  /** @param {PointerEvent} event */
  #move(event) {
    this.#read(event);
    this.refresh();
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const held = this.#held;
    const pointer = this.#read(event);
    this.#held = null;
    if (held?.isDrag) held.gesture.drop?.(pointer);
    else held?.gesture.click?.(pointer);
    this.refresh();
  }

  /** Ends the gesture with no effect, if there is one. */
  cancel() {
    const held = this.#held;
    this.#held = null;
    held?.gesture.cancel?.();
    this.refresh();
  }

  #leave() {
    this.position = null;
    this.refresh();
  }

  #loseFocus() {
    this.#spaceIsDown = false;
    this.cancel();
  }

  /** Tells the gesture or the tool where the mouse is. Call this after changing the tool. */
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

  /** @param {WheelEvent} event */
  #wheel(event) {
    if (!this.view.canPanAndZoom) return;
    event.preventDefault();
    const { screen } = this.#read(event);
    const { pan, zoom } = readWheel(event);
    if (pan) this.view.panBy(...pan);
    else this.view.zoomBy(zoom, screen);
    this.refresh();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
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
   * Returns the gesture that pans the view.
   * @param {Pointer} start
   * @returns {Gesture}
   */
  pan(start) {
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
