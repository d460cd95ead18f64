/** Puts into words which value an edit was refused for, and what it is in conflict with. */

import { blocksOf, specOf } from "./blocks.js";

/** @import {Finding, Op, Source} from "./types.js" */

const MAX_LISTED_VALUES = 3;
const MAX_VALUE_LENGTH = 60;

/**
 * Returns the field or the cell that a finding is about, such as "door.y1", or null if that is not known.
 * @param {Finding} finding
 * @param {Op[]} commands The edit that was refused.
 * @param {Source} source The document without that edit.
 */
export function placeOf({ path }, commands, source) {
  // The path counts the blocks as they would be after the edit.
  if (commands.some(({ op }) => op !== "set")) return null;
  const [, list, index, inner] = /^\/(blocks|logic\/nodes)\/(\d+)\/p\/(.+)$/.exec(path ?? "") ?? [];
  const block = (list === "blocks" ? source.blocks : source.logic?.nodes)?.[Number(index)];
  if (!block) return null;
  const steps = inner.split("/");
  const spec = specOf(block);
  if (!spec?.isTable || steps.length < 3) return withSteps(block.id, steps);
  const [rows, row, column, ...rest] = steps;
  const key = block.p?.[rows]?.[row]?.[spec.params[0].of?.fields?.[0].name ?? ""];
  return `${withSteps(column, rest)} of ${key ?? "a new row"} in ${block.id}`;
}

/**
 * Returns sentences that give the other writer's value and the user's, for what both have changed.
 * @param {Finding} conflict
 * @param {Op[]} commands
 * @param {Source | null} theirs The document as it is in the file.
 */
export function describeConflict({ found }, commands, theirs) {
  const [, listed] = /touched: (.*)$/.exec(found ?? "") ?? [];
  if (!listed) return `${found}.`;
  const names = listed.split(/[\s,]+/);
  const blocks = blocksOf(theirs);
  const sentences = [];
  for (const command of commands) {
    if (command.op !== "set" || !theirs) continue;
    const steps = (command.param ?? command.key ?? "").split(/[.[\]]+/).filter(Boolean);
    const [owner, ...inner] = command.block ? [command.block, ...steps] : steps;
    if (!names.includes(owner) && !names.includes(`${owner}.${inner[0]}`)) continue;
    const block = blocks.find(({ id }) => id === command.block);
    if (command.block && !block) return `They removed or renamed ${command.block}, which you changed.`;
    const value = valueAt(command.param ? block?.p : (block ?? theirs), steps);
    sentences.push(
      `${withSteps(owner, inner)}: theirs is ${inBrief(value)}, and yours is ${inBrief(command.value)}.`,
    );
  }
  return sentences.slice(0, MAX_LISTED_VALUES).join(" ") || `You both changed ${listed}.`;
}

/**
 * Returns a name with the steps into its value, as findings write them: "spawns.points[0]".
 * @param {string} name
 * @param {string[]} steps
 */
function withSteps(name, steps) {
  return name + steps.map((step) => (/^\d+$/.test(step) ? `[${step}]` : `.${step}`)).join("");
}

/**
 * @param {any} root
 * @param {string[]} steps
 */
function valueAt(root, steps) {
  return steps.reduce((value, step) => value?.[step], root);
}

/** @param {unknown} value */
function inBrief(value) {
  if (value === undefined || value === null) return "not set";
  const text = JSON.stringify(value);
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}…` : text;
}
