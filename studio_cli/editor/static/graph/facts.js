/** Says what one signal last did, and which wires made it do that. docs/logic.md has the rules that this follows. */

import { state } from "../core/store.js";
import { describeTicks } from "../core/units.js";
import { portWithRole, powerWords, shown } from "./model.js";
import { lastEvent, timesFired, valueAt } from "./past.js";

/** @import {Card, End, Wire} from "./model.js" */

/**
 * @typedef {{wire: Wire, tick: number}} Lead A wire to follow back, and the tick at which its signal mattered.
 * @typedef {{text: string, leads: Lead[]}} Fact
 *
 * @typedef {object} Output A node's output at a tick.
 * @property {Card} card
 * @property {Record<string, any>} slots
 * @property {End} end
 * @property {number} tick
 * @property {number} value
 * @property {number | null} at When it last fired or changed.
 * @property {string} plain That, in words.
 */

/**
 * Returns the fact about whether a block runs, or a door is open. It is null unless a wire decides that.
 * @param {Card} card
 * @param {number} tick
 * @returns {Fact | null}
 */
export function powerFact(card, tick) {
  const [level, flip] = [portWithRole(card, "power.on"), portWithRole(card, "power.flip")];
  if (wiresInto([level, flip]).length === 0) return null;
  const { value, since } = valueAt(card.id, tick);
  const text = `${card.id} has been ${powerWords(card)[value]} ${since ? `since ${describeTicks(since)}` : "from the start"}`;
  // A block acts on its inputs a tick later, and of a pulse and a change of level, the later one wins.
  const before = Math.max(tick - 1, 0);
  const flipped = flip && tick > 0 ? lastEvent(flip, before) : null;
  const levelChanged = level ? lastEvent(level, before) : null;
  if (flip && flipped !== null && flipped >= (levelChanged ?? 0)) {
    const count = `pulse ${timesFired(flip, before)} on its ${flip.name}`;
    return { text: `${text} (${count})`, leads: latestPulses([flip], before) };
  }
  const levels = anyLevel(level, before);
  return { text, leads: levels.length > 0 ? levels : latestPulses([flip], before) };
}

/**
 * Returns the fact about one of a block's inputs.
 * @param {End} end
 * @param {number} tick
 * @returns {Fact}
 */
export function inputFact(end, tick) {
  const leads = end.signal === "pulse" ? latestPulses([end], tick) : anyLevel(end, tick);
  return { text: inPlainWords(end, tick), leads };
}

/**
 * Returns the fact about an output of a block or node.
 * @param {End} end
 * @param {number} tick
 * @returns {Fact}
 */
export function outputFact(end, tick) {
  const card = shown.graph.cardOf(end);
  const plain = inPlainWords(end, tick);
  const at = lastEvent(end, tick);
  if (!card.node) {
    const followsPower = end.role.startsWith("slide.");
    return { text: plain, leads: (followsPower && powerFact(card, at ?? tick)?.leads) || [] };
  }
  const { behaviour, slots } = card.node;
  const output = { card, slots, end, tick, at, plain, value: valueAt(end.address, tick).value };
  return { text: plain, leads: [], ...RULES[behaviour]?.(output) };
}

/** @type {Record<string, (output: Output) => Partial<Fact>>} */
const RULES = {
  tick({ plain, slots }) {
    const times = slots.times === null ? "" : `, ${slots.times}× in all`;
    return { text: `${plain} (it fires every ${describeTicks(slots.every)}${times})` };
  },
  and({ card, tick, value }) {
    const all = leadsAt(wiresInto(inputsOf(card)), tick);
    return { leads: value ? all : all.filter((lead) => !isOn(lead)) };
  },
  or: ({ card, tick }) => ({ leads: anyLevel(portWithRole(card, "or.in"), tick) }),
  not: ({ card, tick }) => ({ leads: anyLevel(portWithRole(card, "not.in"), tick) }),
  xor: ({ card, tick }) => ({ leads: leadsAt(wiresInto(inputsOf(card)), tick) }),
  compare: ({ card, tick }) => ({ leads: leadsAt(wiresInto(inputsOf(card)), tick) }),
  edge: ({ card, tick, at }) => ({ leads: anyLevel(portWithRole(card, "edge.in"), at ?? tick) }),
  chance: randomFact,
  pick: randomFact,
  gate({ card, tick, at }) {
    const pulses = latestPulses([portWithRole(card, "gate.in")], at ?? tick);
    // If no pulse has passed, what counts is whether it was open when the last one came.
    const came = pulses[0] && lastEvent(pulses[0].wire.from, at ?? tick);
    return { leads: [...pulses, ...anyLevel(portWithRole(card, "gate.open"), came ?? tick)] };
  },
  delay: ({ card, slots, tick, at, plain }) => ({
    text: `${plain} (a delay of ${describeTicks(slots.by)})`,
    leads: latestPulses(inputsOf(card), at === null ? tick : at - slots.by),
  }),
  lag: ({ card, slots, tick, at, plain }) => ({
    text: `${plain} (a lag of ${describeTicks(slots.by)})`,
    leads: anyLevel(portWithRole(card, "lag.in"), at === null ? tick : at - 1),
  }),
  toggle: rememberedFact,
  latch: rememberedFact,
  machine: machineFact,
  counter: counterFact,
  timer: timerFact,
};

/**
 * Finds the pulses that changed a state node on the tick before its output did, or else those that it waits for.
 * @param {Output} output
 */
