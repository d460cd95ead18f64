/** Turns the keyboard into the fighter's buttons, one tick at a time. */

/** @type {Record<string, string>} Keys go by their place, so W, A, S and D are a cluster on any layout. */
const BUTTON_BY_KEY = {
  ArrowLeft: "left",
  KeyA: "left",
  ArrowRight: "right",
  KeyD: "right",
  ArrowUp: "up",
  KeyW: "up",
  ArrowDown: "down",
  KeyS: "down",
  Space: "jump",
  KeyE: "use",
};

/** It fires "change" when a key goes down or up. */
export class Buttons extends EventTarget {
  /** @type {Set<string>} */
  #keysDown = new Set();
  /** @type {Set<string>} What the fighter held on the last tick. */
  #held = new Set();
  /** @type {Map<string, number>} How many presses and releases of each button the fighter has yet to get. */
  #waiting = new Map();

  /** @param {HTMLElement} element It has the focus while the game has the keyboard. */
  constructor(element) {
    super();
    element.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) {
        // A Mac sends no keyup while Command is down.
        this.releaseAll();
      } else if (event.code in BUTTON_BY_KEY) {
        event.preventDefault();
        this.#setKey(event.code, true);
      } else if (event.repeat) {
        // A held key must not pause and restart over and over.
        event.preventDefault();
      }
    });
    element.addEventListener("keyup", (event) => this.#setKey(event.code, false));
    element.addEventListener("blur", () => this.releaseAll());
  }

  /** @param {string} button */
  isDown(button) {
    return [...this.#keysDown].some((key) => BUTTON_BY_KEY[key] === button);
  }

  releaseAll() {
    this.#keysDown.clear();
    this.forgetTaps();
    this.dispatchEvent(new Event("change"));
  }

  /** Makes the next tick hold just the keys that are down now. */
  forgetTaps() {
    this.#waiting.clear();
    this.#held = new Set([...this.#keysDown].map((key) => BUTTON_BY_KEY[key]));
  }

  /** Returns the buttons for the next tick, as a script writes them. The briefest tap lasts a tick. */
  nextTick() {
    for (const [button, count] of this.#waiting) {
      if (count === 0) continue;
      this.#waiting.set(button, count - 1);
      if (!this.#held.delete(button)) this.#held.add(button);
    }
    return [...this.#held].join("+") || "none";
  }

  /**
   * @param {string} key
   * @param {boolean} isDown
   */
  #setKey(key, isDown) {
    const button = BUTTON_BY_KEY[key];
    if (!button) return;
    const wasDown = this.isDown(button);
    if (isDown) this.#keysDown.add(key);
    else this.#keysDown.delete(key);
    if (this.isDown(button) === wasDown) return;
    this.#waiting.set(button, (this.#waiting.get(button) ?? 0) + 1);
    this.dispatchEvent(new Event("change"));
  }
}
