/** The page's one connection to the server. It connects again by itself. */

import { update } from "./store.js";

/** @import {Finding} from "./types.js" */

const RETRY_MS = 1000;
const LOST = { rule: "unreachable", found: "The Studio is not running", hint: "Start it again." };

/** The server would not or could not do what it was asked. */
export class Refusal extends Error {
  /** @param {Finding[]} findings */
  constructor(findings) {
    super(findings.map((finding) => [finding.found, finding.hint].filter(Boolean).join(". ")).join(" "));
    this.findings = findings;
  }
}

/** @type {WebSocket | undefined} */
let socket;
let lastId = 0;
/** @type {Map<number, {resolve: (result: any) => void, reject: (refusal: Refusal) => void}>} */
const waiting = new Map();
const events = new EventTarget();

/**
 * Runs a route on the server, and returns its result. Rejects with a Refusal.
 * @param {string} route
 * @param {object} [args]
 * @returns {Promise<any>}
 */
export function call(route, args = {}) {
  return new Promise((resolve, reject) => {
    if (socket?.readyState !== WebSocket.OPEN) throw new Refusal([LOST]);
    lastId += 1;
    waiting.set(lastId, { resolve, reject });
    socket.send(JSON.stringify({ id: lastId, route, args }));
  });
}

/**
 * Runs a route, and returns its result or null if it is refused. Use it where another part of the page says why.
 * @param {string} route
 * @param {object} args
 */
export function callUnlessRefused(route, args) {
  return call(route, args).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    return null;
  });
}

/**
 * Listens to what the server pushes under this name.
 * @param {string} name
 * @param {(data: any) => void} listener
 */
export function onEvent(name, listener) {
  events.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail));
}

/**
 * Returns a function that runs `work`, one run at a time. Calls during a run lead to one more run after it.
 * @param {() => Promise<void>} work It should read the state when it starts.
 */
export function oneAtATime(work) {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    while (isWanted) {
      isWanted = false;
      await work().catch(reportError);
    }
    isRunning = false;
  };
}

/**
 * Returns the address of one of the server's downloads.
 * @param {string} name
 * @param {Record<string, string>} args
 */
export function downloadUrl(name, args) {
  return `/${name}?${new URLSearchParams({ ...args, token: token() })}`;
}

/** Returns the token. It moves from the address to the browser's storage, where other tabs find it. */
function token() {
  const fragment = new URLSearchParams(location.hash.slice(1));
  const given = fragment.get("token");
  if (given) {
    localStorage.setItem("token", given);
    fragment.delete("token");
    history.replaceState(null, "", `#${fragment}`);
  }
  return localStorage.getItem("token") ?? "";
}

export function connect() {
  socket = new WebSocket(`ws://${location.host}${downloadUrl("socket", {})}`);
  socket.addEventListener("message", (event) => receive(JSON.parse(event.data)));
  socket.addEventListener("close", () => {
    update({ connection: "lost" });
    for (const { reject } of waiting.values()) reject(new Refusal([LOST]));
    waiting.clear();
    setTimeout(connect, RETRY_MS);
  });
}

/** @param {{id: number, result?: any, errors?: Finding[], event?: string, data?: any}} message */
function receive(message) {
  if (message.event) {
    events.dispatchEvent(new CustomEvent(message.event, { detail: message.data }));
    return;
  }
  const caller = waiting.get(message.id);
  waiting.delete(message.id);
  if (message.errors) caller?.reject(new Refusal(message.errors));
  else caller?.resolve(message.result);
}
