/** The state that the parts of the page share. A value is replaced, and never changed in place. */

/** @import {Doc, Gate, Library, Op, Profile} from "./types.js" */

/**
 * @typedef {object} View The switches for how a document is shown.
 * @property {"low" | "medium" | "extreme"} gore
 * @property {"low" | "medium" | "high"} tier
 * @property {number} seed
 * @property {number} bots
 * @property {string} commands The script of the replay that a map shows, or "".
 * @property {"fit" | "follow" | null} cam
 * @property {boolean} nav
 * @property {boolean} mirror
 * @property {string} version "gloat" for a taunt, an activity for a skin, or "" for the usual.
 * @property {string | null} language
 */

export const GORE_LEVELS = ["low", "medium", "extreme"];
export const TIERS = ["low", "medium", "high"];

export const state = {
  /** @type {"connecting" | "open" | "lost"} */
  connection: "connecting",
  /** Whether this is `studio serve`. Ask `canEdit()` about the open document. */
  readOnly: true,
  /** @type {Library | null} */
  library: null,
  /** @type {Profile | null} */
  profile: null,
  /** @type {string | null} The open document's file. It changes together with `doc`. */
  file: null,
  /** @type {Doc | null} */
  doc: null,
  /** Whether the open document's file has been deleted. */
  gone: false,
  /** @type {string[]} The ids of the selected blocks and nodes. */
  selection: [],
  /** The moment that is shown. In a film it is story time. */
  tick: 0,
  /** @type {"edit" | "play"} In play, the keyboard belongs to the game. */
  mode: "edit",
  /** @type {View} */
  view: {
    gore: "medium",
    tier: "high",
    seed: 0,
    bots: 4,
    commands: "",
    cam: null,
    nav: false,
    mirror: false,
    version: "",
    language: null,
  },
  /** @type {Record<string, number>} The logic's signals at the moment that is shown, by "owner.port". */
  signals: {},
  /** @type {Record<string, number>} For a map: each node's state at that moment, and whether each wired block is powered. */
  nodeStates: {},
  /** For a map: the tick and the new value of each change of a signal or of a block's power, up to the tick `until`. */
  history: { until: -1, changes: /** @type {Record<string, [number, number][]>} */ ({}) },
  /** @type {Op[] | null} An edit that is being tried out, as during a drag. The stage shows it, and it is not saved. */
  draft: null,
  /** @type {Gate} */
  gate: { status: "none", pack: null, checks: [], findings: [] },
};

/** @typedef {typeof state} State */

/** @type {Set<{keys: (keyof State)[], listener: (state: State) => void}>} */
const subscriptions = new Set();

/**
 * Changes the state, and calls each listener to a changed key once.
 * @param {Partial<State>} changes
 */
export function update(changes) {
  const keys = /** @type {(keyof State)[]} */ (Object.keys(changes));
  const changed = keys.filter((key) => state[key] !== changes[key]);
  Object.assign(state, changes);
  for (const subscription of [...subscriptions]) {
    if (subscriptions.has(subscription) && subscription.keys.some((key) => changed.includes(key))) {
      callSafely(subscription.listener);
    }
  }
}

/**
 * Calls the listener now, and whenever one of the keys changes. Returns a function that stops this.
 * @param {(keyof State)[]} keys
 * @param {(state: State) => void} listener
 */
export function subscribe(keys, listener) {
  const subscription = { keys, listener };
  subscriptions.add(subscription);
  callSafely(listener);
  return () => void subscriptions.delete(subscription);
}

/**
 * Calls a listener, so that a fault in one panel leaves the others working.
 * @param {(state: State) => void} listener
 */
function callSafely(listener) {
  try {
    listener(state);
  } catch (error) {
    reportError(error);
  }
}

/** @param {Partial<View>} switches */
export function setView(switches) {
  update({ view: { ...state.view, ...switches } });
}

/** @param {string[]} ids */
export function select(ids) {
  const isSame =
    ids.length === state.selection.length && ids.every((id, index) => id === state.selection[index]);
  if (!isSame) update({ selection: ids });
}

/**
 * Returns a list with an item added, or with it taken out if it was there.
 * @param {string[]} list
 * @param {string} item
 */
export function toggled(list, item) {
  return list.includes(item) ? list.filter((each) => each !== item) : [...list, item];
}

/** Returns whether the open document can be changed now. */
export function canEdit() {
  const { doc } = state;
  return Boolean(doc?.source && !doc.readOnly && !state.gone && state.connection === "open");
}
