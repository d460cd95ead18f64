/** The frame around the panels: the header, and the commands that every document has. */

import { addCommand, commandButton } from "../core/commands.js";
import { openDocument } from "../core/documents.js";
import { fill, h } from "../core/dom.js";
import { step } from "../core/edits.js";
import { addPanel } from "../core/layout.js";
import { canEdit, state, subscribe } from "../core/store.js";

addCommand({
  id: "undo",
  title: "Undo",
  icon: "undo",
  keys: ["Mod+Z"],
  when: () => canEdit() && state.doc?.canUndo,
  run: () => step("undo"),
});
addCommand({
  id: "redo",
  title: "Redo",
  icon: "redo",
  keys: ["Mod+Shift+Z", "Mod+Y"],
  when: () => canEdit() && state.doc?.canRedo,
  run: () => step("redo"),
});

addPanel({
  slot: "header",
  id: "title",
  mount(element) {
    const title = h("h1");
    fill(element, title, commandButton("undo"), commandButton("redo"));
    subscribe(["doc"], ({ doc }) => fill(title, doc?.title ?? doc?.file));
  },
});

addPanel({
  slot: "library",
  id: "library",
  title: "Library",
  mount(element) {
    subscribe(["library"], ({ library }) => {
      const rows = library?.documents ?? [];
      fill(
        element,
        rows.map((row) => h("button", { onclick: () => openDocument(row.file) }, row.title ?? row.file)),
      );
    });
  },
});
