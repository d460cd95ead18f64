/** The editor of a formula: its text with completion, its `else`, and its value at the moment that is shown. */

import { blocksById, specOf } from "../core/blocks.js";
import { placeUnder } from "../core/dialogs.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { callUnlessRefused, oneAtATime } from "../core/server.js";
import { state, subscribe } from "../core/store.js";
import { toWritten } from "../core/units.js";
import { textBox } from "./field.js";
import { numberField } from "./scalars.js";

/** @import {Param} from "../core/types.js" */
/** @import {Field} from "./field.js" */
/** @typedef {{text: string, help: string}} Completion */

const FUNCTIONS = {
  "min(": "min(a, b): the smaller.",
  "max(": "max(a, b): the larger.",
  "clamp(": "clamp(x, low, high): x, kept between the two.",
  "abs(": "abs(x): x without its sign.",
  "lerp(": "lerp(a, b, t): from a to b as t goes from 0 to 1.",
  "step(": "step(edge, x): 0 until x reaches the edge, then 1.",
};
/** Live values are asked for at most this often while time runs. */
const REFRESH_MS = 100;

/** @param {Field} field */
export function formulaField(field) {
  let formula = field.value;
  /**
   * @param {"expr" | "else"} key
   * @param {Partial<Param>} changes
   * @returns {Field}
   */
  const part = (key, changes) => ({
    param: { ...field.param, ...changes, optional: false, written: { grid: field.param.written.grid } },
    value: formula[key],
    place: `${field.place}.${key}`,
    label: key === "expr" ? `${field.label} formula` : `${field.label} with formulas off`,
    commit(value, extra) {
      formula = { ...formula, [key]: value };
      return field.commit(formula, extra);
    },
  });
  const box = textBox(part("expr", { type: "text" }), (text) => text.trim(), { class: "formula" });
  const live = h("output", {
    "data-formula": field.place,
    "data-unit": field.param.unit,
    "aria-live": "off",
    "data-tip": "Its value at the moment that is shown",
  });
  queueMicrotask(refreshLiveValues);
  for (const name of ["input", "revert"]) box.addEventListener(name, refreshLiveValues);
  return h(
    "div",
    { class: "formula-field" },
    box,
    addCompletion(box, field.param),
    h("span", { class: "row" }, icon("formula"), live),
    h(
      "label",
      { class: "row muted", "data-tip": "Phones use this when an approver switches formulas off" },
      "else",
      numberField(part("else", {})),
    ),
  );
}

/**
 * Returns what could be typed after this text: ids inside an input's brackets, and otherwise inputs and functions.
 * @param {string} before
 * @param {Param} param
 * @returns {{word: string, completions: Completion[]}}
 */
function complete(before, param) {
  /** @type {Record<string, {help: string, ids?: number, having?: string[]}>} */
  const inputs = state.profile?.inputs[state.doc?.kind ?? ""] ?? {};
  const [, inputName, typedId] = /(\w+)\(\s*(?:[\w-]+\s*,\s*)?([\w-]*)$/.exec(before) ?? [];
  if (inputs[inputName]?.ids) {
    const { having } = inputs[inputName];
    const blocks = [...blocksById().values()].filter(
      (block) => !having || specOf(block)?.behaviours.some(({ use }) => having.includes(use)),
    );
    return { word: typedId, completions: blocks.map(({ id, type }) => ({ text: id, help: type })) };
  }
  const word = /[\w.%/]*$/.exec(before)?.[0].replace(/^[a-z]\w*\//i, "") ?? "";
  const allowed = Object.entries(inputs).filter(([name]) => !param.inputs || param.inputs.includes(name));
  const completions = [
    ...allowed.map(([name, { ids, help }]) => ({ text: ids ? `${name}(` : name, help })),
    ...Object.entries(FUNCTIONS).map(([text, help]) => ({ text, help })),
  ];
  return { word, completions: before.endsWith(")") ? [] : completions };
}

/**
 * Offers completions under a box as it is typed in. Tab or a click takes one, and so does Enter once a word is begun.
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {Param} param
 */
function addCompletion(box, param) {
  const list = h("div", {
    class: "completions",
    role: "listbox",
    popover: "manual",
    "aria-label": "Completions",
  });
  /** @type {Completion[]} */
  let offered = [];
  let typed = "";
  let index = -1;

  function offer() {
    const { word, completions } = complete(box.value.slice(0, box.selectionStart ?? 0), param);
    typed = word;
    offered = completions.filter(({ text }) => text.startsWith(word) && text !== word);
    index = word ? 0 : -1;
    show();
  }

  function show() {
    const rows = offered.map(({ text, help }, at) => {
      /** @param {Event} event */
      function onmousedown(event) {
        event.preventDefault();
        take(text);
      }
      return h(
        "div",
        { role: "option", class: "row", "aria-selected": at === index, onmousedown },
        h("code", {}, text),
        h("span", { class: "muted clipped" }, help),
      );
    });
    fill(list, rows);
    if (!list.isConnected) return;
    list.togglePopover(offered.length > 0);
    // The live value is under the box, and must stay in sight.
    placeUnder(list, box.parentElement ?? box);
    list.children[index]?.scrollIntoView({ block: "nearest" });
  }

  function close() {
    offered = [];
    show();
  }

  /** @param {string} text */
  function take(text) {
    const caret = box.selectionStart ?? 0;
    box.setRangeText(text, caret - typed.length, caret, "end");
    box.dispatchEvent(new Event("input"));
    if (!text.endsWith("(")) close();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (offered.length === 0) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      index = (Math.max(index, -step) + step + offered.length) % offered.length;
      show();
    } else if ((event.key === "Tab" || event.key === "Enter") && index >= 0) {
      take(offered[index].text);
    } else if (event.key === "Escape") {
      close();
    } else {
      if (event.key === "Enter") close();
      return;
    }
    event.preventDefault();
  }

  /** @type {HTMLElement} */
  const element = box;
  element.addEventListener("keydown", onkeydown, { capture: true });
  element.addEventListener("input", offer);
  element.addEventListener("blur", close);
  return list;
}

/** Returns the command that would save the formula that is being typed, if there is one. */
function typedFormulaOps() {
  const box = document.activeElement;
  const isTextBox = box instanceof HTMLInputElement || box instanceof HTMLTextAreaElement;
  if (!isTextBox || !box.matches(".formula[data-typed]")) return [];
  return [{ op: "set", block: state.selection[0], param: box.dataset.field, value: box.value.trim() }];
}

/** Fills in the live value of each formula on the page, which belongs to the selected block. */
const refreshLiveValues = oneAtATime(async () => {
  const outputs = document.querySelectorAll("output[data-formula]");
  if (outputs.length === 0 || state.selection.length === 0) return;
  /** @type {Record<string, number> | null} */
  const values = await callUnlessRefused("formula-values", {
    ...state.view,
    file: state.file,
    block: state.selection[0],
    tick: Math.round(state.tick),
    draft: typedFormulaOps(),
  });
  for (const output of outputs) {
    const stored = values?.[output.getAttribute("data-formula") ?? ""];
    const unit = output.getAttribute("data-unit");
    const written = unit && stored !== undefined ? toWritten(stored, unit) : stored;
    fill(output, written !== undefined && `now ${written}`);
  }
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
});

subscribe(["doc", "tick", "view"], () => state.mode === "edit" && refreshLiveValues());
