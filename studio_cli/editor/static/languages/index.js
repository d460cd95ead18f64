/** The switch for the player's language, and a sign when the picture lacks a font or a translation. */

import { fill, h } from "../core/dom.js";
import { addPanel } from "../core/layout.js";
import { call, oneAtATime, Refusal } from "../core/server.js";
import { setView, state, subscribe } from "../core/store.js";

/** @typedef {{languages: string[], first: string | null, warnings: {rule: string, found: string, hint: string}[]}} Answer */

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
    const answer = await askForLanguages();
    if (!hasStarted && answer !== NOTHING) {
      hasStarted = true;
      if (answer.first) setView({ language: answer.first });
    }
    showChoices(choice, answer.languages);
    const lacksFont = answer.warnings.some(({ rule }) => rule === "missing-font");
    warning.hidden = answer.warnings.length === 0;
    warning.textContent = lacksFont ? "A font is missing" : "Not translated";
    warning.title = answer.warnings.map(({ found, hint }) => `${found}. ${hint}`).join("\n");
  });
  subscribe(["doc", "view", "connection"], () => void refresh());
}

/** @returns {Promise<Answer>} */
async function askForLanguages() {
  if (!state.file || state.connection !== "open") return NOTHING;
  try {
    return await call("languages", { file: state.file, ...state.view });
  } catch (error) {
    // The document has never built, and its findings say why.
    if (error instanceof Refusal) return NOTHING;
    throw error;
  }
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
