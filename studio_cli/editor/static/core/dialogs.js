/** Dialogs and menus. */

import { fill, h, withCode } from "./dom.js";
import { icon } from "./icons.js";
import { showRefusal } from "./notices.js";
import { clamp } from "./numbers.js";
import { Refusal } from "./server.js";

/** @import {Child} from "./dom.js" */
/** @import {Finding} from "./types.js" */

/**
 * @typedef {object} DialogOptions
 * @property {string} title
 * @property {Child} body
 * @property {string} [class]
 * @property {string} [action] The label of its main button.
 * @property {() => Promise<unknown>} [submit] If it throws a Refusal, the dialog shows that and stays open.
 */

/**
 * Opens a modal dialog, which is removed when it closes. It replaces one with the same title.
 * @param {DialogOptions} options
 */
export function showDialog({ title, body, action, submit, ...props }) {
  const problems = h("div", { class: "problems", role: "alert" });
  const button = h("button", { type: "submit", class: "primary" }, action);
  const close = () => dialog.close();
  const cancel = h("button", { type: "button", onclick: close }, "Cancel");
  const progress = h("span", { class: "grow muted", "aria-live": "polite" });

  /** @param {boolean} isBusy What has been sent cannot be cancelled. */
  function showBusy(isBusy) {
    button.disabled = isBusy;
    cancel.disabled = isBusy;
    fill(progress, isBusy && "Working…");
  }

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (button.disabled) return;
    showBusy(true);
    fill(problems);
    try {
      await submit?.();
      close();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (dialog.open) fill(problems, error.findings.map(problemLine));
      else showRefusal(error);
    } finally {
      showBusy(false);
    }
  }

  const closer = h(
    "button",
    { type: "button", class: "quiet square", "aria-label": "Close", onclick: close },
    icon("close"),
  );
  const form = h(
    "form",
    { onsubmit },
    h("div", { class: "dialog-head" }, h("h2", { class: "grow" }, title), closer),
    h("div", { class: "dialog-body" }, body),
    problems,
    action && h("div", { class: "dialog-foot" }, progress, cancel, button),
  );
  const dialog = h("dialog", { ...props, "aria-label": title, onclose: () => dialog.remove() }, form);
  // A double click asks twice for a dialog that waits for something before it opens.
  for (const earlier of document.querySelectorAll("dialog")) {
    if (earlier.ariaLabel === title) earlier.close();
  }
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Returns a finding as a line with an icon: what was found, and then what to do.
 * @param {Finding} finding
 */
export function problemLine(finding) {
  return iconLine("error", withCode(describeFinding(finding)));
}

/**
 * @param {"error" | "warning" | "passed"} level
 * @param {Child} words
 */
export function iconLine(level, words) {
  return h("p", { class: "problem" }, icon(level), h("span", {}, words));
}

/** @param {Finding} finding */
export function describeFinding({ found, hint }) {
  return found ? `${found}. ${hint}` : hint;
}

/**
 * Returns a control with its label above it, for a dialog.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [note]
 */
export function labelled(label, control, note) {
  return h(
    "div",
    { class: "labelled" },
    h("label", {}, h("span", {}, label), control),
    note && h("small", { class: "muted" }, note),
  );
}

/** @typedef {{label: string, icon?: string, run: () => unknown}} MenuItem */

/**
 * Opens a menu under an element.
 * @param {HTMLElement} anchor
 * @param {MenuItem[]} items
 */
export function showMenu(anchor, items) {
  const buttons = items.map((item) => {
    const onclick = () => {
      menu.hidePopover();
      item.run();
    };
    return h(
      "button",
      { type: "button", role: "menuitem", class: "quiet", onclick },
      item.icon && icon(item.icon),
      item.label,
    );
  });
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    event.stopPropagation();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const index = buttons.findIndex((button) => button === document.activeElement);
    buttons.at((index + step) % buttons.length)?.focus();
  };
  /** @param {ToggleEvent} event */
  const ontoggle = (event) => event.newState === "closed" && menu.remove();
  const menu = h("div", { class: "menu", role: "menu", popover: "auto", onkeydown, ontoggle }, buttons);
  anchor.after(menu);
  menu.showPopover();
  placeUnder(menu, anchor);
  buttons[0]?.focus();
}

