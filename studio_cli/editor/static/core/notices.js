/** Short messages that float over the page. */

import { byId, h, withCode } from "./dom.js";
import { icon, iconButton } from "./icons.js";
import { Refusal } from "./server.js";

const SHOWN_MS = { info: 4000, passed: 4000, warning: 10000, error: 10000 };
const toasts = h("div", { id: "toasts", role: "status" });
byId("notices").after(toasts);

/**
 * Shows a message for a few seconds. One with actions stays until one is chosen.
 * @param {string} text
 * @param {{level?: keyof SHOWN_MS, detail?: string, actions?: Record<string, () => unknown>}} [options]
 */
export function toast(text, { level = "info", detail, actions } = {}) {
  const remove = () => message.remove();
  /** @param {() => unknown} action */
  function choose(action) {
    remove();
    action();
  }
  const choices = Object.entries(actions ?? {}).map(([label, action]) =>
    h("button", { type: "button", onclick: () => choose(action) }, label),
  );
  const message = h(
    "div",
    { class: `toast ${level}`, "data-passing": !actions },
    icon(level),
    h(
      "div",
      {},
      h("strong", {}, text),
      detail && h("p", {}, withCode(detail)),
      actions && h("div", { class: "row" }, choices),
    ),
    !actions && iconButton("close", "Dismiss", remove),
  );
  dismissToast();
  toasts.append(message);
  if (!actions) setTimeout(remove, SHOWN_MS[level]);
}

/** Removes the message that is shown. One that waits for a choice stays. */
export function dismissToast() {
  toasts.querySelector("[data-passing]")?.remove();
}

/**
 * Shows why the server refused. Any other error is thrown again, so this can be given to `catch`.
 * @param {unknown} error
 */
export function showRefusal(error) {
  if (!(error instanceof Refusal)) throw error;
  const [first] = error.findings;
  toast(first.found ?? "That cannot be done", { level: "error", detail: first.hint });
}
