/** Keeps the last run as one of the map's scenarios. */

import { labelled, showDialog } from "../core/dialogs.js";
import { h } from "../core/dom.js";
import { edit } from "../core/edits.js";
import { showRefusal, toast } from "../core/notices.js";
import { call } from "../core/server.js";
import { state } from "../core/store.js";
import { stopwatch } from "./clock.js";
import { lastRun } from "./replays.js";
import { endRun, runEnded } from "./run.js";

/**
 * @typedef {{at: string, get: string, equals?: unknown, above?: string, below?: string}} Expectation
 *
 * @typedef {object} Draft
 * @property {string} commands
 * @property {Expectation[]} expect
 * @property {number} length
 * @property {boolean} hasBots
 * @property {"difference" | "limit" | null} cutBy
 */

const MAX_NAME_LENGTH = 200;
const REASONS_FOR_CUT = {
  difference: "A scenario has seed 0 and no bots, and with those the run goes another way from there.",
  limit: "A scenario has no room for more buttons.",
};

/** Ends the run if it is still going, and asks what to keep of it. */
export async function keepRun() {
  if (state.mode === "play") endRun();
  await runEnded;
  const { file } = state;
  const run = lastRun();
  if (!run) return;
  try {
    const draft = await call("scenario-draft", { ...run, file });
    if (file === state.file) askToKeep(draft);
  } catch (error) {
    showRefusal(error);
  }
}

/** @param {Draft} draft */
function askToKeep(draft) {
  const name = h("input", { required: true, autofocus: true, maxlength: MAX_NAME_LENGTH, value: freeName() });
  const choices = groupsOf(draft.expect).map((group) => ({
    group,
    box: h("input", { type: "checkbox", checked: true }),
  }));
  const lines = choices.map(({ group, box }) => h("label", { class: "row" }, box, describe(group)));
  const requireOne = () => {
    const isAnyChosen = choices.some(({ box }) => box.checked);
    choices[0].box.setCustomValidity(isAnyChosen ? "" : "A scenario must expect something.");
  };
  const body = [
    labelled("Name", name, "Say what it shows, such as: both plates open the door."),
    h(
      "fieldset",
      { class: "expectations", onchange: requireOne },
      h("legend", {}, "The gate will expect that"),
      lines,
    ),
    draft.hasBots && h("p", { class: "muted" }, "The bots changed your run, so their buttons are kept too."),
    draft.cutBy &&
      h("p", { class: "play-cut" }, `It ends at ${stopwatch(draft.length)}. ${REASONS_FOR_CUT[draft.cutBy]}`),
  ];
  const submit = () => {
    const expect = choices.filter(({ box }) => box.checked).flatMap(({ group }) => group);
    return save({ name: name.value, commands: draft.commands, expect });
  };
  showDialog({ title: "Keep the run as a scenario", body, action: "Keep", submit });
  name.select();
}

/** @param {{name: string, commands: string, expect: Expectation[]}} scenario */
async function save(scenario) {
  const change = state.doc?.source?.tests
    ? { key: "tests[-]", value: scenario }
    : { key: "tests", value: [scenario] };
  const isSaved = await edit([{ op: "set", ...change }], {
    onRefusal(refusal) {
      throw refusal;
    },
  });
  if (isSaved)
    toast(`Kept "${scenario.name}"`, { level: "passed", detail: "The gate now plays it after every edit." });
}

function freeName() {
  const names = (state.doc?.source?.tests ?? []).map(({ name }) => name);
  let number = 1;
  while (names.includes(`run ${number}`)) number += 1;
  return `run ${number}`;
}

/**
 * Returns the expectations with those of one value together, such as a lower and an upper bound.
 * @param {Expectation[]} expectations
 */
function groupsOf(expectations) {
  const values = new Set(expectations.map(({ get }) => get));
  return [...values].map((value) => expectations.filter(({ get }) => get === value));
}

/** @param {Expectation[]} group */
function describe([first, second]) {
  const value = second ? `from ${first.above} to ${second.below}` : String(first.equals);
  return h(
    "span",
    {},
    h("code", {}, first.get),
    ` is ${value} `,
    h("span", { class: "muted" }, `at ${first.at}`),
  );
}
