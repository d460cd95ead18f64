/** The frame around the panels: the header, and the commands that every document has. */

import "./banners.js";
import "./tooltips.js";

import { addCommand, availableCommands, commandButton, describeKeys, runCommand } from "../core/commands.js";
import { showChooser } from "../core/dialogs.js";
import { openDocument } from "../core/documents.js";
import { fill, h } from "../core/dom.js";
import { step } from "../core/edits.js";
import { addIcons, icon } from "../core/icons.js";
import { addPanel } from "../core/layout.js";
import { toast } from "../core/notices.js";
import { canEdit, state, subscribe } from "../core/store.js";
import { addSplitters } from "./splitters.js";

addIcons({ packhouse: "M8 1.5l6 3.2v6.6l-6 3.2-6-3.2V4.7zM2 4.7l6 3.2 6-3.2M8 7.9v6.6" });

addCommand({
  id: "undo",
  title: "Undo",
  icon: "undo",
  keys: ["Mod+Z"],
  when: () => canEdit() && state.doc?.canUndo,
  // A key may come before the answer to the edit that it is meant for. It then waits its turn.
  keysWhen: canEdit,
  run: () => step("undo"),
});
addCommand({
  id: "redo",
  title: "Redo",
  icon: "redo",
  keys: ["Mod+Shift+Z", "Mod+Y"],
  when: () => canEdit() && state.doc?.canRedo,
  keysWhen: canEdit,
  run: () => step("redo"),
});
addCommand({ id: "save", title: "Save", keys: ["Mod+S"], when: canEdit, run: save });
addCommand({
  id: "commands",
  title: "Commands and shortcuts",
  icon: "keyboard",
  keys: ["Mod+K", "?"],
  run: showCommands,
});
addCommand({ id: "theme", title: "Switch between light and dark", icon: "theme", run: switchTheme });

function save() {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  toast("Every edit is saved as you make it", { level: "passed" });
}

function showCommands() {
  const commands = availableCommands().map((command) => ({
    label: command.title,
    icon: command.icon,
    keys: command.keys && describeKeys(command.keys[0]),
    run: () => runCommand(command.id),
  }));
  const documents = (state.library?.documents ?? []).map((row) => ({
    label: `Open ${row.title ?? row.file}`,
    icon: row.kind ?? "error",
    detail: row.file,
    run: () => openDocument(row.file),
  }));
  showChooser("Commands and documents", [...commands, ...documents]);
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const systemTheme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme || systemTheme) === "dark" ? "light" : "dark";
  localStorage.setItem("theme", dataset.theme);
}

/** @param {HTMLElement} element */
function mountTitle(element) {
  const folder = h("span", { class: "muted clipped" });
  const title = h("h1", { class: "clipped" });
  const file = h("span", { class: "row muted" });
  fill(
    element,
    h("span", { class: "brand row" }, icon("packhouse"), h("strong", {}, "Studio"), folder),
    title,
    file,
  );
  subscribe(["doc", "library", "readOnly"], ({ doc, library }) => {
    const name = doc?.title ?? doc?.file ?? "Packhouse Studio";
    fill(folder, library?.name);
    fill(title, name);
    fill(
      file,
      h("span", { class: "clipped" }, doc?.file),
      doc?.readOnly && h("span", { class: "badge" }, "Read-only"),
    );
    document.title = doc ? `${name} · Packhouse Studio` : name;
  });
}

addPanel({ slot: "header", id: "title", order: -2, mount: mountTitle });
addPanel({
  slot: "header",
  id: "history",
  order: -1,
  when: () => !state.readOnly,
  mount: (element) => fill(element, commandButton("undo"), commandButton("redo")),
});
addPanel({
  slot: "header",
  id: "help",
  order: 20,
  mount: (element) =>
    fill(element, h("span", { class: "divider" }), commandButton("commands"), commandButton("theme")),
});

document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
addEventListener("DOMContentLoaded", addSplitters);
