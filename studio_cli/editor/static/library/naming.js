/** The dialogs that make, copy and rename a document, and the first screen of an empty folder. */

import { labelled, showDialog } from "../core/dialogs.js";
import { openDocument } from "../core/documents.js";
import { fill, h } from "../core/dom.js";
import { editsSettled } from "../core/edits.js";
import { icon } from "../core/icons.js";
import { call, downloadUrl } from "../core/server.js";
import { state } from "../core/store.js";
import { loadPicture } from "./pictures.js";

/** @import {Kind} from "../core/types.js" */

export const KIND_NAMES = {
  map: { one: "Map", many: "Maps", about: "A place to fight, with its platforms, hazards and logic." },
  film: { one: "Kill film", many: "Kill films", about: "A short scene that plays after a kill." },
  skin: { one: "Skin", many: "Skins", about: "What a fighter wears." },
  taunt: { one: "Taunt", many: "Taunts", about: "A move that a player shows off with." },
  data: { one: "Game data", many: "Game data", about: "Tables that the game reads." },
};
const KINDS = /** @type {Kind[]} */ (Object.keys(KIND_NAMES));
const MAX_ID_LENGTH = 64;

/**
 * Returns the fields for a title and an id. Unless the id is given, it follows the title until it is typed in.
 * @param {string} title
 * @param {string} [id]
 */
function nameFields(title, id) {
  const idInput = h("input", { required: true, spellcheck: "false", value: id ?? idFrom(title) });
  const titleInput = h("input", {
    required: true,
    autofocus: true,
    value: title,
    onfocus: () => titleInput.select(),
  });
  let isIdChosen = id !== undefined;
  idInput.addEventListener("input", () => (isIdChosen = true));
  titleInput.addEventListener("input", () => {
    if (!isIdChosen) idInput.value = idFrom(titleInput.value);
  });
  const idNote =
    id === undefined
      ? "Names its file, and its item in the registry."
      : "A new id renames its file, and makes a new item in the registry.";
  const element = h(
    "div",
    { class: "pair" },
    labelled("Title", titleInput, "What players see."),
    labelled("Id", idInput, idNote),
  );
  return { element, read: () => ({ title: titleInput.value.trim(), id: idInput.value.trim() }) };
}

/** @param {string} title */
function idFrom(title) {
  const plain = title
    .normalize("NFKD")
    .replace(/\p{M}|['’]/gu, "")
    .toLowerCase();
  return (plain.match(/[a-z0-9]+/g) ?? ["untitled"]).join("-").slice(0, MAX_ID_LENGTH);
}

/**
 * @param {Kind} kind
 * @param {string} template
 */
function templatePicture(kind, template) {
  const picture = h("img", { alt: "" });
  loadPicture(picture, downloadUrl("template-picture", { kind, template }));
  picture.addEventListener("error", () => picture.removeAttribute("src"));
  return picture;
}

/** @param {Kind} firstKind */
export function showNew(firstKind = state.doc?.kind ?? "map") {
  let kind = firstKind;
  const names = nameFields("Untitled");
  const templates = h("div", { class: "templates", role: "radiogroup", "aria-label": "Template" });

  /** @param {Kind} chosen */
  function showTemplates(chosen) {
    kind = chosen;
    const cards = state.profile?.kinds[kind].templates.map((template, index) =>
      h(
        "label",
        { class: "template" },
        h("input", { type: "radio", name: "template", value: template, checked: index === 0 }),
        templatePicture(kind, template),
        template,
      ),
    );
    fill(templates, cards);
  }

  const kinds = KINDS.map((each) =>
    h(
      "label",
      {},
      h("input", {
        type: "radio",
        name: "kind",
        checked: each === kind,
        onchange: () => showTemplates(each),
      }),
      icon(each),
      KIND_NAMES[each].one,
    ),
  );
  showTemplates(kind);
  showDialog({
    title: "New document",
    class: "new-document",
    body: [
      h("div", { class: "segments", role: "radiogroup", "aria-label": "Kind" }, kinds),
      templates,
      names.element,
    ],
    action: "Create",
    async submit() {
      const template = /** @type {HTMLInputElement} */ (templates.querySelector(":checked")).value;
      await openDocument(await call("new", { kind, template, ...names.read() }));
    },
  });
}

export function showDuplicate() {
  showNaming("Duplicate", "duplicate", nameFields(`${state.doc?.title} copy`));
}

export function showRename() {
  showNaming("Rename", "rename", nameFields(state.doc?.title ?? "", state.doc?.source?.id));
}

/**
 * @param {string} action
 * @param {string} route
 * @param {ReturnType<typeof nameFields>} names
 */
function showNaming(action, route, names) {
  const { file } = state;
  async function submit() {
    await editsSettled();
    await openDocument(await call(route, { file, ...names.read() }));
  }
  showDialog({ title: `${action} “${state.doc?.title}”`, body: names.element, action, submit });
}

/** @param {HTMLElement} element */
export function mountWelcome(element) {
  if (state.readOnly) {
    fill(
      element,
      h("h2", {}, "This folder has no documents"),
      h("p", { class: "muted" }, "One appears here as soon as it is saved."),
    );
    return;
  }
  const starts = KINDS.map((kind) =>
    h(
      "button",
      { type: "button", class: "template", onclick: () => showNew(kind) },
      templatePicture(kind, state.profile?.kinds[kind].templates[0] ?? ""),
      h("strong", { class: "row" }, icon(kind), KIND_NAMES[kind].one),
      h("span", { class: "muted" }, KIND_NAMES[kind].about),
    ),
  );
  const promise =
    "Each starts from a template that passes the gate. Every edit is saved to its file at once.";
  fill(
    element,
    h("h2", {}, "What will you make?"),
    h("p", { class: "muted" }, promise),
    h("div", { class: "starts" }, starts),
  );
}
