/** The grid of a table. Only the rows in view are on the page, so 10,000 scroll as easily as ten. */

import { showDialog } from "../core/dialogs.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { clamp } from "../core/numbers.js";
import { canEdit } from "../core/store.js";
import { toStored } from "../core/units.js";
import { keepingFocus } from "../fields/field.js";
import { fieldFor, isGroup, labelOf, summarise } from "../fields/index.js";
import { Sheet, parseCell } from "./sheet.js";

/** @import {Param} from "../core/types.js" */
/** @import {Field} from "../fields/field.js" */
/** @import {TableRow} from "./sheet.js" */

const ROW_HEIGHT = 26;
const SPARE_ROWS = 6;
const collator = new Intl.Collator(undefined, { numeric: true });

export class Grid {
  /** @type {TableRow[]} The rows that pass the filter, in the order that is shown. */
  shown = [];
  total = 0;
  #row = 0;
  #column = 0;
  #filter = "";
  /** @type {{column: Param, direction: number} | null} */
  #order = null;
  /** @type {HTMLElement | null} The control in the cell that is being edited. */
  #editor = null;
  #head = h("div", { class: "grid-row grid-head", role: "row" });
  #body = h("div", { class: "grid-body", role: "rowgroup" });

  /**
   * @param {string} id The table's block.
   * @param {() => void} onRefresh
   */
  constructor(id, onRefresh) {
    this.onRefresh = onRefresh;
    this.sheet = new Sheet(id, () => this.refresh());
    const style = { "--columns": String(this.sheet.columns.length) };
    this.element = h(
      "div",
      { class: "grid", role: "grid", tabindex: 0, "aria-label": id, style },
      this.#head,
      this.#body,
    );
    this.element.addEventListener("scroll", () => this.#draw());
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
    this.#body.addEventListener("mousedown", (event) => this.#onMouse(event));
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** @returns {TableRow | undefined} */
  get currentRow() {
    return this.shown[this.#row];
  }

  /** @param {string} text */
  filterBy(text) {
    this.#filter = text.trim().toLowerCase();
    this.refresh();
    this.#moveTo(0, this.#column);
  }

  /** Reads the rows again. */
  refresh() {
    const rows = this.sheet.rows();
    const passes = (/** @type {TableRow} */ row) =>
      Object.values(row).some((value) => summarise(value).toLowerCase().includes(this.#filter));
    this.total = rows.length;
    this.shown = this.#filter ? rows.filter(passes) : rows;
    if (this.#order) this.shown = sorted(this.shown, this.#order.column, this.#order.direction);
    this.#row = clamp(this.#row, 0, this.shown.length - 1);
    this.element.ariaRowCount = String(this.shown.length + 1);
    this.#body.style.height = `${this.shown.length * ROW_HEIGHT}px`;
    fill(
      this.#head,
      h("span", { role: "columnheader" }, "#"),
      this.sheet.columns.map((column) => this.#heading(column)),
    );
    this.#draw();
    this.onRefresh();
  }

  /** @param {any} key */
  goToKey(key) {
    this.#moveTo(
      this.shown.findIndex((row) => row[this.sheet.keyName] === key),
      0,
    );
    this.element.focus();
  }

  /** Returns the current cell as text that can be pasted back. */
  copy() {
    const value = valueIn(this.currentRow ?? {}, this.sheet.columns[this.#column]);
    return typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
  }

  /**
   * Pastes cells as a spreadsheet copies them, from the current cell on. Lines past the end become new rows.
   * @param {string} text
   */
  paste(text) {
    const { columns, keyName } = this.sheet;
    const changes = splitCells(text).map((texts, offset) => {
      const row = this.shown[this.#row + offset];
      const targets = columns.slice(this.#column, this.#column + texts.length);
      const cells = Object.fromEntries(
        targets.map((column, index) => [
          column.name,
          parseCell(column, texts[index], valueIn(row ?? {}, column)),
        ]),
      );
      return { key: (row ?? cells)[keyName], cells, isNew: !row };
    });
    this.sheet.change(changes);
  }

  /** @param {Param} column */
  #heading(column) {
    const direction = this.#order?.column === column ? this.#order.direction : 0;
    const onclick = () => {
      this.#order = direction < 0 ? null : { column, direction: direction ? -1 : 1 };
      this.refresh();
    };
    const tip = `${column.help}\nIt takes ${column.takes}. Click to sort the view.`;
    const arrow = direction !== 0 && icon(direction > 0 ? "up" : "down");
    return h(
      "span",
      { role: "columnheader", class: classOf(column), "data-tip": tip, onclick },
      labelOf(column.name),
      arrow,
    );
  }

  #draw() {
    // The row that is being typed in must stay on the page.
    if (this.#editor) return;
    const first = Math.max(0, Math.floor(this.element.scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const count = Math.ceil(this.element.clientHeight / ROW_HEIGHT) + 2 * SPARE_ROWS;
    fill(
      this.#body,
      this.shown.slice(first, first + count).map((row, offset) => this.#drawRow(row, first + offset)),
    );
    if (this.#body.querySelector("#grid-cursor"))
      this.element.setAttribute("aria-activedescendant", "grid-cursor");
    else this.element.removeAttribute("aria-activedescendant");
  }

  /**
   * @param {TableRow} row
   * @param {number} index
   */
  #drawRow(row, index) {
    const cells = this.sheet.columns.map((column, at) => {
      const isCurrent = index === this.#row && at === this.#column;
      const classes = [classOf(column), row[column.name] === undefined && "muted"].filter(Boolean).join(" ");
      const props = {
        role: "gridcell",
        class: classes,
        id: isCurrent && "grid-cursor",
        "data-row": index,
        "data-column": at,
      };
      return h("span", props, cellContent(column, valueIn(row, column)));
    });
    const props = {
      class: "grid-row",
      role: "row",
      "aria-rowindex": index + 2,
      "aria-selected": index === this.#row,
      style: { top: `${index * ROW_HEIGHT}px` },
    };
    return h("div", props, h("span", { role: "rowheader" }, index + 1), cells);
  }

  /**
   * @param {number} row
   * @param {number} column
   */
  #moveTo(row, column) {
    this.#row = clamp(row, 0, this.shown.length - 1);
    this.#column = clamp(column, 0, this.sheet.columns.length - 1);
    const { element } = this;
    const lowest = (this.#row + 2) * ROW_HEIGHT - element.clientHeight;
    element.scrollTop = clamp(element.scrollTop, lowest, this.#row * ROW_HEIGHT);
    this.#draw();
    this.#body.querySelector("#grid-cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {MouseEvent} event */
  #onMouse(event) {
    const cell = event.target instanceof Element && event.target.closest("[data-row]");
    if (!cell || cell.contains(this.#editor)) return;
    event.preventDefault();
    this.element.focus({ preventScroll: true });
    this.#moveTo(Number(cell.getAttribute("data-row")), Number(cell.getAttribute("data-column")));
    if (event.detail === 2) this.#edit();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (this.#editor) {
      this.#onKeyInEditor(event);
      return;
    }
    const page = Math.floor(this.element.clientHeight / ROW_HEIGHT) - 1;
    const far = event.ctrlKey || event.metaKey ? Infinity : 1;
    const ends = far > 1 ? Infinity : 0;
    /** @type {Record<string, number[]>} */
    const moves = {
      ArrowUp: [-far, 0],
      ArrowDown: [far, 0],
      ArrowLeft: [0, -far],
      ArrowRight: [0, far],
      PageUp: [-page, 0],
      PageDown: [page, 0],
      Home: [-ends, -Infinity],
      End: [ends, Infinity],
    };
    const move = moves[event.key];
    if (move) this.#moveTo(this.#row + move[0], this.#column + move[1]);
    else if (event.ctrlKey || event.metaKey || event.altKey) return;
    else if (["Enter", "F2", " "].includes(event.key)) this.#edit();
    else if (["Delete", "Backspace"].includes(event.key)) this.#currentField()?.commit(undefined);
    else if ([...event.key].length === 1) this.#edit(event.key);
    else return;
    event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  #onKeyInEditor(event) {
    const move = { Enter: [1, 0], Tab: [0, event.shiftKey ? -1 : 1], Escape: [0, 0] }[event.key];
    if (!move || event.isComposing) return;
    event.preventDefault();
    this.element.focus({ preventScroll: true });
    this.#moveTo(this.#row + move[0], this.#column + move[1]);
  }

  /** @returns {Field | null} */
  #currentField() {
    const row = this.currentRow;
    if (!row || !canEdit()) return null;
    const { sheet } = this;
    const param = sheet.columns[this.#column];
    let key = row[sheet.keyName];
    /** @type {Field["commit"]} */
    const commit = (value, extra) => {
      sheet.change([{ key, cells: { [param.name]: value } }], extra?.ops);
      if (param.name === sheet.keyName) key = value;
    };
    return { param, value: row[param.name], place: param.name, label: labelOf(param.name), commit };
  }

  /** @param {string} [typed] The character that began the edit. */
  #edit(typed) {
    const field = this.#currentField();
    if (!field) return;
    if (field.param.type === "bool") {
      field.commit(!(field.value ?? field.param.written.default));
    } else if (isGroup(field.param) || field.param.type === "point") {
      editInDialog(field);
    } else {
      this.#moveTo(this.#row, this.#column);
      this.#editInCell(field, typed);
    }
  }

  /**
   * @param {Field} field
   * @param {string} [typed]
   */
  #editInCell(field, typed) {
    const cell = /** @type {HTMLElement} */ (this.#body.querySelector("#grid-cursor"));
    this.#editor = fieldFor(field);
    fill(cell, this.#editor);
    cell.addEventListener("focusout", ({ relatedTarget }) => {
      if (relatedTarget instanceof Node && cell.contains(relatedTarget)) return;
      this.#editor = null;
      setTimeout(() => this.#draw());
    });
    const control = /** @type {HTMLInputElement} */ (
      cell.querySelector("input:not([type]), textarea, select")
    );
    control.focus();
    if (control.tagName === "SELECT") return;
    if (typed) control.value = typed;
    else control.select();
  }
}

/**
 * Opens a dialog for a value that does not fit in a cell.
 * @param {Field} field
 */
function editInDialog(field) {
  const body = h("div");
  let { value } = field;
  const show = () => keepingFocus(body, () => fill(body, fieldFor({ ...field, value, commit })));
  /** @type {import("../core/types.js").Op[]} */
  const ops = [];
  /** @type {Field["commit"]} */
  const commit = (next, extra) => {
    value = next;
    ops.push(...(extra?.ops ?? []));
    // The focus may be on its way to another control.
    setTimeout(show);
  };
  show();
  showDialog({ title: field.label, body, action: "Done", submit: async () => field.commit(value, { ops }) });
}

/**
 * @param {TableRow} row
 * @param {Param} column
 */
function valueIn(row, column) {
  return row[column.name] ?? column.written.default;
}

/** @param {Param} column */
function classOf({ type }) {
  return type === "quantity" || type === "integer" ? "numeric" : null;
}

/**
 * @param {Param} column
 * @param {any} value
 */
function cellContent(column, value) {
  if (column.type === "bool") return value ? "yes" : "no";
  if (column.type === "point" && Array.isArray(value)) return value.join(", ");
  const swatch =
    column.type === "colour" &&
    /^#[0-9a-f]+$/i.test(value) &&
    h("span", { class: "swatch", style: { background: value } });
  return [swatch, summarise(value)];
}

/**
 * @param {TableRow[]} rows
 * @param {Param} column
 * @param {number} direction
 */
function sorted(rows, column, direction) {
  const keyed = rows.map((row) => {
    const value = valueIn(row, column);
    const number = column.type === "quantity" ? toStored(value, column.unit ?? "plain") : value;
    return { row, number: classOf(column) ? (number ?? 0) : 0, text: summarise(value) };
  });
  keyed.sort((a, b) => direction * (a.number - b.number || collator.compare(a.text, b.text)));
  return keyed.map(({ row }) => row);
}

/**
 * Splits what a spreadsheet copied into rows of cells. It quotes a cell that holds a tab or a line break.
 * @param {string} text
 */
function splitCells(text) {
  /** @type {string[][]} */
  const rows = [[]];
  const lines = `${text.replace(/\r\n?/g, "\n").replace(/\n$/, "")}\n`;
  for (const [, quoted, plain, end] of lines.matchAll(/(?:"((?:[^"]|"")*)"|([^\t\n]*))([\t\n])/g)) {
    rows.at(-1)?.push(quoted?.replaceAll('""', '"') ?? plain);
    if (end === "\n") rows.push([]);
  }
  return rows.slice(0, -1);
}
