/** Everything that a user can do by name: from a button, by a shortcut, or from the list of commands. */

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { state, subscribe } from "./store.js";

/**
 * @typedef {object} Command
 * @property {string} id
 * @property {string} title
 * @property {() => unknown} run
 * @property {string} [icon]
 * @property {string[]} [keys] Such as "V", "Delete" or "Mod+Shift+Z". Mod is Ctrl, or Command on a Mac.
 * @property {() => unknown} [when] Whether it can run now.
 * @property {() => unknown} [keysWhen] Whether its keys work now, if that is not just when it can run.
 * @property {() => boolean} [isOn] For a tool or a switch: whether it is the chosen one, or on.
 * @property {string} [within] A selector. Its keys work only while the focus is in there, and then come first.
 * @property {boolean} [inPlay] Whether its keys also work during play.
 */

const IS_MAC = navigator.platform.startsWith("Mac");
const TAKES_TYPING = "input:not([type=checkbox], [type=radio], [type=range], [type=color]), textarea, select";
// A control that has the focus keeps the keys that work it.
const KEYS_OF_CONTROLS = {
  "button, summary, a, input": /^(Enter|Space)$/,
  "input, [role=tab]": /^(Arrow|Home|End)/,
};

/** @type {Map<string, Command>} */
const commands = new Map();
/** @type {Map<HTMLButtonElement, Command>} */
const buttons = new Map();

/** @param {Command} command */
export function addCommand(command) {
  commands.set(command.id, command);
}

export function availableCommands() {
  return [...commands.values()].filter(canRun);
}

/** @param {string} id */
export function runCommand(id) {
  const command = commands.get(id);
  if (!command || !canRun(command)) return;
  command.run();
  refreshButtons();
}

/**
 * Returns a button for a command, with a tooltip that gives its shortcut. Make it once, when a panel is mounted.
 * @param {string} id
 * @param {{label?: string, class?: string}} [options] With no label, it shows only the icon.
 */
export function commandButton(id, options = {}) {
  const command = /** @type {Command} */ (commands.get(id));
  const label = options.label ?? (command.icon ? null : command.title);
  const props = {
    type: "button",
    class: options.class ?? (label ? null : "quiet square"),
    "aria-label": label ? null : command.title,
    "data-tip": command.title,
    "data-keys": command.keys && describeKeys(command.keys[0]),
    onclick: () => runCommand(id),
  };
  const button = h("button", props, command.icon && icon(command.icon), label);
  buttons.set(button, command);
  refreshButton(button, command);
  return button;
}

/** Brings the buttons up to date. Call it when a `when` or an `isOn` changes for a reason outside the store. */
export function refreshButtons() {
  for (const [button, command] of buttons) refreshButton(button, command);
}

/** @param {string} keys */
export function describeKeys(keys) {
  return keys.replace("Mod", IS_MAC ? "⌘" : "Ctrl").replace("Arrow", "");
}

/**
 * @param {HTMLButtonElement} button
 * @param {Command} command
 */
function refreshButton(button, command) {
  button.disabled = !canRun(command);
  if (command.isOn) button.setAttribute("aria-pressed", String(command.isOn()));
}

/** @param {Command} command */
function canRun(command) {
  return !command.when || Boolean(command.when());
}

/** @param {Command} command */
function takesKeys(command) {
  return command.keysWhen ? Boolean(command.keysWhen()) : canRun(command);
}

/**
 * Returns a key press as a command's `keys` write it.
 * @param {KeyboardEvent} event
 */
function nameOfKeys(event) {
  const key = event.key === " " ? "Space" : event.key.replace(/^.$/u, (letter) => letter.toUpperCase());
  // Shift is part of how a sign such as "?" is typed.
  const isSign = /^[^\p{L}]$/u.test(key);
  const held = [
    (event.ctrlKey || event.metaKey) && "Mod",
    event.altKey && "Alt",
    event.shiftKey && !isSign && "Shift",
  ];
  return [...held.filter(Boolean), key].join("+");
}

/**
 * Returns whether a shortcut is the page's even though a text box has the focus.
 * @param {Element} box
 * @param {string} keys
 */
function worksInTextBox(box, keys) {
  const isUndo = /^Mod\+(Shift\+)?[ZY]$/.test(keys);
  // A field undoes its own typing until that is committed.
  if (isUndo) return box.matches("select, [data-field]:not([data-typed])");
  return /^(Mod\+(K|S|Enter)|F\d+)$/.test(keys);
}

addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.defaultPrevented || !event.key || !(target instanceof Element) || target.closest("dialog"))
    return;
  const keys = nameOfKeys(event);
  const isTyping = target.matches(TAKES_TYPING) && !worksInTextBox(target, keys);
  const worksControl = Object.entries(KEYS_OF_CONTROLS).some(
    ([control, own]) => target.matches(control) && own.test(keys),
  );
  if (isTyping || worksControl) return;
  const matching = [...commands.values()].filter(
    (command) =>
      command.keys?.includes(keys) && (state.mode !== "play" || command.inPlay) && takesKeys(command),
  );
  const command =
    matching.find(({ within }) => within && target.closest(within)) ?? matching.find(({ within }) => !within);
  if (!command) return;
  event.preventDefault();
  command.run();
  refreshButtons();
});

subscribe(["connection", "doc", "gone", "selection", "mode", "view", "gate", "profile"], refreshButtons);
