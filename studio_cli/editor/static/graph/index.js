/** The logic graph's panel and its commands. */

import { addCommand, commandButton, refreshButtons } from "../core/commands.js";
import { fill, h } from "../core/dom.js";
import { addIcons } from "../core/icons.js";
import { addPanel } from "../core/layout.js";
import { canEdit, state, subscribe } from "../core/store.js";
import { fit, follow, keepFitted, reveal, zoomBy } from "./camera.js";
import { boxOf, draw, drawn, partAt, surface } from "./drawing.js";
import { canJump, isSearching, jumpBack, jumpOn } from "./jumps.js";
import { listenToKeys } from "./keyboard.js";
import { showLights } from "./lights.js";
import { hasLogic, isEmpty, refresh, selectedCards, selectWire, shown } from "./model.js";
import { listenToPointer } from "./pointer.js";
import { showWhy, whyLines } from "./why.js";
import { chooseCard, disconnect, disconnectPort, removeCards } from "./wiring.js";

const ZOOM_STEP = 1.25;
const within = "#panel-graph";

let isEnlarged = false;
let frameRequest = 0;

const hasCards = () => hasLogic() && shown.graph.cards.size > 0;

addIcons({
  wire: "M1.5 4.5h2c5 0 3 7 8 7h3M12 9l2.5 2.5L12 14",
  "last-change": "M14 11.5H9v-7H2M4.5 2L2 4.5 4.5 7",
  "next-change": "M2 11.5h5v-7h7M11.5 2L14 4.5 11.5 7",
  enlarge: "M5 5l3-3 3 3M5 11l3 3 3-3M8 2v12",
});
addCommand({
  id: "graph-add",
  title: "Add a node or a block to the graph",
  icon: "add",
  keys: ["A"],
  within,
  when: () => hasLogic() && canEdit() && state.mode !== "play",
  run: chooseCard,
});
addCommand({
  id: "graph-delete",
  title: "Remove from the graph",
  icon: "trash",
  keys: ["Delete", "Backspace"],
  within,
  // It must apply even with nothing to remove, or the key would delete the selected blocks from the document.
  when: () => hasLogic() && canEdit(),
  run: removeChosen,
});
addCommand({
  id: "graph-fit",
  title: "Show the whole graph",
  icon: "fit",
  keys: ["0"],
  within,
  when: hasCards,
  run: fit,
});
for (const [way, keys, factor] of /** @type {[string, string[], number][]} */ ([
  ["in", ["+", "="], ZOOM_STEP],
  ["out", ["-"], 1 / ZOOM_STEP],
])) {
  const title = `Zoom the graph ${way}`;
  addCommand({ id: `graph-zoom-${way}`, title, keys, within, when: hasCards, run: () => zoomBy(factor) });
}
addCommand({
  id: "graph-enlarge",
  title: "Give the graph more room",
  icon: "enlarge",
  keys: ["Shift+L"],
  when: hasCards,
  isOn: () => isEnlarged,
  run() {
    isEnlarged = !isEnlarged;
    surface.classList.toggle("enlarged", isEnlarged);
  },
});
addCommand({
  id: "graph-last-change",
  title: "Go to the last change of the selection, or of any signal",
  icon: "last-change",
  keys: ["J"],
  when: canJump,
  run: jumpBack,
});
addCommand({
  id: "graph-next-change",
  title: "Go to the next change of the selection, or of any signal",
  icon: "next-change",
  keys: ["L"],
  when: canJump,
  isOn: isSearching,
  run: () => jumpOn(refreshButtons),
});

/** Removes the selected wire, or the wire at the port that has the focus, or else the selected cards. */
function removeChosen() {
  const wires = shown.graph.wires.filter((wire) => wire.key === shown.wire);
  const { end } = partAt(document.activeElement);
  if (wires.length > 0) disconnect(wires);
  else if (end) disconnectPort(end);
  else removeCards(selectedCards());
}

function sizePanel() {
  surface.classList.toggle("empty-graph", isEmpty());
}

function showGraph() {
  const { layout, file } = drawn;
  const anchor = partAt(document.activeElement).id ?? selectedCards()[0];
  sizePanel();
  draw();
  const [before, after] = [layout, drawn.layout].map(({ boxes }) => boxes.get(anchor));
  if (file !== drawn.file) fit();
  else if (before && after) follow(before, after);
  keepFitted();
  markSelection();
  const added = selectedCards().find((id) => !layout.boxes.has(id));
  if (added && file === drawn.file) revealCard(added);
  showMoment();
  refreshButtons();
}

function showMoment() {
  frameRequest = 0;
  showLights();
  showWhy();
}

function showMomentSoon() {
  frameRequest ||= requestAnimationFrame(showMoment);
}

/** @param {string} id */
function revealCard(id) {
  reveal(boxOf(id));
  if (surface.contains(document.activeElement)) drawn.cards.get(id)?.focus({ preventScroll: true });
}

function markSelection() {
  const selected = new Set(state.selection);
  for (const [id, card] of drawn.cards) card.toggleAttribute("data-selected", selected.has(id));
  for (const [wire, element] of drawn.wires)
    element.toggleAttribute("data-selected", wire.key === shown.wire);
}

function followSelection() {
  selectWire(null);
  const cards = selectedCards();
  const { id } = partAt(document.activeElement);
  if (cards.length === 1 && cards[0] !== id) revealCard(cards[0]);
}

/** @param {HTMLElement} element */
function mount(element) {
  const tools = h(
    "div",
    { class: "graph-tools row", role: "toolbar", "aria-label": "Logic" },
    h("span", { class: "muted if-empty" }, "Nothing is wired yet."),
    commandButton("graph-last-change", { label: "Last change", class: "quiet" }),
    commandButton("graph-next-change", { label: "Next change", class: "quiet" }),
    h("span", { class: "divider" }),
    commandButton("graph-add", { label: "Add to graph", class: "quiet even-if-empty" }),
    ["graph-delete", "graph-fit", "graph-enlarge"].map((id) => commandButton(id)),
  );
  fill(element, tools, surface, whyLines);
  listenToPointer();
  listenToKeys();
  new ResizeObserver(keepFitted).observe(surface);
  shown.events.addEventListener("graph", showGraph);
  shown.events.addEventListener("wire", markSelection);
  subscribe(["doc"], sizePanel);
  subscribe(["doc", "profile", "connection"], refresh);
  shown.events.addEventListener("wire", showMomentSoon);
  subscribe(["selection"], followSelection);
  subscribe(["tick", "signals", "nodeStates", "history", "doc"], showMomentSoon);
  let couldJump = false;
  subscribe(["history"], () => {
    if (canJump() !== couldJump) refreshButtons();
    couldJump = canJump();
  });
}

addPanel({ slot: "bottom", id: "graph", title: "Logic", icon: "wire", order: 5, when: hasLogic, mount });
