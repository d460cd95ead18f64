/** A table's rows as the grid shows them, and the edits to them. Nothing here touches the page. */

import { blocksById, freeName, specOf } from "../core/blocks.js";
import { edit } from "../core/edits.js";
import { state } from "../core/store.js";
import { isGroup } from "../fields/index.js";
import { firstValue } from "../fields/new_values.js";
import { referenceChoices } from "../fields/references.js";
import { parseNumber } from "../fields/scalars.js";

/** @import {Op, Param} from "../core/types.js" */
/** @typedef {Record<string, any>} TableRow */

/**
 * @typedef {object} Change It names its row by key, so it still finds that row after someone else's save.
 * @property {any} key
 * @property {TableRow | null} cells The new values, where undefined is the default. Null removes the row.
 * @property {boolean} [isNew]
 */

/** @typedef {{changes: Change[], moreOps: Op[]}} Step One thing that the user did. */

/** One table. A long one takes seconds to check and save, so changes show at once, and are saved in batches. */
export class Sheet {
  /** @type {Step[]} */
  #waiting = [];
  /** @type {Step[]} */
  #saving = [];

  /**
   * @param {string} id The table's block.
   * @param {() => void} onChange
   */
  constructor(id, onChange) {
    this.id = id;
    this.file = state.file;
    this.onChange = onChange;
    const block = blocksById().get(id);
    this.rowParam = /** @type {Param} */ (block && specOf(block)?.params[0].of);
    this.columns = this.rowParam.fields ?? [];
    this.keyName = this.columns[0].name;
  }

  get isSaving() {
    return this.#saving.length > 0;
  }

  /** Returns the rows, with the changes that are not yet saved. */
  rows() {
    return this.#withChanges([...this.#saving, ...this.#waiting].flatMap((step) => step.changes)).rows;
  }

  /**
   * @param {Change[]} changes
   * @param {Op[]} [moreOps]
   */
  change(changes, moreOps = []) {
    this.#waiting.push({ changes, moreOps });
    if (!this.isSaving) this.#save();
    this.onChange();
  }

  /**
   * Adds a row at the end, like the given one or else with the columns' first values. Returns its key.
   * @param {TableRow} [like]
   */
  addRow(like = firstValue(this.rowParam)) {
    const [keyColumn] = this.columns;
    const taken = this.rows().map((row) => row[this.keyName]);
    let key;
    if (keyColumn.type === "text") key = freeName(String(like[this.keyName]), taken);
    else if (keyColumn.type === "integer")
      key = taken.reduce((a, b) => Math.max(a, b), like[this.keyName] - 1) + 1;
    else key = (keyColumn.values ?? referenceChoices(keyColumn)).find((each) => !taken.includes(each));
    this.change([{ key, cells: { ...like, [this.keyName]: key }, isNew: true }]);
    return key;
  }

  async #save() {
    /** After a batch is refused, its steps go one by one, so that one wrong cell does not lose the others. */
    let singles = 0;
    while (this.#waiting.length > 0 && state.file === this.file) {
      const batch = this.#waiting.splice(0, singles > 0 ? 1 : Infinity);
      singles = Math.max(0, singles - 1);
      const changes = batch.flatMap((step) => step.changes);
      const ops = () => [...batch.flatMap((step) => step.moreOps), ...this.#withChanges(changes).ops];
      const retryOneByOne = () => {
        this.#waiting.unshift(...batch);
        singles = batch.length;
      };
      this.#saving = batch;
      await edit(ops, { onRefusal: batch.length > 1 ? retryOneByOne : undefined });
      this.#saving = [];
    }
    this.onChange();
  }

  /**
   * Returns the saved rows after some changes, and the commands that make those changes.
   * @param {Change[]} changes
   */
  #withChanges(changes) {
    /** @type {TableRow[]} */
    const rows = [...(blocksById().get(this.id)?.p?.rows ?? [])];
    /** @type {Op[]} */
    const ops = [];
    /**
     * @param {string} path
     * @param {any} value
     */
    const set = (path, value) =>
      ops.push({ op: "set", block: this.id, param: `rows.${path}`, value: value ?? null });
    for (const { key, cells, isNew } of changes) {
      const index = rows.findIndex((row) => row[this.keyName] === key);
      if (index < 0) {
        if (!isNew || !cells) continue;
        rows.push(cells);
        set("-", cells);
      } else if (cells) {
        rows[index] = { ...rows[index], ...cells };
        for (const [name, value] of Object.entries(cells)) set(`${index}.${name}`, value);
      } else {
        rows.splice(index, 1);
        set(`${index}`, null);
      }
    }
    return { rows, ops };
  }
}

/**
 * Returns the value that typed or pasted text gives a cell. Text that fits no value is left for the compiler to explain.
 * @param {Param} column
 * @param {string} text
 * @param {any} before
 */
export function parseCell(column, text, before) {
  const trimmed = text.trim();
  if (!trimmed) return undefined;
  if (column.type === "quantity" || column.type === "integer") return parseNumber(column, trimmed, before);
  if (column.type === "bool")
    return (
      { true: true, yes: true, 1: true, false: false, no: false, 0: false }[trimmed.toLowerCase()] ?? trimmed
    );
  if (column.type === "reference" && referenceChoices(column).includes(`builtin:${trimmed}`))
    return `builtin:${trimmed}`;
  if (column.type !== "point" && !isGroup(column)) return text;
  try {
    return JSON.parse(trimmed);
  } catch {
    return trimmed;
  }
}
