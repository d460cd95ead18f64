/** The library: every document in the folder, by kind, with its picture. */

import { addCommand, commandButton, runCommand } from "../core/commands.js";
import { matches, showMenu } from "../core/dialogs.js";
import { openDocument } from "../core/documents.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { addPanel, showPanel } from "../core/layout.js";
import { downloadUrl } from "../core/server.js";
import { canEdit, state, subscribe } from "../core/store.js";
import { KIND_NAMES, mountWelcome, showDuplicate, showNew, showRename } from "./naming.js";
import { loadPicture } from "./pictures.js";

/** @import {Row} from "../core/types.js" */

/** A picture is drawn again only once its document has been left alone for this long. */
const PICTURE_DELAY_MS = 1500;

const search = h("input", {
  type: "search",
  class: "grow",
  placeholder: "Search",
  "aria-label": "Search the library",
});
/** @type {Map<string, ReturnType<typeof makeCard>>} */
const cards = new Map();

addCommand({
  id: "new",
  title: "New document",
  icon: "add",
  keys: ["Alt+N"],
  when: () => !state.readOnly && state.profile,
  run: () => showNew(),
});
addCommand({
  id: "duplicate-document",
  title: "Duplicate the document",
  icon: "copy",
  when: canEdit,
  run: showDuplicate,
});
addCommand({
  id: "rename-document",
  title: "Rename the document",
  icon: "rename",
  when: canEdit,
  run: showRename,
});
addCommand({
  id: "search-library",
  title: "Search the library",
  icon: "search",
  keys: ["/"],
  run() {
    showPanel("library");
    search.focus();
  },
});

/**
 * Returns a document's entry in the list. It is kept between updates, so that its picture does not flicker.
 * @param {string} file
 */
function makeCard(file) {
  const picture = h("img", { alt: "", onerror: () => picture.removeAttribute("src") });
  const words = h("span", { class: "card-words" });
  const button = h(
    "button",
    { type: "button", class: "card-main quiet", onclick: () => openDocument(file) },
    picture,
    words,
  );
  const more = h(
    "button",
    { type: "button", class: "card-more quiet square", onclick: showActions },
    icon("more"),
  );
  const element = h(
    "li",
    { class: "card", "data-file": file, oncontextmenu: showActions },
    button,
    !state.readOnly && more,
  );
  let described = "";
  let version = -1;
  let timer = 0;

  /** @param {Event} event */
  async function showActions(event) {
    event.preventDefault();
    await openDocument(file);
    if (!canEdit()) return;
    showMenu(more, [
      { label: "Duplicate…", icon: "copy", run: () => runCommand("duplicate-document") },
      { label: "Rename…", icon: "rename", run: () => runCommand("rename-document") },
    ]);
  }

  /** @param {Row} row */
  function update(row) {
    const latest = JSON.stringify([row, file === state.file]);
    if (latest === described) return;
    described = latest;
    const trouble = (row.errors.length > 0 && "Has errors") || (row.duplicate && "Duplicate id");
    const status = trouble
      ? [icon(row.errors.length ? "error" : "warning"), trouble]
      : (row.item?.split("/")[1] ?? "");
    fill(
      words,
      h("span", { class: "clipped" }, row.title ?? file),
      h("small", { class: "row muted clipped" }, status),
    );
    button.ariaCurrent = String(file === state.file);
    more.ariaLabel = `Actions for ${row.title ?? file}`;
    if (row.version === version || !row.item) return;
    const draw = () => loadPicture(picture, downloadUrl("picture", { file, version: String(row.version) }));
    clearTimeout(timer);
    timer = setTimeout(draw, version < 0 ? 0 : PICTURE_DELAY_MS);
    version = row.version;
  }

  return { element, update };
}

/** @param {HTMLElement} element */
function mount(element) {
  const list = h("div", { class: "cards" });
  let shownFiles = "";

  function render() {
    const rows = (state.library?.documents ?? []).filter((row) =>
      matches(search.value, row.title, row.item, row.file),
    );
    for (const row of rows) {
      if (!cards.has(row.file)) cards.set(row.file, makeCard(row.file));
      cards.get(row.file)?.update(row);
    }
    const files = JSON.stringify([search.value, rows.map((row) => [row.file, row.kind])]);
    if (files === shownFiles) return;
    shownFiles = files;
    const groups = [
      ...Object.entries(KIND_NAMES),
      /** @type {const} */ ([null, { many: "Cannot be read" }]),
    ].map(([kind, { many }]) => {
      const members = rows.filter((row) => row.kind === kind).map((row) => cards.get(row.file)?.element);
      return (
        members.length > 0 && h("section", {}, h("h2", { class: "heading" }, many), h("ul", {}, members))
      );
    });
    fill(
      list,
      groups,
      rows.length === 0 &&
        h("p", { class: "empty" }, search.value ? "Nothing matches." : "No documents yet."),
    );
  }

  search.addEventListener("input", render);
  search.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && list.querySelector("button")?.click(),
  );
  const newButton = commandButton("new", { label: "New" });
  fill(element, h("div", { class: "pane-bar row" }, search, newButton), list);
  subscribe(["readOnly"], () => (newButton.hidden = state.readOnly));
  subscribe(["library", "file"], render);
}

addPanel({ slot: "library", id: "library", title: "Library", order: -1, when: () => state.library, mount });
addPanel({
  slot: "canvas",
  id: "welcome",
  when: () => state.profile && !state.doc && state.library?.documents.length === 0,
  mount: mountWelcome,
});
