/** The lines under the graph, which say why the selected card is as it is. Its causes are marked in the graph. */

import { h, setText } from "../core/dom.js";
import { canEdit, state } from "../core/store.js";
import { explain } from "./causes.js";
import { drawn } from "./drawing.js";
import { blocksOutside, bringIn, shown } from "./model.js";
import { hasPast } from "./past.js";

/** @import {Wire} from "./model.js" */

const HOW_TO_ASK = "Select a block to see why it is as it is.";
const HOW_TO_WIRE = "Drag from port to port to make a wire, or click a port to choose from a list.";

const headline = h("strong");
const rest = h("span");
const bringInButton = h("button", { type: "button", onclick: () => bringIn(state.selection) }, "Bring it in");
export const whyLines = h(
  "p",
  { class: "graph-why", role: "note", tabindex: 0, "aria-label": "Why" },
  headline,
  rest,
);

/** @type {string | null} */
let refusal = null;
/** @type {{selection: string[], graph: object, doc: object | null} | null} What the button was last offered for. */
let offered = null;

/**
 * Says why the wire that is being dragged cannot end where the mouse is. Null goes back to the selection.
 * @param {string | null} reason
 */
export function sayRefusal(reason) {
  refusal = reason;
  showWhy();
}

export function showWhy() {
  const card = state.selection.length === 1 ? shown.graph.cards.get(state.selection[0]) : undefined;
  const explanation = card && hasPast() ? explain(card, Math.min(state.tick, state.history.until)) : null;
  markCauses(explanation?.wires ?? new Set());
  offerToBringIn();
  if (refusal) say("That does not fit.", ` ${refusal}`);
  else if (explanation) say(explanation.headline, explanation.rest);
  else if (card) say("", card.about);
  else if (bringInButton.isConnected) say(state.selection[0], " has no wires. ");
  else if (shown.wire) say(shown.wire.replace(" ", " → "), canEdit() ? " Delete removes this wire." : "");
  else say("", canEdit() ? `${HOW_TO_ASK} ${HOW_TO_WIRE}` : HOW_TO_ASK);
}

/** Shows the button if the selected block has ports but is not in the graph. This is too slow for every frame. */
function offerToBringIn() {
  const { selection, doc } = state;
  if (offered?.selection === selection && offered.graph === shown.graph && offered.doc === doc) return;
  offered = { selection, graph: shown.graph, doc };
  const isOutside = selection.length === 1 && blocksOutside()[0]?.id === selection[0];
  if (isOutside && canEdit()) whyLines.append(bringInButton);
  else bringInButton.remove();
}

/**
 * @param {string} first
 * @param {string} more
 */
function say(first, more) {
  setText(headline, first);
  setText(rest, more);
}

/** @param {Set<Wire>} wires */
function markCauses(wires) {
  const owners = new Set([...wires].map((wire) => wire.from.owner));
  for (const [wire, element] of drawn.wires) element.toggleAttribute("data-cause", wires.has(wire));
  for (const [id, element] of drawn.cards) element.toggleAttribute("data-cause", owners.has(id));
}
