/** Answers "why is this door open?", by following the wires back from a card. */

import { inputFact, outputFact, powerFact } from "./facts.js";
import { shown } from "./model.js";
import { lastEvent } from "./past.js";

/** @import {Fact} from "./facts.js" */
/** @import {Card, Wire} from "./model.js" */

/** @typedef {{headline: string, rest: string, wires: Set<Wire>}} Explanation */

/** The words leave out what is past these limits. The wires are all marked. */
const MAX_FACTS_IN_A_STEP = 3;
const MAX_STEPS_FURTHER_BACK = 4;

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

/** @param {Fact[]} facts */
function together(facts) {
  const texts = [...new Set(facts.map((fact) => fact.text))];
  const untold = texts.splice(MAX_FACTS_IN_A_STEP).length;
  return [...texts, ...(untold > 0 ? [`${untold} more`] : [])].join(" and ");
}

/**
 * Tells steps from the first cause on. Of a long chain, it leaves out the middle.
 * @param {string[]} steps The latest is first.
 */
function inOrderOfTime(steps) {
  const [first, ...later] = [...steps].reverse();
  if (steps.length <= MAX_STEPS_FURTHER_BACK) return [first, ...later].join(", so ");
  const last = later.splice(2 - MAX_STEPS_FURTHER_BACK);
  return `${first}, and ${later.length} steps later ${last.join(", so ")}`;
}
