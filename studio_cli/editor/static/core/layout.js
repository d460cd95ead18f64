/** The page's slots, and the panels that fill them. */

import { byId, h } from "./dom.js";
import { icon } from "./icons.js";
import { state, subscribe } from "./store.js";

/** @typedef {"header" | "library" | "toolbar" | "canvas" | "transport" | "bottom" | "inspector" | "findings"} Slot */

/**
 * @typedef {object} Panel
 * @property {Slot} slot
 * @property {string} id Its element gets the id `panel-ID`.
 * @property {(element: HTMLElement) => void} mount Fills the element. It is called once, when it first applies.
 * @property {() => unknown} [when] Whether it applies now. It is hidden when it does not.
 * @property {string} [title] Its tab's name, in a slot with tabs.
 * @property {string} [icon]
 * @property {number} [order] Lower comes first. The default is 0.
 */

/** @typedef {Panel & {element: HTMLElement, tab: HTMLElement, isMounted: boolean}} Placed */

/** These show one panel at a time. The others show all that apply: side by side, or on the canvas in layers. */
const SLOTS_WITH_TABS = ["library", "bottom"];

/** @type {Placed[]} */
const panels = [];
/** @type {Map<Slot, Placed>} */
const chosen = new Map();

/** @param {Panel} panel */
export function addPanel(panel) {
  const element = h("div", { id: `panel-${panel.id}`, class: "panel", hidden: true });
  const props = {
    type: "button",
    role: "tab",
    "aria-controls": element.id,
    onclick: () => showPanel(panel.id),
  };
  const tab = h("button", props, panel.icon && icon(panel.icon), panel.title);
  panels.push({ ...panel, element, tab, isMounted: false });
  panels.sort((a, b) => (a.order ?? 0) - (b.order ?? 0));

  const slot = byId(`slot-${panel.slot}`);
  const siblings = panels.filter((each) => each.slot === panel.slot);
  slot.replaceChildren(...siblings.map((each) => each.element));
  if (SLOTS_WITH_TABS.includes(panel.slot)) {
    element.role = "tabpanel";
    element.ariaLabel = panel.title ?? null;
    slot.prepend(
      h(
        "div",
        { role: "tablist" },
        siblings.map((each) => each.tab),
      ),
    );
  }
  queueMicrotask(arrange);
}

/**
 * Brings a panel's tab to the front.
 * @param {string} id
 */
export function showPanel(id) {
  const panel = panels.find((each) => each.id === id);
  if (panel) chosen.set(panel.slot, panel);
  arrange();
}

/** Shows the panels that apply, and hides the slots that have none. */
function arrange() {
  for (const slot of new Set(panels.map((panel) => panel.slot))) {
    const inSlot = panels.filter((panel) => panel.slot === slot);
    const applying = inSlot.filter((panel) => !panel.when || panel.when());
    const front = applying.find((panel) => panel === chosen.get(slot)) ?? applying[0];
    byId(`slot-${slot}`).hidden = applying.length === 0 && slot !== "canvas";
    for (const panel of inSlot) {
      const applies = applying.includes(panel);
      panel.tab.hidden = !applies;
      panel.tab.ariaSelected = String(panel === front);
      panel.element.hidden = SLOTS_WITH_TABS.includes(slot) ? panel !== front : !applies;
      if (applies && !panel.isMounted) {
        panel.isMounted = true;
        panel.mount(panel.element);
      }
    }
  }
}

/**
 * Returns a `when` for a panel or a command that is for documents of these kinds.
 * @param {...import("./types.js").Kind} kinds
 */
export function forKinds(...kinds) {
  return () => kinds.some((kind) => kind === state.doc?.source?.kind);
}

subscribe(["library", "doc", "profile", "mode", "readOnly"], arrange);
