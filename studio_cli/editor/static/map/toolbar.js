/** The map's tool bar. */

import { commandButton } from "../core/commands.js";
import { fill, h } from "../core/dom.js";
import { addIcons } from "../core/icons.js";
import { GORE_LEVELS, TIERS, setView, state, subscribe } from "../core/store.js";
import { describeLength } from "../paint/measures.js";
import { view } from "./picture.js";
import { grid } from "./snapping.js";

const GRID_STEPS = [100, 250, 500, 1000, 2000];

addIcons({
  pointer: "M3.5 2.5l9 5-4 1.2-1.8 4.3z",
  pan: "M8 1.5v13M1.5 8h13M6.2 3.3L8 1.5l1.8 1.8M6.2 12.7L8 14.5l1.8-1.8M3.3 6.2L1.5 8l1.8 1.8M12.7 6.2L14.5 8l-1.8 1.8",
  brush: "M13.5 2.5L7 8l1.5 1.5zM6.5 9C4 9 5 12 2.5 13c3 1 5.5-.5 5-3",
  rectangle: "M2.5 3.5h11v9h-11zM2.5 8h11M8 3.5v9",
  fill: "M7 2l5.5 5.5-5 5-5-5 4-4M2.7 7.5h9.6M13.5 10.5c-1.7 2.5-.7 3 0 3s1.7-.5 0-3",
  eraser: "M6 13.5L2 9.5l7-7 5 5-6 6zM5.5 6l5 5M6 13.5h7.5",
  turn: "M13 3v3.2H9.8M12.8 6A5 5 0 1013 9",
  front: "M5.5 5.5h8v8h-8zM8 9.5h3M9.5 8v3M2.5 10.5v-8h8",
  back: "M2.5 2.5h8v8h-8zM5 6.5h3M13.5 5.5v8h-8",
  grid: "M2 5.5h12M2 10.5h12M5.5 2v12M10.5 2v12",
  route: "M2 13.5h4M10 8.5h4M4 11.5c0-9 7-9 8-5M10.3 5.5L12 6.7l1-1.9",
  block: "M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5L8 8l5.5-3M8 8v6",
});

/** @param {HTMLElement} element */
export function mountToolbar(element) {
  /** @param {...string} ids */
  const buttons = (...ids) => ids.map((id) => commandButton(`map-${id}`));
  const divider = () => h("span", { class: "divider" });
  const steps = h(
    "select",
    { "aria-label": "Grid size", "data-tip": "Grid size" },
    GRID_STEPS.map((step) =>
      h("option", { value: step, selected: step === grid.step }, describeLength(step)),
    ),
  );
  steps.addEventListener("change", () => {
    grid.step = Number(steps.value);
    view.redraw();
    view.element.focus();
  });
  const editing = state.readOnly
    ? []
    : [
        divider(),
        ...buttons("brush", "rectangle", "fill", "eraser"),
        divider(),
        ...buttons("turn", "duplicate", "front", "back"),
      ];
  fill(
    element,
    buttons("pointer", "pan"),
    editing,
    [divider(), ...buttons("grid", "magnet"), steps],
    [divider(), ...buttons("route"), viewSwitch("gore", GORE_LEVELS)],
    viewSwitch("tier", TIERS),
  );
}

/**
 * @param {"gore" | "tier"} name
 * @param {string[]} values
 */
function viewSwitch(name, values) {
  const options = values.map((value) => h("option", { value }, `${value} ${name}`));
  const menu = h("select", { "aria-label": name, onchange: () => setView({ [name]: menu.value }) }, options);
  subscribe(["view"], () => (menu.value = state.view[name]));
  return menu;
}
