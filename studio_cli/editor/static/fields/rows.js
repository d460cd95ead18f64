/** Ties fields to the open document: commits become edits, and refusals appear under the field. */

import { blocksNamed, specOf, typeOf } from "../core/blocks.js";
import { describeFinding } from "../core/dialogs.js";
import { setOps } from "../core/differences.js";
import { fill, h } from "../core/dom.js";
import { edit } from "../core/edits.js";
import { state, update } from "../core/store.js";
import { MIXED, keepingFocus } from "./field.js";
import { fieldRow, labelOf } from "./index.js";
import { exampleOf, isRequired, valuesFor } from "./new_values.js";
import { referenceChoices } from "./references.js";

/** @import {Block, Op, Param, Spec} from "../core/types.js" */
/** @import {Ops} from "../core/edits.js" */
/** @import {Field} from "./field.js" */

/**
 * @typedef {object} Row A part of a form, which is built again only when its signature changes.
 * @property {string} key
 * @property {unknown} signature A JSON value that holds all that it shows.
 * @property {() => HTMLElement} build
 */

/**
 * Returns a function that shows rows in a container. It leaves unchanged rows alone, so typing in one is not disturbed.
 * @param {HTMLElement} container
 */
export function rowShower(container) {
  /** @type {Map<string, {signature: string, element: HTMLElement}>} */
  let shown = new Map();
  return (/** @type {Row[]} */ rows) => {
    const earlier = shown;
    shown = new Map();
    for (const row of rows) {
      const signature = JSON.stringify(row.signature);
      const kept = earlier.get(row.key);
      shown.set(row.key, kept?.signature === signature ? kept : { signature, element: row.build() });
    }
    const elements = [...shown.values()].map(({ element }) => element);
    keepingFocus(container, () => {
      for (const child of [...container.children]) {
        if (!elements.some((element) => element === child)) child.remove();
      }
      elements.forEach((element, index) => {
        if (container.children[index] !== element) container.insertBefore(element, container.children[index]);
      });
    });
  };
}

/**
 * Returns a labelled field whose new values are edits.
 * @param {Omit<Field, "commit">} field
 * @param {(value: any) => Ops | Promise<Ops | null>} opsFor Gives null if the user has changed their mind.
 * @param {(value: any) => string[] | undefined} [selectionAfter]
 */
export function editingRow(field, opsFor, selectionAfter) {
  const problem = h("p", { class: "field-problem", role: "alert" });
  const element = h("div", { class: "editing" });
  const { file } = state;

  /** @type {Field["commit"]} */
  async function commit(value, { ops = [], base, isDraft } = {}) {
    const planned = opsFor(value);
    // Waiting only when there is a need keeps this edit ahead of the click that ended the typing.
    const own = planned instanceof Promise ? await planned : planned;
    if (!own || state.file !== file) return reset();
    if (isDraft) return update({ draft: typeof own === "function" ? own() : own });
    fill(problem);
    const isMade = await edit(typeof own === "function" ? () => [...ops, ...own()] : [...ops, ...own], {
      base,
      select: selectionAfter?.(value),
      onRefusal: ({ findings }) => fill(problem, describeFinding(findings[0])),
    });
    // After a conflict, the field shows what is in the file.
    if (!isMade && !problem.hasChildNodes()) reset();
  }

  function reset() {
    keepingFocus(element, () => fill(element, fieldRow({ ...field, commit }), problem));
    fill(problem);
  }

  element.addEventListener("revert", () => problem.hasChildNodes() && reset());
  reset();
  return element;
}

/**
 * Returns a row for each parameter that all of these blocks have.
 * @param {Block[]} blocks
 * @returns {Row[]}
 */
export function paramRows(blocks) {
  const specs = [...new Set(blocks.map(specOf))].filter((spec) => spec !== undefined);
  const [spec] = specs;
  const shared = (spec?.params ?? []).filter((param) =>
    specs.every((other) => other.params.some((each) => isAlike(each, param))),
  );
  const ids = blocks.map(({ id }) => id);
  return shared.map((param) => {
    const values = blocks.map((block) => block.p?.[param.name]);
    const texts = new Set(values.map((value) => JSON.stringify(value)));
    const field = {
      param,
      value: texts.size > 1 ? MIXED : values[0],
      place: param.name,
      label: labelOf(param.name),
      mayVary:
        specs.every((each) => (param.effect ?? each.effect) === "look" && each.tag !== param.name) &&
        state.doc?.kind !== "data",
    };
    /** @param {any} value */
    const opsFor = (value) =>
      param.name === spec.tag
        ? modeOps(ids, value ?? param.default)
        : () => blocksNamed(ids).flatMap((block) => setOps(block, { [param.name]: value }));
    const choices = JSON.stringify(param).includes('"to":') && [choicesIn(param), state.doc?.assetTypes];
    return {
      key: param.name,
      signature: [
        state.file,
        state.profile?.hash,
        ids,
        spec.type,
        spec.help,
        [...texts],
        choices,
        state.doc?.shared,
      ],
      build: () => editingRow(field, opsFor),
    };
  });
}

/**
 * @param {Param} one
 * @param {Param} other
 */
function isAlike(one, other) {
  return (
    one.name === other.name &&
    one.type === other.type &&
    one.unit === other.unit &&
    String(one.values) === String(other.values)
  );
}

/**
 * Returns what the references in a parameter may name, at any depth.
 * @param {Param} param
 * @returns {string[]}
 */
function choicesIn(param) {
  if (param.type === "reference") return referenceChoices(param);
  const inner = [param.of ?? [], param.fields ?? [], ...Object.values(param.variants ?? {})].flat();
  return inner.flatMap(choicesIn);
}

/**
 * Returns the commands that put blocks in another mode. Each keeps the parameters that the mode has too.
 * @param {string[]} ids
 * @param {string} mode
 * @returns {Promise<Op[] | null>}
 */
async function modeOps(ids, mode) {
  const blocks = blocksNamed(ids);
  const { tag = "", modes = {} } = typeOf(blocks[0]) ?? {};
  /** @type {Spec} */
  const spec = modes[mode];
  const required = spec.params.filter(isRequired).filter((param) => param.name !== tag);
  const isComplete = blocks.every((block) => required.every((param) => block.p?.[param.name] !== undefined));
  const example = isComplete ? { p: {}, ops: [] } : await exampleOf(spec);
  if (!example) return null;
  const own = blocks.flatMap((block) => {
    const oldParams = specOf(block)?.params ?? [];
    const carried = spec.params.filter((param) => oldParams.some((old) => isAlike(old, param)));
    const p = { ...valuesFor(required, example.p), ...valuesFor(carried, block.p ?? {}), [tag]: mode };
    const defaults = Object.fromEntries(Object.keys(block.p ?? {}).map((name) => [name, undefined]));
    return setOps(block, { ...defaults, ...p });
  });
  return [...example.ops, ...own];
}
