/** The outline: the open document's blocks and nodes as a list, and the commands that work on a selection. */

import { addableSpecs, blocksById, findingsOf, specOf, typeOf } from "../core/blocks.js";
import { addCommand, commandButton } from "../core/commands.js";
import { matches, showChooser } from "../core/dialogs.js";
import { fill, h } from "../core/dom.js";
import { edit } from "../core/edits.js";
import { icon } from "../core/icons.js";
import { addPanel } from "../core/layout.js";
import { canEdit, select, state, subscribe, toggled } from "../core/store.js";
import { addExample } from "../fields/new_values.js";

/** @import {Block} from "../core/types.js" */

const search = h("input", {
  type: "search",
  class: "grow",
  placeholder: "Filter",
  "aria-label": "Filter the blocks",
});
const list = h("div", {
  class: "outline",
  role: "listbox",
  tabindex: 0,
  "aria-label": "Blocks",
  "aria-multiselectable": true,
});
/** @type {Map<string, HTMLElement>} */
let rows = new Map();
let shownBlocks = "";

addCommand({
  id: "add-block",
  title: "Add a block",
  icon: "add",
  keys: ["Shift+A"],
  when: canEdit,
  run: chooseBlock,
});
addCommand({
  id: "delete",
  title: "Delete the selection",
  icon: "trash",
  keys: ["Delete", "Backspace"],
  when: () => canEdit() && state.selection.length > 0,
  run: () => edit(state.selection.map((block) => ({ op: "remove", block }))),
});
addCommand({
  id: "select-none",
  title: "Select nothing",
  keys: ["Escape"],
  when: () => state.selection.length > 0,
  run: () => select([]),
});

function chooseBlock() {
  const specs = [...addableSpecs("blocks"), ...addableSpecs("nodes")];
  const choices = specs.map((spec) => ({ label: spec.type, detail: spec.help, run: () => addExample(spec) }));
  showChooser("Add a block", choices);
}

/** @param {Block} block */
function blockRow(block) {
  const level = findingsOf(block.id)[0]?.level;
  return h(
    "div",
    {
      role: "option",
      class: "row",
      id: `outline-${block.id}`,
      "data-id": block.id,
      "data-tip": specOf(block)?.help,
    },
    h("span", { class: "grow clipped" }, block.id),
    level && icon(level),
    h("small", { class: "muted" }, typeAndMode(block).replace(`${state.doc?.kind}.`, "")),
  );
}

/**
 * Returns a block's type, with its mode if it has modes: "map.art: tiles".
 * @param {Block} block
 */
function typeAndMode({ id, type }) {
  const tag = typeOf({ type })?.tag;
  const mode = tag && state.doc?.values[id]?.[tag];
  return typeof mode === "string" ? `${type}: ${mode}` : type;
}

function render() {
  const blocks = [...blocksById().values()].filter((block) =>
    matches(search.value, block.id, typeAndMode(block)),
  );
  // Most edits change only parameters, and a long list is slow to build.
  const signature = JSON.stringify([
    blocks.map((block) => [block.id, typeAndMode(block)]),
    state.gate.findings.map(({ block, level }) => [block, level]),
  ]);
  if (signature === shownBlocks) return;
  shownBlocks = signature;
  rows = new Map(blocks.map((block) => [block.id, blockRow(block)]));
  fill(list, [...rows.values()]);
  markSelection();
}

function markSelection() {
  const selected = new Set(state.selection);
  for (const [id, row] of rows) {
    if (row.ariaSelected !== String(selected.has(id))) row.ariaSelected = String(selected.has(id));
  }
  const last = rows.get(state.selection.at(-1) ?? "");
  last?.scrollIntoView({ block: "nearest" });
  if (last) list.setAttribute("aria-activedescendant", last.id);
  else list.removeAttribute("aria-activedescendant");
}

/**
 * Selects a block. With Shift, selects all up to it, and with Ctrl adds or removes it.
 * @param {string} id
 * @param {MouseEvent | KeyboardEvent} event
 */
function pick(id, event) {
  const ids = [...rows.keys()];
  const anchor = ids.indexOf(state.selection[0]);
  const index = ids.indexOf(id);
  if (event.shiftKey && anchor >= 0) {
    const range = ids.slice(Math.min(anchor, index), Math.max(anchor, index) + 1);
    select(anchor <= index ? range : range.reverse());
  } else if (event.ctrlKey || event.metaKey) {
    select(toggled(state.selection, id));
  } else {
    select([id]);
  }
}

// A click would be lost if the rows were built again while the button is down, as when the gate answers.
list.addEventListener("mousedown", (event) => {
  const id = event.target instanceof Element && event.target.closest("[data-id]")?.getAttribute("data-id");
  if (id && event.button === 0) pick(id, event);
});
list.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const ids = [...rows.keys()];
  const next = ids[ids.indexOf(state.selection.at(-1) ?? "") + step];
  if (next) pick(next, event);
});
search.addEventListener("input", render);

addPanel({
  slot: "library",
  id: "outline",
  title: "Blocks",
  order: 1,
  when: () => state.doc?.source,
  mount(element) {
    fill(
      element,
      h("div", { class: "pane-bar row" }, search, commandButton("add-block", { class: "square" })),
      list,
    );
    subscribe(["doc", "gate"], render);
    subscribe(["selection"], markSelection);
  },
});
