/** A swatch for each colour of a skin. Changing one changes every use of it, and shows while the picker is open. */

import { blocksById, specOf } from "../core/blocks.js";
import { fill, h } from "../core/dom.js";
import { edit } from "../core/edits.js";
import { canEdit, subscribe, update } from "../core/store.js";
import { splitColour } from "../core/units.js";

/** @import {Op, Param} from "../core/types.js" */
/** @typedef {{block: string, place: string, colour: string, alpha: string}} Use */

/** @param {HTMLElement} element */
export function mountColours(element) {
  const swatches = h("span", { class: "stage-swatches", role: "group", "aria-label": "Colours" });
  fill(element, h("span", { class: "muted" }, "Colours"), swatches);
  subscribe(["doc", "connection", "gone"], () => {
    const focused = [...swatches.children].findIndex((child) => child === document.activeElement);
    const uses = allUses();
    const colours = [...new Set(uses.map((use) => use.colour))];
    const inputs = colours.map((colour) =>
      swatch(
        colour,
        uses.filter((use) => use.colour === colour),
      ),
    );
    fill(swatches, inputs);
    inputs[focused]?.focus();
  });
}

/**
 * @param {string} colour
 * @param {Use[]} uses
 */
function swatch(colour, uses) {
  /** @returns {Op[]} */
  const ops = () =>
    uses.map(({ block, place, alpha }) => ({ op: "set", block, param: place, value: picker.value + alpha }));
  const picker = h("input", {
    type: "color",
    value: colour,
    disabled: !canEdit(),
    "aria-label": `Colour ${colour}`,
    "data-tip": `${colour} in ${[...new Set(uses.map(({ block }) => block))].join(", ")}`,
    oninput: () => update({ draft: ops() }),
    onchange: () => edit(ops()).then(() => update({ draft: null })),
  });
  return picker;
}

function allUses() {
  return [...blocksById().values()].flatMap((block) =>
    (specOf(block)?.params ?? []).flatMap((param) =>
      usesIn(block.id, param.name, block.p?.[param.name], param),
    ),
  );
}

/**
 * Returns the colours that are written in a value, at any depth.
 * @param {string} block
 * @param {string} place
 * @param {any} value
 * @param {Param | undefined} param
 * @returns {Use[]}
 */
function usesIn(block, place, value, param) {
  if (!param || !value || value.use) return [];
  if (param.type === "colour" && typeof value === "string") return [{ block, place, ...splitColour(value) }];
  if (typeof value !== "object") return [];
  if (value.gore) {
    const levels = Object.entries(value.gore);
    return levels.flatMap(([level, inner]) => usesIn(block, `${place}.gore.${level}`, inner, param));
  }
  const fields = param.variants?.[value[param.tag ?? ""]] ?? param.fields;
  const item = param.fields ? param : param.of;
  return Object.entries(value).flatMap(([step, inner]) => {
    const declared = Array.isArray(value) ? item : fields?.find(({ name }) => name === step);
    return usesIn(block, `${place}.${step}`, inner, declared);
  });
}
