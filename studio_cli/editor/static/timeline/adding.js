/** Adds a block at the playhead, from a list that can be searched. */

import { blocksById, freeId } from "../core/blocks.js";
import { showChooser } from "../core/dialogs.js";
import { edit } from "../core/edits.js";
import { state } from "../core/store.js";
import { toWritten } from "../core/units.js";
import { exampleOf, isRequired } from "../fields/new_values.js";
import { bounded } from "./values.js";

/** @import {Spec} from "../core/types.js" */

/** Returns the types of block that the open document can have one more of. */
export function addableSpecs() {
  const kind = state.doc?.kind;
  const types = [...blocksById().values()].map((block) => block.type);
  return Object.values(state.profile?.blocks ?? {})
    .filter((spec) => kind && spec.kinds.includes(kind))
    .filter((spec) => types.filter((type) => type === spec.type).length < (spec.maxCount ?? Infinity));
}

/**
 * @param {Spec} spec
 * @param {string} name
 */
export function bindingOf(spec, name) {
  return spec.behaviours.find(({ use }) => use === name);
}

/**
 * Returns the declaration of a type in the mode that its example has.
 * @param {Spec} spec
 */
export function usualMode(spec) {
  const tag = spec.params.find(({ name }) => name === spec.tag);
  return (tag && spec.modes?.[spec.example[tag.name] ?? tag.default]) || spec;
}

export function chooseBlock() {
  const choices = addableSpecs().map((spec) => ({
    label: spec.type,
    detail: spec.help,
    run: () => addAtPlayhead(spec),
  }));
  showChooser("Add a block at the playhead", choices);
}

export function markSpec() {
  return addableSpecs().find((spec) => bindingOf(spec, "mark"));
}

/**
 * Adds a type's example, so that it starts at the playhead. A new mark has the default event.
 * @param {Spec} spec
 */
export async function addAtPlayhead(spec) {
  const { tick } = state;
  const mode = usualMode(spec);
  const timing = bindingOf(mode, "mark") ?? bindingOf(mode, "window");
  const { at, after } = timing?.params ?? {};
  const needed = spec.exampleWith.blocks?.filter((block) => block.id !== spec.example[after]);
  const example = await exampleOf({ ...spec, exampleWith: { ...spec.exampleWith, blocks: needed } });
  if (!example) return;
  const { p, ops } = example;
  delete p[after];
  const start = mode.params.find(({ name }) => name === at);
  if (start) p[at] = toWritten(bounded(tick, start), "time");
  const event = mode.params.find(({ name }) => name === bindingOf(mode, "mark")?.params.event);
  if (event && !isRequired(event)) delete p[event.name];
  const added = ops.flatMap((op) => (op.op === "add" ? [op.block.id] : []));
  const id = freeId(spec.type, added);
  await edit([...ops, { op: "add", block: { id, type: spec.type, p } }], { select: [id] });
}
