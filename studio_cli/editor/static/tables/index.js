/** Shows the tables of a `data` document, one at a time. */

import { blocksById, specOf } from "../core/blocks.js";
import { addCommand, commandButton, refreshButtons } from "../core/commands.js";
import { fill, h } from "../core/dom.js";
import { addPanel, forKinds } from "../core/layout.js";
import { counted } from "../core/numbers.js";
import { canEdit, select, state, subscribe } from "../core/store.js";
import { Grid } from "./grid.js";

const isData = forKinds("data");
const tabs = h("span", { class: "row" });
const count = h("span", { class: "muted", role: "status" });
const filter = h("input", { type: "search", placeholder: "Filter rows", "aria-label": "Filter rows" });
/** @type {Grid | null} */
let grid = null;
/** @type {string | undefined} The profile that the grid's columns came from. */
let gridProfile;

const hasRow = () => isData() && canEdit() && grid?.currentRow;

/** @param {import("./sheet.js").TableRow} [like] */
function addRow(like) {
  filter.value = "";
  grid?.filterBy("");
  grid?.goToKey(grid.sheet.addRow(like));
}

addCommand({
  id: "add-row",
  title: "Add a row",
  icon: "add",
  keys: ["Mod+Enter"],
  when: () => isData() && canEdit() && grid,
  run: () => addRow(),
});
addCommand({
  id: "duplicate-row",
  title: "Duplicate the row",
  icon: "copy",
  keys: ["Mod+D"],
  when: hasRow,
  run: () => addRow(grid?.currentRow),
});
addCommand({
  id: "delete-row",
  title: "Delete the row",
  icon: "trash",
  keys: ["Mod+Delete", "Mod+Backspace"],
  when: hasRow,
  run: () => grid?.sheet.change([{ key: grid.currentRow?.[grid.sheet.keyName], cells: null }]),
});

function showCount() {
  if (!grid) return;
  fill(
    count,
    grid.shown.length < grid.total && `${grid.shown.length.toLocaleString("en")} of `,
    counted(grid.total, "row"),
    grid.sheet.isSaving && " · saving…",
  );
  refreshButtons();
}

/** @param {HTMLElement} element */
function showTable(element) {
  const ids = [...blocksById().values()].filter((block) => specOf(block)?.isTable).map(({ id }) => id);
  const open =
    grid?.sheet.file === state.file && gridProfile === state.profile?.hash ? grid.sheet.id : undefined;
  const id = [state.selection[0], open, ids[0]].find((each) => each && ids.includes(each));
  if (!id) {
    grid = null;
    fill(element, h("p", { class: "empty" }, "There is no table yet. Add one under Blocks."));
  } else if (id !== open) {
    grid = new Grid(id, showCount);
    gridProfile = state.profile?.hash;
    filter.value = "";
    fill(element, grid.element);
  }
  grid?.refresh();
  fill(
    tabs,
    ids.map((each) =>
      h(
        "button",
        { type: "button", class: "quiet", "aria-pressed": each === id, onclick: () => select([each]) },
        each,
      ),
    ),
  );
}

filter.addEventListener("input", () => grid?.filterBy(filter.value));
addEventListener("copy", (event) => {
  if (!grid || document.activeElement !== grid.element) return;
  event.preventDefault();
  event.clipboardData?.setData("text/plain", grid.copy());
});
addEventListener("paste", (event) => {
  if (!grid || document.activeElement !== grid.element || !canEdit()) return;
  event.preventDefault();
  grid.paste(event.clipboardData?.getData("text/plain") ?? "");
});
addEventListener("beforeunload", (event) => grid?.sheet.isSaving && event.preventDefault());

addPanel({
  slot: "toolbar",
  id: "table-tools",
  when: isData,
  mount: (element) =>
    fill(
      element,
      tabs,
      h("span", { class: "divider" }),
      commandButton("add-row"),
      commandButton("duplicate-row"),
      commandButton("delete-row"),
      h("span", { class: "grow" }),
      count,
      filter,
    ),
});
addPanel({
  slot: "canvas",
  id: "table",
  when: isData,
  mount: (element) => subscribe(["doc", "selection"], () => showTable(element)),
});
