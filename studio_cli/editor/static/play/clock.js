/** Counts ticks by the screen's frames, whatever its rate. */

import { TICKS_PER_SECOND } from "../core/units.js";

/** After a longer stall than this, time slows down. A jump ahead would be worse. */
export const MAX_TICKS_BEHIND = TICKS_PER_SECOND / 2;

export class Clock {
  #request = 0;
  /** The ticks that time has brought, less those that have been given. */
  #owed = 0;

  /** @param {(ticks: number) => void} onTicks It is called on each frame for which any ticks are due. */
  constructor(onTicks) {
    this.onTicks = onTicks;
  }

  get isRunning() {
    return this.#request !== 0;
  }

  start() {
    this.stop();
    /** @type {number | null} */
    let lastFrame = null;
    this.#owed = 0;
    /** @param {number} now */
    const onFrame = (now) => {
      this.#request = requestAnimationFrame(onFrame);
      const passed = ((now - (lastFrame ?? now)) * TICKS_PER_SECOND) / 1000;
      lastFrame = now;
      this.#owed = Math.min(this.#owed + passed, MAX_TICKS_BEHIND);
      // Rounding gives a 60 Hz screen exactly one tick a frame, although its frames are never quite even.
      const ticks = Math.round(this.#owed);
      if (ticks > 0) this.#give(ticks);
    };
    this.#request = requestAnimationFrame(onFrame);
  }

  stop() {
    cancelAnimationFrame(this.#request);
    this.#request = 0;
  }

  /** Gives the next tick now, and not at its frame. The clock is never more than that one tick ahead. */
  hurry() {
    if (this.isRunning && Math.round(this.#owed) >= 0) this.#give(1);
  }

  /** @param {number} ticks */
  #give(ticks) {
    this.#owed -= ticks;
    this.onTicks(ticks);
  }
}

/**
 * Returns a tick as a stopwatch shows it, such as "1:05.50".
 * @param {number} tick
 */
export function stopwatch(tick) {
  const seconds = tick / TICKS_PER_SECOND;
  return `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(2).padStart(5, "0")}`;
}
