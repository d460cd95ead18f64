/** The editors of single values: numbers, points, switches, choices, texts and colours. */

import { h } from "../core/dom.js";
import { bounded, splitColour, splitQuantity, suffixesOf, toStored, toWritten } from "../core/units.js";
import { MIXED, controlProps, dropDown, shownValue, textBox } from "./field.js";

/** @import {Param} from "../core/types.js" */
/** @import {Field} from "./field.js" */

/** @type {Record<string, number>} What an arrow key adds, by suffix. Any other suffix steps by 0.1. */
const STEPS = { cm: 10, mm: 100, ms: 50, t: 1, deg: 5, "°": 5, "%": 5, turn: 0.05 };
const SHIFT_STEPS = 10;

/**
 * Returns typed text as a number of this parameter is written. A bare number gets the suffix of the value before it.
 * Anything else is passed on as it is, for the compiler to explain.
 * @param {Param} param
 * @param {string} text
 * @param {any} before
 */
export function parseNumber(param, text, before) {
  const typed = splitQuantity(text);
  if (!typed || typed.suffix) return text.trim();
  const suffix = suffixIn(param, before);
  return suffix ? `${typed.number}${suffix}` : typed.number;
}

/**
 * @param {Param} param
 * @param {any} value
 */
function suffixIn(param, value) {
  if (!param.unit) return "";
  const written = typeof value === "string" ? splitQuantity(value) : null;
  return written?.suffix ?? Object.keys(suffixesOf(param.unit))[0];
}

/**
 * Returns a number moved by some steps, and kept within the parameter's bounds. Returns null if it is no number.
 * @param {Param} param
 * @param {any} value
 * @param {number} steps
 */
function stepped(param, value, steps) {
  const { unit } = param;
  if (!unit) return Number.isInteger(value) ? bounded(value + steps, param) : null;
  const stored = toStored(value, unit);
  if (stored === null) return null;
  const suffix = suffixIn(param, value);
  const step = param.written.grid ?? `${STEPS[suffix.split("/")[0]] ?? 0.1}${suffix}`;
  return toWritten(bounded(stored + steps * (toStored(step, unit) || 1), param), unit, suffix);
}

/** @param {Field} field */
export function numberField(field) {
  const { param } = field;
  const parse = (/** @type {string} */ text) => parseNumber(param, text, shownValue(field));
  const box = textBox(field, parse, { class: "number" });
  /** @type {HTMLElement} */ (box).addEventListener("keydown", (event) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const next = stepped(param, parse(box.value || "0"), direction * (event.shiftKey ? SHIFT_STEPS : 1));
    if (next === null) return;
    box.value = String(next);
    box.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
  });
  return box;
}

/** @param {Field} field */
export function pointField(field) {
  const value = shownValue(field);
  const unit = field.param.unit ?? "length";
  let point = Array.isArray(value) ? value : [toWritten(0, unit), toWritten(0, unit)];
  const boxes = ["x", "y"].map((axis, index) => {
    const box = numberField({
      param: { ...field.param, type: "quantity", unit, written: { grid: field.param.written.grid } },
      value: Array.isArray(value) ? value[index] : value,
      place: `${field.place}.${index}`,
      label: `${field.label} ${axis}`,
      commit(coordinate, extra) {
        if (coordinate === undefined) return field.commit(undefined, extra);
        point = point.with(index, coordinate);
        return field.commit(point, extra);
      },
    });
    return h("span", { class: "axis", "data-axis": axis }, box);
  });
  return h("span", { class: "row" }, boxes);
}

/** @param {Field} field */
export function boolField(field) {
  const value = shownValue(field);
  const box = h("input", {
    ...controlProps(field),
    type: "checkbox",
    checked: value === true,
    indeterminate: value === MIXED,
  });
  box.addEventListener("change", () => field.commit(box.checked));
  return box;
}

/** @param {Field} field */
export function enumField(field) {
  return dropDown(field, field.param.values ?? []);
}

/** @param {Field} field */
export function textField(field) {
  return textBox(field, (text) => text, { dir: "auto" });
}

/** @param {Field} field */
export function colourField(field) {
  const value = shownValue(field);
  const isSet = typeof value === "string";
  const { colour, alpha } = splitColour(isSet ? value : "#808080");
  const picker = h("input", {
    type: "color",
    class: isSet ? null : "unset",
    value: colour,
    "aria-label": `Pick ${field.label}`,
    "data-field": `${field.place}#picker`,
    oninput: () => picker.closest(".editing") && field.commit(picker.value + alpha, { isDraft: true }),
    onchange: () => field.commit(picker.value + alpha),
  });
  const parse = (/** @type {string} */ text) => text.trim().replace(/^(?=[0-9a-f]+$)/i, "#");
  return h("span", { class: "row" }, picker, textBox(field, parse, { class: "number" }));
}
