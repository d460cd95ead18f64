/** The switch for the player's language, and a sign when the picture lacks a font or a translation. */

import { describeFinding } from "../core/dialogs.js";
import { fill, h } from "../core/dom.js";
import { addPanel } from "../core/layout.js";
import { callUnlessRefused, oneAtATime } from "../core/server.js";
import { setView, state, subscribe } from "../core/store.js";

/** @import {Finding} from "../core/types.js" */
/** @typedef {{languages: string[], first: string | null, warnings: Finding[]}} Answer */

/** @type {Answer} */
const NOTHING = { languages: [], first: null, warnings: [] };

/** @param {HTMLElement} element */
function mount(element) {
  const choice = h("select", {
    "aria-label": "Language",
    onchange: () => setView({ language: choice.value || null }),
  });
  const warning = h("span", { class: "language-warning", role: "status" });
  fill(element, warning, choice);
  let hasStarted = false;

  const refresh = oneAtATime(async () => {
    /** @type {Answer} */
    const answer = (await callUnlessRefused("languages", { ...state.view, file: state.file })) ?? NOTHING;
    if (!hasStarted && answer !== NOTHING) {
      hasStarted = true;
      if (answer.first) setView({ language: answer.first });
    }
    showChoices(choice, answer.languages);
    const lacksFont = answer.warnings.some(({ rule }) => rule === "missing-font");
    warning.hidden = answer.warnings.length === 0;
    warning.textContent = lacksFont ? "A font is missing" : "Not translated";
    warning.title = answer.warnings.map(describeFinding).join("\n");
  });
  subscribe(["doc", "view", "connection"], refresh);
}

/**
 * Lists a document's languages. The chosen one stays, since it holds from one document to the next.
 * @param {HTMLSelectElement} choice
 * @param {string[]} languages
 */
function showChoices(choice, languages) {
  const chosen = state.view.language ?? "";
  const tags = [...new Set(["", ...languages, chosen])];
  fill(
    choice,
    tags.map((tag) => h("option", { value: tag }, tag || "As written")),
  );
  choice.value = chosen;
  choice.hidden = tags.length === 1;
}

addPanel({ slot: "header", id: "language", order: 5, mount });
