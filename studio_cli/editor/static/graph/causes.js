/** Answers "why is this door open?", by following the wires back from a card. */

import { inputFact, outputFact, powerFact } from "./facts.js";
import { shown } from "./model.js";
import { lastEvent } from "./past.js";

/** @import {Fact} from "./facts.js" */
/** @import {Card, Wire} from "./model.js" */

/** @typedef {{headline: string, rest: string, wires: Set<Wire>}} Explanation */

/** The words leave out what is past these limits. The wires are all marked. */
const MAX_LISTED = 2;
const MAX_STEPS_FURTHER_BACK = 4;
/** @type {Record<string, string>} */
const PLURALS = { has: "have", is: "are", was: "were" };
const LIST = new Intl.ListFormat("en-GB");

/**
 * Returns what a card is doing at a tick and why, with every wire that had a part in it.
 * @param {Card} card
 * @param {number} tick
 * @returns {Explanation | null}
 */
export function explain(card, tick) {
  const [main, ...others] = factsAbout(card, tick);
  if (!main) return null;
  /** @type {Set<Wire>} */
  const wires = new Set();
  const [direct, ...earlier] = stepsBehind(main, wires);
  let rest = direct ? `, because ${direct}.` : ".";
  if (earlier.length > 0) rest += ` Further back: ${inOrderOfTime(earlier)}.`;
  for (const fact of others) {
    const [cause] = stepsBehind(fact, wires);
    rest += cause ? ` ${fact.text}, because ${cause}.` : ` ${fact.text}.`;
  }
  return { headline: main.text, rest, wires };
}

/**
 * Returns what there is to say of a card: what its wires have made a block do, or else its latest output.
 * @param {Card} card
 * @param {number} tick
 */
function factsAbout(card, tick) {
  const wired = card.ports.filter((end) => shown.graph.wiresAt(end).length > 0);
  const inputs = wired.filter((end) => end.direction === "in");
  if (!card.node && inputs.length > 0) {
    const others = inputs.filter((end) => !end.role.startsWith("power."));
    return [powerFact(card, tick) ?? [], others.map((end) => inputFact(end, tick))].flat();
  }
  // The match records all the outputs of a node, but only the wired ones of a block.
  const known = card.node ? [...wired, ...card.ports] : wired;
  const outputs = known.filter((end) => end.direction === "out");
  outputs.sort((a, b) => (lastEvent(b, tick) ?? -1) - (lastEvent(a, tick) ?? -1));
  return outputs.slice(0, 1).map((end) => outputFact(end, tick));
}

/**
 * Returns the causes of a fact in words, then their causes, and so on. A loop is followed once.
 * @param {Fact} fact
 * @param {Set<Wire>} wires Those that it follows are added.
 */
function stepsBehind(fact, wires) {
  const steps = [];
  const told = new Set();
  let { leads } = fact;
  while (leads.length > 0) {
    const facts = [];
    for (const { wire, tick } of leads) {
      wires.add(wire);
      if (told.has(wire.from)) continue;
      told.add(wire.from);
      facts.push(outputFact(wire.from, tick));
    }
    if (facts.length > 0) steps.push(together(facts));
    leads = facts.flatMap((each) => each.leads);
  }
  return steps;
}

/**
 * Joins facts. Those that say the same of several signals are told once: "a.out and b.out have not fired".
 * @param {Fact[]} facts
 */
function together(facts) {
  /** @type {Map<string, Set<string>>} */
  const subjectsBySaying = new Map();
  for (const { text } of facts) {
    const [subject, ...words] = text.split(" ");
    const saying = words.join(" ");
    subjectsBySaying.set(saying, (subjectsBySaying.get(saying) ?? new Set()).add(subject));
  }
  const clauses = [...subjectsBySaying].map(
    ([saying, subjects]) => `${listed([...subjects])} ${subjects.size > 1 ? inPlural(saying) : saying}`,
  );
  return listed(clauses);
}

/** @param {string} saying */
function inPlural(saying) {
  return saying.replace(/\b(has|is|was)\b/, (verb) => PLURALS[verb]).replace(/\(it\b/, "(each");
}

/** @param {string[]} phrases */
function listed(phrases) {
  const untold = phrases.length - MAX_LISTED;
  const told = untold > 1 ? [...phrases.slice(0, MAX_LISTED), `${untold} more`] : phrases;
  return LIST.format(told);
}

/**
 * Tells steps from the first cause on. Of a long chain, it leaves out the middle.
 * @param {string[]} steps The latest is first.
 */
function inOrderOfTime(steps) {
  const [first, ...later] = [...steps].reverse();
  if (steps.length <= MAX_STEPS_FURTHER_BACK) return [first, ...later].join(", so ");
  return `${first}, and ${later.length} steps later ${later.at(-1)}`;
}
