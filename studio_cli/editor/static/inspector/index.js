/** The inspector: the parameters of the selected blocks, or with nothing selected the document's own keys. */

import { selectedBlocks, specOf } from "../core/blocks.js";
import { addCommand, commandButton } from "../core/commands.js";
import { fill, h, withCode } from "../core/dom.js";
import { edit } from "../core/edits.js";
import { addPanel } from "../core/layout.js";
import { GORE_LEVELS, canEdit, state, subscribe } from "../core/store.js";
import { editingRow, paramRows, rowShower } from "../fields/rows.js";
import { documentRows, headingRow, textParam } from "./document.js";

/** @import {Block, Op} from "../core/types.js" */
/** @import {Row} from "../fields/rows.js" */

addCommand({
  id: "rename-block",
  title: "Rename the block",
  icon: "rename",
  keys: ["F2"],
  when: () => canEdit() && state.selection.length === 1,
  run: () =>
    /** @type {HTMLInputElement | null} */ (
      document.querySelector('#panel-inspector [data-field="#id"]')
    )?.select(),
});

/**
 * @param {Block[]} blocks
 * @returns {Row[]}
 */
function blockRows(blocks) {
  const specs = blocks.map(specOf);
  const isOneType = blocks.every(({ type }) => type === blocks[0].type);
  const help = isOneType ? specs[0]?.help : "Only the parameters that they all have are shown.";
  // A table's rows are edited in the grid.
  const params = specs.some((spec) => spec?.isTable) ? [] : paramRows(blocks);
  return [
    { key: "#help", signature: help, build: () => h("p", { class: "muted about" }, withCode(help)) },
    ...(blocks.length === 1 ? [idRow(blocks[0].id)] : []),
    ...params,
    ...(specs.every((spec) => spec?.effect === "look") && state.doc?.kind !== "data"
      ? [headingRow("Shown at gore levels"), goreRow(blocks)]
      : []),
  ];
}

/**
 * @param {string} id
 * @returns {Row}
 */
function idRow(id) {
  const field = {
    param: textParam("id", "Its name in wires, formulas and references, which follow a change."),
    value: id,
    place: "#id",
    label: "Id",
  };
  const build = () =>
    editingRow(
      field,
      (to) => [{ op: "rename", block: id, to: to.trim() }],
      (to) => (state.selection[0] === id ? [to.trim()] : undefined),
    );
  return { key: "#id", signature: [state.file, id], build };
}

/**
 * @param {Block[]} blocks
 * @returns {Row}
 */
function goreRow(blocks) {
  const levelsOf = (/** @type {Block} */ block) => block.gore ?? GORE_LEVELS;
  function build() {
    const boxes = GORE_LEVELS.map((level) => {
      const count = blocks.filter((block) => levelsOf(block).includes(level)).length;
      const props = { checked: count === blocks.length, indeterminate: count > 0 && count < blocks.length };
      return h("input", { ...props, type: "checkbox", value: level, "data-field": `#gore.${level}` });
    });
    /** @param {Event} event */
    async function onchange({ target }) {
      const levels = boxes.filter((box) => box.checked).map((box) => box.value);
      const value = levels.length === GORE_LEVELS.length ? null : levels;
      /** @type {Op[]} */
      const ops = blocks.map(({ id }) => ({ op: "set", block: id, key: "gore", value }));
      if (!(await edit(ops)) && target instanceof HTMLInputElement) target.checked = !target.checked;
    }
    return h(
      "div",
      { class: "row gore-levels", onchange },
      boxes.map((box) => h("label", { class: "row" }, box, box.value)),
    );
  }
  return { key: "#gore", signature: [state.file, blocks.map((block) => [block.id, block.gore])], build };
}

/** @param {Block[]} blocks */
function titleOf(blocks) {
  if (blocks.length === 0) return "Document";
  if (blocks.length === 1) return blocks[0].type;
  const types = new Set(blocks.map(({ type }) => type));
  return `${blocks.length} ${types.size === 1 ? `× ${blocks[0].type}` : "blocks"}`;
}

/** @param {HTMLElement} element */
function mount(element) {
  const title = h("h2", { class: "grow clipped" });
  const remove = commandButton("delete");
  const form = h("fieldset", { "aria-label": "Inspector" });
  const showRows = rowShower(form);
  let subject = "";
  fill(element, h("div", { class: "inspector-bar row" }, title, remove), form);
  subscribe(["doc", "selection", "gone", "connection", "profile"], () => {
    const blocks = selectedBlocks();
    const nextSubject = JSON.stringify([state.file, state.selection]);
    // What was typed belongs to the block that was selected, and must not move to the next one.
    if (nextSubject !== subject && form.contains(document.activeElement)) {
      /** @type {HTMLElement} */ (document.activeElement).blur();
    }
    subject = nextSubject;
    fill(title, titleOf(blocks));
    remove.hidden = blocks.length === 0 || !canEdit();
    form.disabled = !canEdit();
    showRows(blocks.length > 0 ? blockRows(blocks) : documentRows());
  });
}

addPanel({ slot: "inspector", id: "inspector", when: () => state.doc?.source, mount });
