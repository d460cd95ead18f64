/** Makes valid values where there were none: for a new block, a new item of a list, or another mode. */

import { blocksById, freeId, freeName, selectedBlocks, specOf } from "../core/blocks.js";
import { edit } from "../core/edits.js";
import { state } from "../core/store.js";
import { toStored, toWritten } from "../core/units.js";
import { assetsOfType, chooseAssetFile, pinOps, referenceChoices } from "./references.js";

/** @import {Block, Op, Param, Spec} from "../core/types.js" */

const TICKS_BETWEEN_NEW_KEYS = 15;

/** @param {Param} param */
export function isRequired(param) {
  return param.written.default === undefined && !param.optional;
}

/**
 * Returns a first value for a parameter. What it names is in the open document, if there is any such thing.
 * @param {Param} param
 * @returns {any}
 */
export function firstValue(param) {
  if (param.written.default !== undefined) return param.written.default;
  if (param.type === "reference") return referenceChoices(param)[0] ?? param.sample;
  if (param.type === "asset") return assetsOfType(param.to?.[0] ?? "image")[0] ?? param.sample;
  if (param.type === "record") return requiredValues(param.fields ?? []);
  if (param.type === "union") return variantValue(param, Object.keys(param.variants ?? {})[0]);
  if (param.type !== "list" && param.type !== "keyframes") return param.sample;
  /** @type {any[]} */
  const items = [];
  while (items.length < Math.max(param.min ?? 0, 1)) items.push(nextItem(param, items));
  return items;
}

/**
 * Returns a value of one of a union's variants. It keeps those fields of the value before that the variant has too.
 * @param {Param} union
 * @param {string} variant
 * @param {Record<string, any>} [before]
 */
export function variantValue(union, variant, before = {}) {
  const params = union.variants?.[variant] ?? [];
  return { ...requiredValues(params), ...valuesFor(params, before), [union.tag ?? "kind"]: variant };
}

/**
 * Returns an item to add to a list or a track: like the last one, but later in time or under another name.
 * @param {Param} param
 * @param {any[]} items
 */
export function nextItem(param, items) {
  const last = items.at(-1);
  if (param.type === "keyframes") {
    if (!last) return { ...requiredValues(param.fields ?? []), at: "0s" };
    return { ...last, at: toWritten((toStored(last.at, "time") ?? 0) + TICKS_BETWEEN_NEW_KEYS, "time") };
  }
  const of = /** @type {Param} */ (param.of);
  const choices = of.type === "reference" ? referenceChoices(of) : of.values;
  if (choices) return choices.find((choice) => !items.includes(choice)) ?? last ?? of.sample;
  if (last === undefined) return firstValue(of);
  if (of.type === "point") return [toWritten((toStored(last[0], "length") ?? 0) + 1000, "length"), last[1]];
  if (typeof last.name !== "string") return last;
  const names = items.map((item) => item.name);
  return { ...last, name: freeName(last.name, names) };
}

/** @param {Param[]} params */
function requiredValues(params) {
  return Object.fromEntries(params.filter(isRequired).map((param) => [param.name, firstValue(param)]));
}

/**
 * Returns those of the values that these parameters have a place for.
 * @param {Param[]} params
 * @param {Record<string, any>} values
 */
export function valuesFor(params, values) {
  return Object.fromEntries(
    Object.entries(values).filter(([name]) => params.some((param) => param.name === name)),
  );
}

/**
 * Returns a type's example as it can stand in the open document, with the commands that add what it refers to.
 * It asks for each file that the example needs, and resolves to null if one is not given.
 * @param {Spec} spec
 * @returns {Promise<{p: Record<string, any>, ops: Op[]} | null>}
 */
export async function exampleOf(spec) {
  const { blocks = [], assets = {}, deps = [] } = spec.exampleWith;
  /** @type {Map<string, string>} For each name in the example, what stands for it here. */
  const names = new Map();
  /** @type {Op[]} */
  const ops = [];
  for (const [name, type] of Object.entries(assets)) {
    const asset = await chooseAssetFile(type);
    if (!asset) return null;
    names.set(name, asset.name);
    ops.push(...asset.ops);
  }
  for (const item of deps) {
    const kind = item.split("/")[0];
    const present =
      state.library?.documents.find((row) => row.kind === kind && row.file !== state.file)?.item ?? item;
    names.set(item, present);
    ops.push(...(await pinOps(present)));
  }
  for (const block of blocks) {
    if (!fitsDocument(block)) {
      standIn(block, names);
      continue;
    }
    const alike = [...blocksById().values()].filter(({ type }) => type === block.type);
    const present = alike.find(({ id }) => id === block.id) ?? alike[0];
    const id = present?.id ?? freeId(block.id);
    names.set(block.id, id);
    if (!present) ops.push({ op: "add", block: { ...block, id } });
  }
  return { p: renamedFields(spec.example, spec.params, names), ops };
}

/** @param {Block} block */
function fitsDocument(block) {
  return specOf(block)?.kinds.some((kind) => kind === state.doc?.kind);
}

/**
 * Names a block of the document, and one of its numbers, in place of an example's block that is for another kind.
 * @param {Block} block
 * @param {Map<string, string>} names
 */
function standIn(block, names) {
  for (const candidate of [...selectedBlocks(), ...[...blocksById().values()].reverse()]) {
    const spec = specOf(candidate);
    const number = spec?.params.find((param) => param.type === "quantity" && param.unit !== "time");
    if (spec?.effect !== "look" || !number) continue;
    names.set(block.id, candidate.id);
    for (const param of specOf(block)?.params ?? []) names.set(param.name, number.name);
    return;
  }
}

/**
 * Returns a value with other names in its references and assets.
 * @param {any} value
 * @param {Param | undefined} param
 * @param {Map<string, string>} names
 * @returns {any}
 */
function renamed(value, param, names) {
  if (!param || value === null) return value;
  if (param.to || param.type === "text") return names.get(value) ?? value;
  if (Array.isArray(value)) return value.map((item) => renamed(item, param.fields ? param : param.of, names));
  const fields = param.variants?.[value[param.tag ?? ""]] ?? param.fields;
  return fields ? renamedFields(value, fields, names) : value;
}

/**
 * @param {Record<string, any>} values
 * @param {Param[]} params
 * @param {Map<string, string>} names
 */
function renamedFields(values, params, names) {
  const result = { ...values };
  for (const param of params.filter(({ name }) => name in values)) {
    result[param.name] = renamed(values[param.name], param, names);
  }
  return result;
}

/**
 * Adds a block or node made from a type's example, and selects it.
 * @param {Spec} spec
 * @param {(block: Required<Omit<Block, "gore">>) => Op[]} [adapt] It may change the block, and gives commands to follow it.
 */
export async function addExample(spec, adapt = () => []) {
  const example = await exampleOf(spec);
  if (!example) return;
  const alsoAdded = example.ops.flatMap((op) => (op.op === "add" ? [op.block.id] : []));
  const block = { id: freeId(spec.type, alsoAdded), type: spec.type, p: example.p };
  const following = adapt(block);
  await edit([...example.ops, { op: "add", block }, ...following], { select: [block.id] });
}
