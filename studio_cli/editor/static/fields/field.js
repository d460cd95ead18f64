/** What every field editor is given, and the text box that most of them are made of. */

import { h } from "../core/dom.js";
import { state } from "../core/store.js";

/** @import {Props} from "../core/dom.js" */
/** @import {Op, Param} from "../core/types.js" */

/** The value of a field whose selected blocks differ. */
export const MIXED = Symbol("mixed");

/**
 * @typedef {object} Extra What goes with a new value.
 * @property {Op[]} [ops] More commands for the same transaction, such as the one that adds an asset.
 * @property {string} [base] The version of the document at which the user began to type.
 * @property {boolean} [isDraft] Whether the value is only to be shown, and not saved. Only an `editingRow` takes these.
 */

/**
 * @typedef {object} Field One value to edit.
 * @property {Param} param
 * @property {any} value As it is written: undefined if it is left out, or MIXED.
 * @property {(value: any, extra?: Extra) => void} commit Takes the new value, or undefined to leave it out.
 * @property {string} place The steps to it from the block's parameters, such as "keys.2.value".
 * @property {string} label
 * @property {boolean} [mayVary] Whether it may have a value for each gore level.
 */

/** @type {WeakMap<Element, {saved: string, base?: string}>} Each text box's committed text, and when typing began. */
const typing = new WeakMap();
let isRebuilding = false;

/**
 * Returns the value that is in effect: the written one, or else the default.
 * @param {Field} field
 */
export function shownValue({ value, param }) {
  return value ?? param.written.default;
}

/**
 * Returns the attributes that name a field's control.
 * @param {Field} field
 */
export function controlProps({ place, label }) {
  return { "data-field": place, "aria-label": label };
}

/**
 * Returns a text box that commits on Enter and when it is left. Escape puts back what it held.
 * @param {Field} field
 * @param {(text: string) => any} parse Gives the value for a text that is not empty.
 * @param {Props} [props]
 */
export function textBox(field, parse, props = {}) {
  const value = shownValue(field);
  const text = value === MIXED ? "" : String(value ?? "");
  const placeholder = value === MIXED ? "Mixed" : field.param.optional && "None";
  const common = {
    ...controlProps(field),
    value: text,
    placeholder,
    spellcheck: "false",
    autocomplete: "off",
    ...props,
  };
  const box = text.includes("\n") ? h("textarea", common) : h("input", common);
  /** @type {HTMLElement} */
  const element = box;
  typing.set(box, { saved: text });

  function commit() {
    const { saved, base } = typing.get(box) ?? {};
    if (isRebuilding) return;
    box.removeAttribute("data-typed");
    if (box.value === saved) return;
    typing.set(box, { saved: box.value });
    const isEmptyText = field.param.type === "text" && !field.param.optional;
    field.commit(box.value.trim() || isEmptyText ? parse(box.value) : undefined, { base });
  }

  element.addEventListener("input", () => {
    const held = typing.get(box);
    if (held) held.base ??= state.doc?.hash;
    box.toggleAttribute("data-typed", true);
  });
  element.addEventListener("blur", commit);
  element.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || event.isComposing) return;
    if (event.key === "Enter" && !event.shiftKey) {
      event.preventDefault();
      commit();
    } else if (event.key === "Escape") {
      box.value = text;
      typing.set(box, { saved: text });
      box.dispatchEvent(new CustomEvent("revert", { bubbles: true }));
      box.blur();
    }
  });
  return box;
}

/**
 * Runs `rebuild`, which replaces controls inside `container`. The focus, and any half-typed text, move to the new one.
 * @param {HTMLElement} container
 * @param {() => void} rebuild
 */
export function keepingFocus(container, rebuild) {
  const old = document.activeElement;
  const place = container.contains(old) && old?.getAttribute("data-field");
  isRebuilding = true;
  try {
    rebuild();
  } finally {
    isRebuilding = false;
  }
  if (!old || !place || old === document.activeElement) return;
  const successor = container.querySelector(`[data-field="${CSS.escape(place)}"]`);
  if (!(successor instanceof HTMLElement)) return;
  successor.focus({ preventScroll: true });
  const held = typing.get(old);
  if (!held || !isTextBox(old) || !isTextBox(successor) || !typing.has(successor)) return;
  if (old.value !== held.saved) {
    typing.set(successor, { saved: successor.value, base: held.base });
    successor.value = old.value;
    successor.toggleAttribute("data-typed", true);
  }
  if (old.value === successor.value) successor.setSelectionRange(old.selectionStart, old.selectionEnd);
}

/**
 * @param {Element} element
 * @returns {element is HTMLInputElement | HTMLTextAreaElement}
 */
function isTextBox(element) {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

/**
 * Returns a drop-down list of texts.
 * @param {Field} field
 * @param {string[]} choices
 * @param {{actions?: Record<string, () => unknown>, choose?: (choice: string) => unknown}} [more] Actions come last.
 */
export function dropDown(field, choices, { actions = {}, choose = field.commit } = {}) {
  const value = shownValue(field);
  const current = typeof value === "string" ? value : "";
  const blank = value === MIXED ? "Mixed" : "None";
  const hasBlank = !current || (field.param.optional && field.param.written.default === undefined);
  const names = [...new Set([...choices, current])].filter(Boolean);
  const list = h(
    "select",
    { ...controlProps(field), value: current },
    hasBlank && h("option", { value: "" }, blank),
    names.map((name) => h("option", { value: name }, name.replace(/^builtin:/, ""))),
    Object.keys(actions).map((label) => h("option", { "data-action": true }, label)),
  );
  list.addEventListener("change", () => {
    const chosen = list.value;
    if (list.selectedOptions[0].hasAttribute("data-action")) {
      list.value = current;
      actions[chosen]();
    } else if (chosen) {
      choose(chosen);
    } else {
      field.commit(undefined);
    }
  });
  return list;
}
