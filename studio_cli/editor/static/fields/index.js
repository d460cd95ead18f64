/** Chooses the editor for a parameter, and lays out values that hold others: records, lists and gore levels. */

import { showMenu } from "../core/dialogs.js";
import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { counted } from "../core/numbers.js";
import { GORE_LEVELS, state } from "../core/store.js";
import { MIXED, dropDown, shownValue } from "./field.js";
import { formulaField } from "./formulas.js";
import { firstValue, isRequired, nextItem, variantValue } from "./new_values.js";
import { assetField, referenceField } from "./references.js";
import { boolField, colourField, enumField, numberField, pointField, textField } from "./scalars.js";

/** @import {MenuItem} from "../core/dialogs.js" */
/** @import {Param} from "../core/types.js" */
/** @import {Field} from "./field.js" */

/** @type {Record<string, string>} */
const LABELS = { x0: "Left", y0: "Bottom", x1: "Right", y1: "Top" };
/** A list with more items than this starts folded. */
const MAX_UNFOLDED_ITEMS = 6;

/** @type {Record<string, (field: Field) => HTMLElement>} */
const EDITORS = {
  quantity: numberField,
  integer: numberField,
  bool: boolField,
  enum: enumField,
  text: textField,
  colour: colourField,
  point: pointField,
  reference: referenceField,
  asset: assetField,
  record: recordField,
  union: unionField,
  list: listField,
  keyframes: listField,
};

/** @type {Map<string, boolean>} Whether the user has unfolded each group, by its place. */
const unfolded = new Map();

/**
 * Returns a parameter's name for people: "oneWay" is "One way".
 * @param {string} name
 */
export function labelOf(name) {
  const words = name.replace(/(?<=[a-z])[A-Z](?=[a-z])/g, (capital) => ` ${capital.toLowerCase()}`);
  return Object.hasOwn(LABELS, name) ? LABELS[name] : words[0].toUpperCase() + words.slice(1);
}

/**
 * Returns the control for a value of any type, without a label.
 * @param {Field} field
 * @returns {HTMLElement}
 */
export function fieldFor(field) {
  const form = formOf(field);
  if (form === "gore") return goreField(field);
  if (form === "expr") return formulaField(field);
  if (form === "use") return sharedField(field);
  if (isGroup(field.param) && field.value === MIXED) return h("span", { class: "muted" }, "Mixed");
  if (isGroup(field.param) && shownValue(field) === undefined) {
    const onclick = () => field.commit(firstValue(field.param));
    return h("button", { type: "button", "aria-label": `Add ${field.label}`, onclick }, icon("add"), "Add");
  }
  return EDITORS[field.param.type](field);
}

/**
 * Returns a field with its label, its help, and a menu of the other forms that its value can take.
 * @param {Field} field
 * @param {MenuItem[]} [moreActions]
 */
export function fieldRow(field, moreActions = []) {
  const { param, value, label } = field;
  const tip = [param.help, `${param.name ?? "It"} takes ${param.takes}.`].filter(Boolean).join("\n");
  const name = h(
    "span",
    { class: value === undefined ? "field-name muted" : "field-name", "data-tip": tip },
    label,
  );
  const actions = [...actionsFor(field), ...moreActions];
  const props = {
    type: "button",
    class: "field-menu quiet square",
    "aria-label": `Options for ${label}`,
    "data-field": `${field.place}#menu`,
  };
  const menu = h("button", { ...props, onclick: () => showMenu(menu, actions) }, icon("more"));
  const end = actions.length > 0 && menu;
  const form = formOf(field);
  const holdsOthers = isGroup(param) && !form && value !== MIXED && shownValue(field) !== undefined;
  if (holdsOthers) return h("div", { class: "field group" }, foldingGroup(field, name), end);
  if (form) return h("div", { class: "field wide" }, name, end, fieldFor(field));
  return h("div", { class: "field" }, name, fieldFor(field), end);
}

/** @param {Param} param */
export function isGroup({ type }) {
  return ["record", "union", "list", "keyframes"].includes(type);
}

