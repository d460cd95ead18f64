/** The matches that the map's canvas can show: bots, the last run, each scenario, and each of the gate's replays. */

import { setView, state, subscribe, update } from "../core/store.js";
import { TICKS_PER_SECOND, toStored } from "../core/units.js";
import { Clock } from "./clock.js";

/**
 * @typedef {object} Replay
 * @property {string} id It stays the same when the map is edited.
 * @property {string} title
 * @property {string} group
 * @property {number} start Its first tick.
 * @property {number} end Its last tick.
 * @property {Switches} switches
 *
 * @typedef {{commands: string, bots: number, seed: number}} Switches
 * @typedef {Switches & {length: number}} Run A run that was played here.
 */

export const BOTS = "bots";
const LAST_RUN = "run";
const PAUSE_AT_END = TICKS_PER_SECOND / 2;

/** It fires "change" when the list of replays or the chosen one changes, and when the clock starts or stops. */
export const events = new EventTarget();
/** @type {Map<string, Run>} By file. */
const lastRuns = new Map();
let chosenId = BOTS;
/** The view's own switches, while a replay has others. */
let ownSwitches = { bots: state.view.bots, seed: state.view.seed };

const clock = new Clock((ticks) => {
  const { end } = chosenReplay();
  update({ tick: Math.min(state.tick + ticks, end) });
  if (state.tick === end) setRunning(false);
});

/** @returns {Replay[]} */
export function listReplays() {
  const end = state.profile?.limits.map.matchTicks ?? 0;
  const switches = { commands: "", ...ownSwitches };
  const title = switches.seed ? `Bots, seed ${switches.seed}` : "Bots";
  const replays = [{ id: BOTS, title, group: "", start: 0, end, switches }];
  const run = lastRun();
  if (run) {
    const { length, ...played } = run;
    replays.push({
      id: LAST_RUN,
      title: "Your last run",
      group: "",
      start: 0,
      end: length,
      switches: played,
    });
  }
  return [...replays, ...scenarioReplays(), ...gateReplays()];
}

export function lastRun() {
  return lastRuns.get(state.file ?? "");
}

/**
 * @param {string} file
 * @param {Run} run
 */
export function rememberRun(file, run) {
  lastRuns.set(file, run);
  applyChoice();
}

/** @returns {Replay[]} */
export function scenarioReplays() {
  return (state.doc?.source?.tests ?? []).map(({ name, commands = "", expect = [] }, index) => {
    const times = [...timesIn(commands), ...expect.map(({ at }) => ticksOf(at))];
    const end = Math.max(0, ...times) + PAUSE_AT_END;
    const switches = { commands, bots: 0, seed: 0 };
    return { id: `scenario-${index}`, title: name, group: "Scenarios", start: 0, end, switches };
  });
}

/** @returns {Replay[]} */
export function gateReplays() {
  const rows = state.gate.checks.find((check) => check.name === "playthrough")?.rows ?? [];
  return rows.map(({ from, to, at, takes, commands }, index) => {
    const start = ticksOf(at);
    return {
      id: `gate-${index}-${from}-${to}`,
      title: `Spawn ${from} to ${to} in ${takes}${start ? `, from ${at}` : ""}`,
      group: "The gate's replays",
      start,
      end: Math.max(...timesIn(commands)) + PAUSE_AT_END,
      switches: { commands, bots: 0, seed: 0 },
    };
  });
}

/** @param {string} script */
function timesIn(script) {
  return script.split(/[;\n]/).map((command) => ticksOf(command.split(":")[0].trim()));
}

/** @param {string} time */
function ticksOf(time) {
  return toStored(time, "time") || 0;
}

export function chosenReplay() {
  const replays = listReplays();
  return replays.find(({ id }) => id === chosenId) ?? replays[0];
}

/**
 * Shows a replay on the canvas from its start. Any but the bots' starts to play.
 * @param {string} id
 */
export function chooseReplay(id) {
  if (state.mode === "play") return;
  chosenId = id;
  applyChoice();
  update({ tick: chosenReplay().start });
  setRunning(id !== BOTS);
}

export function isRunning() {
  return clock.isRunning;
}

/** @param {boolean} shouldRun At the end of a replay, it starts again. */
export function setRunning(shouldRun) {
  const { start, end } = chosenReplay();
  if (shouldRun && state.tick >= end) update({ tick: start });
  if (shouldRun) clock.start();
  else clock.stop();
  events.dispatchEvent(new Event("change"));
}

/** Gives the view the chosen replay's switches as they now are. A replay that has gone gives way to the bots. */
function applyChoice() {
  const { id, switches } = chosenReplay();
  if (id !== chosenId) {
    chosenId = id;
    clock.stop();
    update({ tick: 0 });
  }
  const { commands, bots, seed } = state.view;
  if (commands !== switches.commands || bots !== switches.bots || seed !== switches.seed) setView(switches);
  events.dispatchEvent(new Event("change"));
}

subscribe(["file"], () => {
  chosenId = BOTS;
  clock.stop();
});
subscribe(["view"], ({ view }) => {
  if (chosenId === BOTS) ownSwitches = { bots: view.bots, seed: view.seed };
});
subscribe(["doc", "gate", "profile"], applyChoice);
