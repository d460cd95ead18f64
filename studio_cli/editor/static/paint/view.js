/** Shows a scene in an element, with pan and zoom. Overlays draw on top of it, and a tool gets the mouse. */

import { clamp } from "../core/numbers.js";
import { inverse, middle, nested, scaleOf, transformed, worldTransform } from "./geometry.js";
import { paintScene, paintShapes } from "./painter.js";
import { PointerInput } from "./pointer.js";

/** @import {Box, Camera, Point, Scene, Shape} from "./scene.js" */
/** @import {Transform} from "./geometry.js" */
/** @import {Tool} from "./pointer.js" */

/**
 * Draws over the scene, in CSS pixels. `view.toScreen` gives those for a point of the world.
 * @typedef {(context: CanvasRenderingContext2D, view: View) => void} Overlay
 */

/** In metres: how much of the world the view may show, from top to bottom. */
const MIN_HEIGHT = 0.25;
const MAX_HEIGHT = 5000;
/** In CSS pixels: the room that `fit` leaves on each side. */
const FIT_MARGIN = 20;
/** A scene that takes longer to paint is only slid and stretched while the camera moves, and painted when it rests. */
const SLOW_PAINT_MS = 25;
const REST_MS = 120;

/** It fires "camera" when it is panned or zoomed, "resize", and "paint" when it has painted the scene. */
export class View extends EventTarget {
  /** @type {Scene | null} */
  scene = null;
  /** @type {Overlay[]} */
  overlays = [];
  /** @type {Tool} */
  tool = {};
  /** Whether the wheel and dragging may move the camera. */
  canPanAndZoom = true;
  /** Whether holding the space bar makes a drag pan. If not, that key is left to the page. */
  pansWithSpace = true;
  /** @type {(id: string) => boolean} Whether a block is drawn outside what the scene's own camera sees. */
  mayLeaveStage = Boolean;
  /** In CSS pixels. */
  width = 0;
  height = 0;

  /** @type {Camera | null} */
  #camera = null;
  /** @type {Set<string>} */
  #hidden = new Set();
  #sceneCanvas = document.createElement("canvas");
  #overlayCanvas = document.createElement("canvas");
  #sceneIsStale = false;
  /** @type {{transform: Transform, milliseconds: number} | null} */
  #lastPaint = null;
  #restTimer = 0;
  #frameRequest = 0;

