/** Shows the `data-tip` of the element that is under the pointer or has the keyboard's focus, with its `data-keys`. */

import { placeUnder } from "../core/dialogs.js";
import { fill, h, withCode } from "../core/dom.js";

const DELAY_MS = 450;
const tooltip = h("div", { id: "tooltip", role: "tooltip", popover: "manual" });
/** @type {Element | null} */
let owner = null;
let timer = 0;

/** @param {EventTarget | null} target */
function pointAt(target) {
  const next = target instanceof Element ? target.closest("[data-tip]") : null;
  if (next === owner) return;
  const wasOpen = tooltip.matches(":popover-open");
  hide();
  owner = next;
  if (next) timer = setTimeout(() => show(next), wasOpen ? 0 : DELAY_MS);
}

/** @param {Element} element */
function show(element) {
  if (!element.isConnected) return;
  const keys = element.getAttribute("data-keys");
  fill(tooltip, withCode(element.getAttribute("data-tip")), keys && h("kbd", {}, keys));
  tooltip.showPopover();
  placeUnder(tooltip, element);
}

function hide() {
  clearTimeout(timer);
  tooltip.hidePopover();
}

document.body.append(tooltip);
addEventListener("pointerover", (event) => pointAt(event.buttons ? null : event.target));
addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && target.matches("button:focus-visible")) pointAt(target);
});
for (const name of ["pointerdown", "keydown", "wheel", "focusout"])
  addEventListener(name, hide, { capture: true });