/**
 * Puts a floating element under another, or above it if there is no room, and keeps it in the window.
 * @param {HTMLElement} floating
 * @param {Element} anchor
 */
export function placeUnder(floating, anchor) {
  const gap = 4;
  floating.style.left = "0";
  const box = anchor.getBoundingClientRect();
  const fitsBelow = box.bottom + gap + floating.offsetHeight <= innerHeight;
  floating.style.top = `${fitsBelow ? box.bottom + gap : Math.max(gap, box.top - gap - floating.offsetHeight)}px`;
  floating.style.left = `${clamp(box.left, gap, innerWidth - floating.offsetWidth - gap)}px`;
}

/**
 * @typedef {object} Choice
 * @property {string} label
 * @property {() => unknown} run
 * @property {string} [icon]
 * @property {string} [detail] It is searched too.
 * @property {string} [keys]
 */

/**
 * Opens a list to choose from, by typing and with the arrow keys.
 * @param {string} title
 * @param {Choice[]} choices
 */
export function showChooser(title, choices) {
  const maxShown = 200;
  const list = h("div", { id: "choices", role: "listbox", "aria-label": title, tabindex: 0 });
  let shown = choices;
  let index = 0;

  /** @param {Choice | undefined} choice */
  function choose(choice) {
    if (!choice) return;
    dialog.close();
    choice.run();
  }

  /** @param {number} next */
  function highlight(next) {
    index = clamp(next, 0, shown.length - 1);
    [...list.children].forEach((row, at) => row.setAttribute("aria-selected", String(at === index)));
    list.children[index]?.scrollIntoView({ block: "nearest" });
    search.setAttribute("aria-activedescendant", `choice-${index}`);
  }

  function filter() {
    const byLabel = choices.filter((choice) => matches(search.value, choice.label));
    const byDetail = choices.filter((choice) => matches(search.value, choice.label, choice.detail));
    shown = [...new Set([...byLabel, ...byDetail])].slice(0, maxShown);
    fill(
      list,
      shown.map((choice, at) => choiceRow(choice, at, () => choose(choice))),
    );
    highlight(0);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key === "ArrowDown") highlight(index + 1);
    else if (event.key === "ArrowUp") highlight(index - 1);
    else if (event.key === "Enter") choose(shown[index]);
    else return;
    event.preventDefault();
  }

  const roles = { role: "combobox", "aria-controls": list.id, "aria-expanded": true, "aria-label": "Search" };
  const search = h("input", {
    ...roles,
    placeholder: "Type to search",
    autofocus: true,
    oninput: filter,
    onkeydown,
  });
  const dialog = showDialog({ title, class: "chooser", body: [search, list] });
  filter();
}

/**
 * Returns whether each word of a search is in one of the texts.
 * @param {string} search
 * @param {...(string | null | undefined)} texts
 */
export function matches(search, ...texts) {
  const whole = texts.join(" ").normalize().toLowerCase();
  return search
    .normalize()
    .toLowerCase()
    .split(/\s+/)
    .every((word) => whole.includes(word));
}

/**
 * @param {Choice} choice
 * @param {number} index
 * @param {() => void} onclick
 */
function choiceRow(choice, index, onclick) {
  return h(
    "div",
    { id: `choice-${index}`, role: "option", class: "row", onclick },
    choice.icon ? icon(choice.icon) : h("span", { class: "icon" }),
    h("span", {}, choice.label),
    h("span", { class: "grow muted clipped" }, withCode(choice.detail)),
    choice.keys && h("kbd", {}, choice.keys),
  );
}