function rememberedFact({ card, slots, tick, at }) {
  if (at) return { leads: leadsAt(wiresInto(inputsOf(card)), at - 1).filter(isOn) };
  // Only a latch that starts on is changed by its reset.
  const needsReset = card.node?.behaviour === "latch" && Boolean(slots.startOn);
  const changers = inputsOf(card).filter((end) => end.role.endsWith(".reset") === needsReset);
  const silent = wiresInto(changers).filter((wire) => lastEvent(wire.from, tick) === null);
  return { leads: leadsAt(silent, tick) };
}

/** @param {Output} output */
function machineFact(output) {
  const { leads } = rememberedFact(output);
  const isTimed = output.at && leads.length === 0;
  return { leads, text: isTimed ? `${output.plain} (its wait was over)` : output.plain };
}

/** @param {Output} output */
function randomFact({ card, tick, at, plain }) {
  return { text: `${plain} (by chance)`, leads: latestPulses(inputsOf(card), at ?? tick) };
}

/**
 * @param {Output} output
 * @returns {Partial<Fact>}
 */
function counterFact(output) {
  const { card, slots, end, tick, value, at } = output;
  const count = portWithRole(card, "counter.value");
  if (!count) return rememberedFact(output);
  const isTarget = end.role === "counter.reached";
  const now = valueAt(count.address, isTarget && value ? Number(at) : tick);
  const number = isTarget ? `${now.value} of ${slots.target}` : now.value;
  const text = now.since
    ? `${card.id} came to ${number} at ${describeTicks(now.since)}`
    : `${card.id} is still at ${number}`;
  return { ...rememberedFact({ ...output, at: now.since }), text };
}

/**
 * @param {Output} output
 * @returns {Partial<Fact>}
 */
function timerFact({ card, slots, end, tick, value, at }) {
  const hasRunOut = end.role === "timer.done" ? at !== null : end.role === "timer.finished" && value === 1;
  const before = (hasRunOut ? Number(at) : tick) - 1;
  const [starts, stops] = ["timer.start", "timer.stop"].map((role) =>
    latestPulses([portWithRole(card, role)], before),
  );
  const [pulsed, stopped] = [starts, stops].map(([lead]) =>
    lead ? lastEvent(lead.wire.from, before) : null,
  );
  const started = pulsed ?? (slots.autostart ? 0 : null);
  if (started === null) return { text: `${card.id} has not been started`, leads: starts };
  if (stopped !== null && stopped >= started) {
    return { text: `${card.id} was stopped at ${describeTicks(stopped)}`, leads: stops };
  }
  const start = pulsed === null ? "with the round" : `at ${describeTicks(started)}`;
  const leads = pulsed === null ? [] : starts;
  const length = `${describeTicks(slots.duration)}${slots.repeat ? " at a time" : ""}`;
  if (!hasRunOut && (slots.repeat || tick <= started + slots.duration)) {
    const verb = isPast(tick) ? "was" : "is";
    return { text: `${card.id} started ${start} and ${verb} still running its ${length}`, leads };
  }
  const ranOut = slots.repeat ? Number(at) : started + slots.duration;
  return {
    text: `${card.id} ran out at ${describeTicks(ranOut)} (it started ${start}, and runs ${length})`,
    leads,
  };
}

/**
 * @param {End} end
 * @param {number} tick
 */
function inPlainWords(end, tick) {
  const { address, signal } = end;
  const at = lastEvent(end, tick);
  const { value } = valueAt(address, tick);
  if (signal === "pulse")
    return at === null ? `${address} has not fired` : `${address} fired at ${describeTicks(at)}`;
  const reading = signal === "number" ? value : ["off", "on"][value];
  if (!at)
    return `${address} ${isPast(tick) ? `was still ${reading} at ${describeTicks(tick)}` : `has been ${reading} from the start`}`;
  return `${address} ${signal === "number" ? "became" : "turned"} ${reading} at ${describeTicks(at)}`;
}

/**
 * Returns whether a tick is earlier than the one whose signals the blocks are acting on now.
 * @param {number} tick
 */
function isPast(tick) {
  return tick < Math.min(state.tick, state.history.until) - 1;
}

/**
 * Returns the wires that hold a level input on or, if none does, all its wires.
 * @param {End | undefined} end
 * @param {number} tick
 */
function anyLevel(end, tick) {
  const all = leadsAt(wiresInto([end]), tick);
  return all.some(isOn) ? all.filter(isOn) : all;
}

/**
 * Returns the wires that brought the last pulse to these inputs or, if none has come, all their wires.
 * @param {(End | undefined)[]} ends
 * @param {number} tick
 */
function latestPulses(ends, tick) {
  const wires = wiresInto(ends);
  const fired = wires.map((wire) => lastEvent(wire.from, tick) ?? -1);
  const latest = Math.max(...fired);
  return leadsAt(
    wires.filter((_, index) => fired[index] === latest),
    tick,
  );
}

/** @param {Card} card */
function inputsOf(card) {
  return card.ports.filter((end) => end.direction === "in");
}

/** @param {(End | undefined)[]} ends */
function wiresInto(ends) {
  return ends.flatMap((end) => (end ? shown.graph.wiresAt(end) : []));
}

/**
 * @param {Wire[]} wires
 * @param {number} tick
 * @returns {Lead[]}
 */
function leadsAt(wires, tick) {
  return wires.map((wire) => ({ wire, tick }));
}

/** @param {Lead} lead */
function isOn({ wire, tick }) {
  return valueAt(wire.from.address, tick).value !== 0;
}
