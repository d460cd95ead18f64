/** Runs the gate behind the edits, and lists what it finds. */

import { addCommand } from "../core/commands.js";
import { describeFinding } from "../core/dialogs.js";
import { fill, h, withCode } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { addPanel } from "../core/layout.js";
import { counted } from "../core/numbers.js";
import { Refusal, call } from "../core/server.js";
import { select, state, subscribe, update } from "../core/store.js";
import { replayButtons, replayOfFinding } from "../play/watching.js";

/** @import {Gate, GateFinding} from "../core/types.js" */

/** The gate waits for this long a pause between edits. */
const PAUSE_MS = 400;
/** @type {Gate} */
const NO_VERDICT = { status: "none", pack: null, checks: [], findings: [] };
const ICONS = { none: "info", running: "waiting", passed: "passed", failed: "error" };
const VERDICTS = {
  none: "The gate has not run",
  running: "Checking…",
  passed: "The gate passes",
  failed: "The gate fails",
};
/** @type {Record<string, string>} */
const CHECK_ICONS = { pass: "passed", fail: "error" };

/** @type {{file: string | null, inputs: string}} What the last run was for. */
let asked = { file: null, inputs: "" };
let timer = 0;

function scheduleGate() {
  const { doc, file } = state;
  const inputs = JSON.stringify([doc?.pack, doc?.profile, doc?.source?.tests, state.connection]);
  if (file === asked.file && inputs === asked.inputs) return;
  const isSameFile = file === asked.file;
  asked = { file, inputs };
  clearTimeout(timer);
  if (!doc?.pack || state.connection !== "open") {
    update({ gate: NO_VERDICT });
    return;
  }
  update({ gate: { ...(isSameFile ? state.gate : NO_VERDICT), status: "running" } });
  timer = setTimeout(runGate, PAUSE_MS);
}

async function runGate() {
  const request = asked;
  /** @type {Gate | null} */
  let gate;
  try {
    gate = await call("gate", { file: request.file });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const level = /** @type {const} */ ("error");
    gate = {
      ...NO_VERDICT,
      findings: error.findings.map((finding) => ({ ...finding, check: "gate", level, block: null })),
    };
  }
  if (gate && request === asked) update({ gate });
}

/** @param {GateFinding} finding */
function findingRow(finding) {
  const onclick = () => select(finding.block ? [finding.block] : []);
  const words = h(
    "span",
    { class: "grow" },
    h(
      "span",
      { class: "row" },
      h("strong", { class: "grow clipped" }, finding.block ?? "The document"),
      h("small", { class: "muted" }, finding.rule),
    ),
    h("span", {}, withCode(finding.found ? `${finding.found}.` : describeFinding(finding))),
    finding.found && h("span", { class: "muted" }, withCode(finding.hint)),
  );
  return h(
    "li",
    {},
    h("button", { type: "button", class: "finding quiet", onclick }, icon(finding.level), words),
    replayOfFinding(finding),
  );
}

/** @param {Gate["checks"][number]} check */
function checkRow(check) {
  const words = h(
    "span",
    {},
    h("strong", {}, check.name),
    " ",
    h("span", { class: "muted" }, check.summary),
    replayButtons(check.name),
  );
  return h("li", { class: "check" }, icon(CHECK_ICONS[check.status] ?? "info"), words);
}

/** @param {GateFinding[]} findings */
function countFindings(findings) {
  const counts = ["error", "warning"].map((level) => {
    const count = findings.filter((finding) => finding.level === level).length;
    return count && counted(count, level);
  });
  return counts.filter(Boolean).join(", ");
}

/** @param {HTMLElement} element */
function mount(element) {
  const verdict = h("span", { id: "verdict", class: "row grow", role: "status" });
  const findings = h("ul", { "aria-label": "Findings" });
  const replays = h("div", { class: "gate-replays" });
  const checks = h("ul", { "aria-label": "Checks", hidden: true });
  const toggle = h(
    "button",
    { type: "button", class: "quiet", "aria-pressed": false, "data-tip": "Show every check" },
    "Checks",
  );
  toggle.addEventListener("click", () => {
    checks.hidden = !checks.hidden;
    replays.hidden = !checks.hidden;
    toggle.ariaPressed = String(!checks.hidden);
  });
  const lists = h(
    "div",
    { class: "gate-lists", tabindex: 0, role: "group", "aria-label": "What the gate found" },
    findings,
    replays,
    checks,
  );
  fill(element, h("div", { class: "gate-bar row" }, verdict, toggle), lists);
  /** @type {GateFinding[] | null} */
  let shown = null;
  subscribe(["gate", "doc", "gone"], ({ gate, doc, gone }) => {
    const isOfEarlierSave = gate.status === "passed" && (gone || Boolean(doc?.errors.length));
    element.dataset.status = gate.status;
    fill(
      verdict,
      icon(isOfEarlierSave ? "info" : ICONS[gate.status]),
      h("strong", {}, isOfEarlierSave ? "The last good save passes" : VERDICTS[gate.status]),
      h("span", { class: "muted clipped" }, countFindings(gate.findings)),
    );
    if (gate.findings === shown) return;
    shown = gate.findings;
    fill(findings, gate.findings.map(findingRow));
    fill(replays, replayButtons("playthrough"));
    fill(checks, gate.checks.map(checkRow));
  });
}

function blocksWithFindings() {
  return [...new Set(state.gate.findings.flatMap((finding) => finding.block ?? []))];
}

addCommand({
  id: "next-finding",
  title: "Go to the next finding",
  icon: "warning",
  keys: ["F8"],
  when: () => blocksWithFindings().length > 0,
  run() {
    const blocks = blocksWithFindings();
    select([blocks[(blocks.indexOf(state.selection[0]) + 1) % blocks.length]]);
  },
});
addPanel({ slot: "findings", id: "findings", order: -1, when: () => state.doc?.pack, mount });
subscribe(["doc", "connection"], scheduleGate);