/**
 * Returns the key that gives a value a special form, if it has one.
 * @param {Field} field
 */
function formOf({ value, param }) {
  if (typeof value !== "object" || value === null) return undefined;
  const keys = param.type === "record" || param.type === "union" ? ["gore"] : ["gore", "expr", "use"];
  return keys.find((key) => key in value);
}

/**
 * @param {Field} field
 * @returns {MenuItem[]}
 */
function actionsFor(field) {
  const { param, value, commit } = field;
  const form = formOf(field);
  const plain = () => (value === MIXED ? undefined : shownValue(field)) ?? firstValue(param);
  const shared = sharedNames(param);
  const varies = () => ({ gore: Object.fromEntries(GORE_LEVELS.map((level) => [level, plain()])) });
  const actions = [
    value !== undefined &&
      !isRequired(param) && { label: "Reset to the default", icon: "reset", run: () => commit(undefined) },
    !form &&
      param.expr && {
        label: "Use a formula",
        icon: "formula",
        run: () => commit({ expr: String(plain()), else: plain() }),
      },
    form === "expr" && { label: "Use a fixed value", icon: "close", run: () => commit(value.else) },
    form !== "gore" &&
      field.mayVary && { label: "Vary by gore level", icon: "gore", run: () => commit(varies()) },
    form === "gore" && {
      label: "Use one value for all levels",
      icon: "close",
      run: () => commit(value.gore.medium),
    },
    !form &&
      shared.length > 0 && {
        label: "Use a shared value",
        icon: "library",
        run: () => commit({ use: shared[0] }),
      },
    form === "use" && {
      label: "Use a value of its own",
      icon: "close",
      run: () => commit(firstValue(param)),
    },
  ];
  return actions.filter((action) => typeof action === "object");
}

/** @param {Param} param */
function sharedNames(param) {
  if (param.type === "list" && param.of?.type !== "point") return [];
  return state.doc?.shared[param.type] ?? [];
}

/**
 * Returns a group that folds. Its fields are built only once it is unfolded.
 * @param {Field} field
 * @param {HTMLElement} name
 */
function foldingGroup(field, name) {
  const value = shownValue(field);
  const isList = Array.isArray(value);
  const isShort = isList && value.length <= MAX_UNFOLDED_ITEMS && field.value !== undefined;
  const summary = h(
    "summary",
    { "data-field": `${field.place}#fold` },
    icon("right"),
    name,
    h("span", { class: "muted clipped" }, summarise(value)),
  );
  const details = h("details", { open: unfolded.get(field.place) ?? isShort }, summary);
  const build = () => details.open && details.children.length === 1 && details.append(fieldFor(field));
  summary.addEventListener("click", () => unfolded.set(field.place, !details.open));
  details.addEventListener("toggle", build);
  build();
  return details;
}

/**
 * Returns a value in a few words.
 * @param {any} value
 * @returns {string}
 */
export function summarise(value) {
  if (Array.isArray(value)) return counted(value.length, "item");
  if (typeof value !== "object" || value === null) return String(value ?? "").replace(/^builtin:/, "");
  return Object.values(value)
    .map((inner) =>
      Array.isArray(inner) && inner.length <= 2 ? inner.map(summarise).join(" ") : summarise(inner),
    )
    .filter(Boolean)
    .join(", ");
}

/**
 * Returns a row for each of an object's fields.
 * @param {Field} field
 * @param {Param[]} params
 */
function memberRows(field, params) {
  // Edits may follow each other faster than the rows are built again.
  let members = shownValue(field);
  return params.map((param) =>
    fieldRow({
      param,
      value: members[param.name],
      place: `${field.place}.${param.name}`,
      label: labelOf(param.name),
      mayVary: field.mayVary && param.effect !== "sim" && param.name !== "at",
      commit(value, extra) {
        members = { ...members, [param.name]: value };
        return field.commit(members, extra);
      },
    }),
  );
}

/** @param {Field} field */
function recordField(field) {
  return h("div", { class: "nested" }, memberRows(field, field.param.fields ?? []));
}

