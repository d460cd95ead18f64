/** The inspector's rows for the document itself: its title, assets, pins and scenarios. */

import { runCommand } from "../core/commands.js";
import { h } from "../core/dom.js";
import { edit } from "../core/edits.js";
import { iconButton } from "../core/icons.js";
import { showRefusal } from "../core/notices.js";
import { state } from "../core/store.js";
import { assetPicture, pinOps } from "../fields/references.js";
import { editingRow } from "../fields/rows.js";

/** @import {Child} from "../core/dom.js" */
/** @import {Param} from "../core/types.js" */
/** @import {Row} from "../fields/rows.js" */

const SHORT_HASH_LENGTH = 12;

/**
 * Returns the declaration of a text that is not a block's parameter.
 * @param {string} name
 * @param {string} help
 * @returns {Param}
 */
export function textParam(name, help) {
  return { name, help, type: "text", takes: "text", sample: state.doc?.title, written: {} };
}

/**
 * @param {string} text
 * @returns {Row}
 */
export function headingRow(text) {
  return { key: `#${text}`, signature: text, build: () => h("h3", { class: "heading" }, text) };
}

/** @returns {Row[]} */
export function documentRows() {
  const { doc } = state;
  if (!doc?.source) return [];
  const { title, tags = [], assets = {}, deps = {}, tests = [] } = doc.source;
  const titleField = {
    param: textParam("title", "What players see."),
    value: title,
    place: "#title",
    label: "Title",
  };
  const rename = iconButton("rename", "Change the id", () => runCommand("rename-document"));
  const advice =
    doc.kind === "data" ? "Type in a cell to change it." : "Select a block to see its parameters.";
  return [
    {
      key: "#title",
      signature: [doc.file, title],
      build: () => editingRow(titleField, (value) => [{ op: "set", key: "title", value }]),
    },
    tagsRow(tags),
    { key: "#item", signature: doc.item, build: () => fact("Item", doc.item, rename) },
    {
      key: "#pack",
      signature: doc.pack,
      build: () => fact("Pack", h("code", { "data-tip": doc.pack }, doc.pack?.slice(0, SHORT_HASH_LENGTH))),
    },
    ...section("Assets", Object.entries(assets), assetLine),
    ...section("Pins", Object.entries(deps), pinLine),
    ...section(
      "Scenarios",
      tests.map(({ name }, index) => [name, index]),
      scenarioLine,
    ),
    { key: "#advice", signature: advice, build: () => h("p", { class: "empty" }, advice) },
  ];
}

/**
 * @param {string[]} tags
 * @returns {Row}
 */
function tagsRow(tags) {
  const param = { ...textParam("tags", "Labels for the shop, with commas between them."), optional: true };
  const field = { param, value: tags.join(", ") || undefined, place: "#tags", label: "Tags" };
  const build = () =>
    editingRow(field, (text) => [{ op: "set", key: "tags", value: text?.match(/[^\s,]+/g) ?? null }]);
  return { key: "#tags", signature: [state.file, tags], build };
}

/**
 * @param {string} name
 * @param {Child} value
 * @param {Child} [action]
 */
function fact(name, value, action) {
  return h(
    "div",
    { class: "field" },
    h("span", { class: "field-name" }, name),
    h("span", { class: "clipped" }, value),
    action,
  );
}

/**
 * @param {string} heading
 * @param {[string, any][]} entries
 * @param {(name: string, value: any) => Child} line
 * @returns {Row[]}
 */
function section(heading, entries, line) {
  if (entries.length === 0) return [];
  const build = () =>
    h(
      "ul",
      {},
      entries.map(([name, value]) => h("li", { class: "row entry" }, line(name, value))),
    );
  return [headingRow(heading), { key: heading, signature: [state.file, entries], build }];
}

/**
 * @param {string} name
 * @param {string} key
 */
function removeButton(name, key) {
  return iconButton("trash", `Remove ${name}`, () => edit([{ op: "set", key, value: null }]));
}

/**
 * @param {string} name
 * @param {unknown} path
 */
function assetLine(name, path) {
  const where = typeof path === "string" ? path : "for each platform";
  return [
    assetPicture(name),
    name,
    h("span", { class: "grow muted clipped" }, where),
    removeButton(name, `assets.${name}`),
  ];
}

/** @param {string} item */
function pinLine(item) {
  const update = () => pinOps(item).then(edit, showRefusal);
  return [
    h("span", { class: "grow clipped" }, item),
    iconButton("reset", `Pin the present ${item}`, update),
    removeButton(item, `deps.${item}`),
  ];
}

/**
 * @param {string} name
 * @param {number} index
 */
function scenarioLine(name, index) {
  return [h("span", { class: "grow clipped", "data-tip": name }, name), removeButton(name, `tests.${index}`)];
}
