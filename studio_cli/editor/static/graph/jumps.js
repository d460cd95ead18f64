/** Moves the time to the last or the next change of the selected cards, or with none selected of any card. */

import { toast } from "../core/notices.js";
import { state, subscribe, update } from "../core/store.js";
import { describeTicks } from "../core/units.js";
import { playAhead } from "../play/history.js";
import { chosenReplay, setRunning } from "../play/replays.js";
import { portWithRole, selectedCards, shown } from "./model.js";
import { changesOf, hasPast } from "./past.js";

/** @import {Card} from "./model.js" */

/** @type {(() => void) | null} Ends the search for the next change. */
let stopSearch = null;

export function canJump() {
  return hasPast() && state.mode !== "play" && shown.graph.cards.size > 0;
}

export function isSearching() {
  return stopSearch !== null;
}

export function jumpBack() {
  stopSearch?.();
  setRunning(false);
  const { start } = chosenReplay();
  const tick = changeTicks().findLast((each) => each >= start && each < state.tick);
  if (tick === undefined) toast(`${subject()} did not change before ${describeTicks(state.tick)}`);
  else update({ tick });
}

/**
 * Goes to the next change. If the match has not been played that far, the server plays on until there is one.
 * @param {() => void} onDone
 */
export function jumpOn(onDone) {
  stopSearch?.();
  setRunning(false);
  const { tick: from, selection, doc, view, mode } = state;
  const asked = [from, selection, doc, view, mode];
  const { end } = chosenReplay();
  const nextChange = () => changeTicks().find((each) => each > from && each <= end);

  function look() {
    const now = [state.tick, state.selection, state.doc, state.view, state.mode];
    const isStillWanted = now.every((value, index) => value === asked[index]);
    const tick = nextChange();
    if (isStillWanted && tick === undefined && state.history.until < end) return;
    stopSearch?.();
    if (!isStillWanted) return;
    if (tick === undefined) toast(`${subject()} does not change after ${describeTicks(from)} in this match`);
    else update({ tick });
  }

  const unsubscribe = subscribe(
    ["history", "tick", "selection", "doc", "view", "mode"],
    () => stopSearch && look(),
  );
  stopSearch = () => {
    stopSearch = null;
    unsubscribe();
    playAhead(0);
    onDone();
  };
  look();
  if (isSearching()) playAhead(end);
}

function subject() {
  const ids = selectedCards();
  if (ids.length === 0) return "The logic";
  return ids.length === 1 ? ids[0] : "The selection";
}

/** Returns the ticks of the changes that are known so far, in order. */
function changeTicks() {
  const ids = selectedCards();
  const cards = [...shown.graph.cards.values()].filter(({ id }) => ids.length === 0 || ids.includes(id));
  return [...new Set(cards.flatMap(changeTicksOf))].sort((a, b) => a - b);
}

/**
 * Returns when a card changed. A door changes when it acts, and not when its signal comes. A pulse's end is no change.
 * @param {Card} card
 */
function changeTicksOf(card) {
  const hasPower = portWithRole(card, "power.on") || portWithRole(card, "power.flip");
  const ticks = hasPower ? changesOf(card.id).map(([tick]) => tick) : [];
  for (const end of card.ports.filter(({ role }) => !role.startsWith("power."))) {
    const changes = changesOf(end.address).filter(([, value]) => value || end.signal !== "pulse");
    ticks.push(...changes.map(([tick]) => tick));
  }
  return ticks;
}