/** @param {Field} field */
function unionField(field) {
  const { tag = "kind", variants = {} } = field.param;
  const value = shownValue(field);
  const choice = fieldRow({
    param: {
      ...field.param,
      name: tag,
      type: "enum",
      values: Object.keys(variants),
      optional: false,
      written: {},
    },
    value: value[tag],
    place: `${field.place}.${tag}`,
    label: labelOf(tag),
    commit: (variant) => field.commit(variantValue(field.param, variant, value)),
  });
  const params = (variants[value[tag]] ?? []).filter((param) => param.name !== tag);
  return h("div", { class: "nested" }, choice, memberRows(field, params));
}

/** @param {Field} field */
function listField(field) {
  const { param, place } = field;
  const isTrack = param.type === "keyframes";
  const of = isTrack ? { ...param, type: "record" } : /** @type {Param} */ (param.of);
  /** @type {any[]} */
  let items = shownValue(field);
  /** @type {Field["commit"]} */
  const commit = (next, extra) => field.commit((items = next), extra);

  const rows = items.map((item, index) => {
    /** @param {number} other */
    const swap = (other) => commit(items.with(index, items[other]).with(other, items[index]));
    const actions = [
      !isTrack && index > 0 && { label: "Move up", icon: "up", run: () => swap(index - 1) },
      !isTrack &&
        index < items.length - 1 && { label: "Move down", icon: "down", run: () => swap(index + 1) },
      { label: "Remove", icon: "trash", run: () => commit(items.toSpliced(index, 1)) },
    ];
    /** @type {Field} */
    const itemField = {
      param: { ...of, name: param.name, optional: false, written: { grid: of.written.grid } },
      value: item,
      place: `${place}.${index}`,
      label: `${field.label} ${index}`,
      commit: (value, extra) =>
        commit(value === undefined ? items.toSpliced(index, 1) : items.with(index, value), extra),
    };
    const row = fieldRow(
      itemField,
      actions.filter((action) => action !== false),
    );
    row.classList.add("item");
    // Items count from 0, as they do in findings and in commands.
    row.querySelector(".field-name")?.replaceChildren(String(index));
    return row;
  });

  function add() {
    unfolded.set(place, true).set(`${place}.${items.length}`, true);
    commit([...items, nextItem(param, items)]);
  }
  const props = {
    type: "button",
    class: "add-item quiet",
    "aria-label": `Add to ${field.label}`,
    "data-field": `${place}#add`,
    onclick: add,
  };
  return h(
    "div",
    { class: "nested" },
    rows,
    items.length < (param.max ?? Infinity) && h("button", props, icon("add"), "Add"),
  );
}

/** @param {Field} field */
function goreField(field) {
  const params = GORE_LEVELS.map((name) => ({ ...field.param, name, optional: false, written: {} }));
  /** @type {Field} */
  const levels = {
    ...field,
    value: field.value.gore,
    place: `${field.place}.gore`,
    mayVary: false,
    commit: (gore, extra) => field.commit({ gore }, extra),
  };
  return h("div", { class: "nested" }, memberRows(levels, params));
}

/**
 * Returns the editor of `{"use": NAME}`. A shared list of points can also be moved and scaled.
 * @param {Field} field
 */
function sharedField(field) {
  const { param, value } = field;
  const bare = { ...param, optional: false, written: {} };
  const choice = dropDown(
    { ...field, param: bare, value: value.use, commit: (use) => field.commit({ ...value, use }) },
    sharedNames(param),
  );
  if (param.type !== "list") return choice;
  const placing = [
    {
      name: "at",
      type: "point",
      unit: "length",
      help: "Where its origin goes.",
      takes: "a point",
      sample: ["0m", "0m"],
      written: { default: ["0m", "0m"] },
    },
    {
      name: "scale",
      type: "quantity",
      unit: "plain",
      help: "How much larger it is.",
      takes: "a number",
      sample: 1,
      written: { default: 1 },
    },
  ];
  return h("div", { class: "nested" }, choice, memberRows({ ...field, mayVary: false }, placing));
}
