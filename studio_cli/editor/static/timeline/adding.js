/** Adds a block at the playhead, from a list that can be searched. */

import { addableSpecs, bindingOf } from "../core/blocks.js";
import { showChooser } from "../core/dialogs.js";
import { state } from "../core/store.js";
import { bounded, toWritten } from "../core/units.js";
import { addExample, isRequired } from "../fields/new_values.js";

/** @import {Spec} from "../core/types.js" */

/**
 * Returns the declaration of a type in the mode that its example has.
 * @param {Spec} spec
 */
export function usualMode(spec) {
  const tag = spec.params.find(({ name }) => name === spec.tag);
  return (tag && spec.modes?.[spec.example[tag.name] ?? tag.default]) || spec;
}

export function chooseBlock() {
  const choices = addableSpecs("blocks").map((spec) => ({
    label: spec.type,
    detail: spec.help,
    run: () => addAtPlayhead(spec),
  }));
  showChooser("Add a block at the playhead", choices);
}

export function markSpec() {
  return addableSpecs("blocks").find((spec) => bindingOf(spec, "mark"));
}

/**
 * Adds a type's example, so that it starts at the playhead. A new mark has the default event.
 * @param {Spec} spec
 */
export function addAtPlayhead(spec) {
  const { tick } = state;
  const mode = usualMode(spec);
  const timing = bindingOf(mode, "mark") ?? bindingOf(mode, "window");
  const { at, after } = timing?.params ?? {};
  const needed = spec.exampleWith.blocks?.filter((block) => block.id !== spec.example[after]);
  const start = mode.params.find(({ name }) => name === at);
  const event = mode.params.find(({ name }) => name === bindingOf(mode, "mark")?.params.event);
  return addExample({ ...spec, exampleWith: { ...spec.exampleWith, blocks: needed } }, ({ p }) => {
    delete p[after];
    if (start) p[at] = toWritten(bounded(tick, start), "time");
    if (event && !isRequired(event)) delete p[event.name];
    return [];
  });
}