  /** @param {HTMLElement} element The view fills it. It must have a size of its own. */
  constructor(element) {
    super();
    this.element = element;
    Object.assign(element.style, { position: "relative", overflow: "hidden", touchAction: "none" });
    for (const canvas of [this.#sceneCanvas, this.#overlayCanvas]) {
      Object.assign(canvas.style, { position: "absolute", inset: "0", width: "100%", height: "100%" });
    }
    this.#sceneCanvas.className = "scene";
    this.#sceneCanvas.style.transformOrigin = "0 0";
    element.prepend(this.#sceneCanvas, this.#overlayCanvas);
    new ResizeObserver(() => this.#resize()).observe(element);
    this.pointer = new PointerInput(this, this.#overlayCanvas);
  }

  /**
   * Shows a scene from the next frame on.
   * @param {Scene | null} scene
   */
  show(scene) {
    this.scene = scene;
    this.#repaint();
  }

  /**
   * Leaves these blocks out of the scene, as while an overlay draws them being dragged.
   * @param {Iterable<string>} ids
   */
  hide(ids) {
    this.#hidden = new Set(ids);
    this.#repaint();
  }

  /** Draws the overlays again at the next frame. The scene is not painted again, so this is cheap. */
  redraw() {
    this.#frameRequest ||= requestAnimationFrame(() => this.#paint());
  }

  /** Paints what is out of date. */
  #paint() {
    cancelAnimationFrame(this.#frameRequest);
    this.#frameRequest = 0;
    if (!this.width || !this.height) return;
    if (this.#sceneIsStale) this.#paintScene();
    const context = contextOf(this.#overlayCanvas);
    context.reset();
    for (const overlay of this.overlays) {
      context.save();
      context.scale(this.#overlayCanvas.width / this.width, this.#overlayCanvas.height / this.height);
      overlay(context, this);
      context.restore();
    }
  }

  /**
   * Paints shapes of the world from an overlay.
   * @param {CanvasRenderingContext2D} context
   * @param {Shape[]} shapes
   * @param {Point} [offset] How far to move them, in metres.
   */
  paintShapes(context, shapes, offset = [0, 0]) {
    const world = worldTransform(this.camera, context.canvas.width, context.canvas.height);
    context.save();
    paintShapes(context, shapes, nested(world, offset));
    context.restore();
  }

  /**
   * The camera in use. Until one is set, that is the scene's own, moved back if the view is too narrow for it.
   * @returns {Camera}
   */
  get camera() {
    if (this.#camera) return this.#camera;
    if (!this.scene) return { centre: [0, 0], height: 10, angle: 0 };
    const excess = (this.scene.aspect * this.height) / this.width;
    const isSameShape = Math.abs(excess - 1) < 0.005;
    if (isSameShape || !this.width) return this.scene.camera;
    return { ...this.scene.camera, height: this.scene.camera.height * Math.max(1, excess) };
  }

  /** @param {Camera | null} camera With null, the view follows the scene's camera again. */
  set camera(camera) {
    this.#camera = camera;
    if (this.#lastPaint && this.#lastPaint.milliseconds > SLOW_PAINT_MS)
      this.#slide(this.#lastPaint.transform);
    else this.#repaint();
    this.dispatchEvent(new Event("camera"));
  }

  /** The transform from the world's metres to CSS pixels. */
  get transform() {
    return worldTransform(this.camera, this.width, this.height);
  }

  /** How many CSS pixels one metre takes. */
  get pixelsPerMetre() {
    return scaleOf(this.transform);
  }

  /** @param {Point} point In metres. */
  toScreen(point) {
    return transformed(this.transform, point);
  }

  /** @param {Point} point In CSS pixels from the view's top left corner. */
  toWorld(point) {
    return transformed(inverse(this.transform), point);
  }

  /**
   * Moves the picture by so many CSS pixels.
   * @param {number} right
   * @param {number} down
   */
  panBy(right, down) {
    this.camera = { ...this.camera, centre: this.toWorld([this.width / 2 - right, this.height / 2 - down]) };
  }

  /**
   * Makes the picture so many times larger, about a point in CSS pixels.
   * @param {number} factor
   * @param {Point} [about]
   */
  zoomBy(factor, about = [this.width / 2, this.height / 2]) {
    const { centre, height: oldHeight, angle } = this.camera;
    const height = clamp(oldHeight / factor, MIN_HEIGHT, MAX_HEIGHT);
    const share = height / oldHeight;
    const [x, y] = this.toWorld(about);
    this.camera = { centre: [x + (centre[0] - x) * share, y + (centre[1] - y) * share], height, angle };
  }

  /**
   * Shows all of a box of the world, as large as it fits.
   * @param {Box} box
   */
  fit(box) {
    const across = (box.x1 - box.x0) / Math.max(1, this.width - 2 * FIT_MARGIN);
    const up = (box.y1 - box.y0) / Math.max(1, this.height - 2 * FIT_MARGIN);
    const height = Math.max(MIN_HEIGHT, this.height * Math.max(across, up));
    this.camera = { centre: middle(box), height, angle: 0 };
  }

  #repaint() {
    this.#sceneIsStale = true;
    this.redraw();
  }

  /** @param {Transform} painted The transform with which the scene was last painted. */
  #slide(painted) {
    const change = DOMMatrix.fromMatrix(this.transform).multiply(inverse(painted));
    this.#sceneCanvas.style.transform = change.toString();
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => this.#repaint(), REST_MS);
    this.redraw();
  }

  #paintScene() {
    const started = performance.now();
    this.#sceneIsStale = false;
    clearTimeout(this.#restTimer);
    this.#sceneCanvas.style.transform = "";
    const context = contextOf(this.#sceneCanvas);
    const options = { camera: this.camera, hidden: this.#hidden, mayLeaveStage: this.mayLeaveStage };
    if (this.scene) paintScene(context, this.scene, options);
    else context.reset();
    this.#lastPaint = { transform: this.transform, milliseconds: performance.now() - started };
    this.dispatchEvent(new Event("paint"));
  }

  #resize() {
    const { clientWidth, clientHeight } = this.element;
    if (!clientWidth || !clientHeight) return;
    if (this.#camera)
      this.#camera = {
        ...this.#camera,
        height: (this.#camera.height * clientHeight) / (this.height || clientHeight),
      };
    this.width = clientWidth;
    this.height = clientHeight;
    for (const canvas of [this.#sceneCanvas, this.#overlayCanvas]) {
      canvas.width = Math.round(clientWidth * devicePixelRatio);
      canvas.height = Math.round(clientHeight * devicePixelRatio);
    }
    this.#sceneIsStale = true;
    this.dispatchEvent(new Event("resize"));
    this.#paint();
  }
}

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}
