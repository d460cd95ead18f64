/** Publishes to the test channel, and asks for live. */

import { addCommand, commandButton } from "../core/commands.js";
import { describeFinding, iconLine, labelled, problemLine, showDialog } from "../core/dialogs.js";
import { fill, h, withCode } from "../core/dom.js";
import { editsSettled } from "../core/edits.js";
import { addIcons, icon } from "../core/icons.js";
import { addPanel } from "../core/layout.js";
import { Refusal, call } from "../core/server.js";
import { canEdit, state, subscribe } from "../core/store.js";

/** @import {Child} from "../core/dom.js" */
/** @import {Finding} from "../core/types.js" */
/** @typedef {{revision: number, hash: string, status: string, limited: boolean}} Revision */

const UTC_TIME = /\d{4}-\d\d-\d\dT[\d:.]+Z/g;
const LOCAL_TIME = new Intl.DateTimeFormat("en-GB", {
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  timeZoneName: "short",
});

addIcons({ live: "M8 2a6 6 0 100 12A6 6 0 008 2zM2 8h12M8 2c-3 3.5-3 8.5 0 12M8 2c3 3.5 3 8.5 0 12" });
addCommand({
  id: "publish",
  title: "Publish to test",
  icon: "publish",
  keys: ["Mod+Shift+U"],
  when: canEdit,
  run: showPublish,
});
addCommand({ id: "ask-for-live", title: "Ask for live", icon: "live", when: canEdit, run: showAskForLive });
addPanel({
  slot: "header",
  id: "publish",
  order: 10,
  when: () => !state.readOnly,
  mount: (element) =>
    fill(
      element,
      commandButton("publish", { label: "Publish to test" }),
      commandButton("ask-for-live", { label: "Ask for live" }),
    ),
});

async function showPublish() {
  await editsSettled();
  const documents = documentChoice();
  const onDemand = h("input", { type: "checkbox" });
  const warning = h("div", { class: "gate-warning", role: "status" });
  const stopWarning = subscribe(["gate"], () => fill(warning, gateWarning()));
  const dialog = showDialog({
    title: "Publish to test",
    body: [
      h("p", { class: "muted" }, "Test phones get it at their next check. It must pass the gate."),
      warning,
      documents.element,
      h("label", { class: "row" }, onDemand, "Phones fetch it only when they need it"),
      registryStatus(),
    ],
    action: "Publish",
    submit: async () =>
      showOutcome(
        "It is on test",
        await call("publish", { documents: documents.read(), onDemand: onDemand.checked }),
      ),
  });
  dialog.addEventListener("close", stopWarning);
}

/** Returns lines that say so if the open document fails the gate, with its first error. */
function gateWarning() {
  const { gate, doc } = state;
  if (gate.status !== "failed") return [];
  const errors = gate.findings.filter(({ level }) => level === "error");
  return [
    h("strong", {}, `“${doc?.title}” fails the gate, so it would be refused.`),
    errors.slice(0, 1).map(problemLine),
    errors.length > 1 && h("p", { class: "muted" }, `The list of findings has ${errors.length - 1} more.`),
  ];
}

async function showAskForLive() {
  await editsSettled();
  const documents = documentChoice();
  const name = h("input", { autofocus: true, placeholder: state.doc?.title });
  const limits = limitFields();
  showDialog({
    title: "Ask for live",
    body: [
      h("p", { class: "muted" }, "An approver decides. Each document must be on test as it now stands."),
      labelled("Name of the release", name),
      documents.element,
      limits.element,
      registryStatus(limits.remindOfLimits),
    ],
    action: "Ask for approval",
    submit: async () =>
      showOutcome(
        "It waits for approval",
        await call("ask-for-live", {
          documents: documents.read(),
          name: name.value || name.placeholder,
          ...limits.read(),
        }),
      ),
  });
}

/** Returns the list of documents to send. The open one is ticked, with those that it pins. */
function documentChoice() {
  const { doc, library } = state;
  const pinned = Object.keys(doc?.source?.deps ?? {});
  const rows = (library?.documents ?? [])
    .filter((row) => row.item)
    .map((row) => (row.file === doc?.file ? doc : row));
  const choices = rows.map((row) => {
    const box = h("input", { type: "checkbox", checked: row === doc || pinned.includes(row.item ?? "") });
    const line = h(
      "label",
      { class: "row" },
      box,
      row.kind && icon(row.kind),
      h("span", { class: "grow clipped" }, row.title),
      h("span", { class: "muted" }, row.item),
    );
    return { row, box, line };
  });
  const ticked = choices.filter(({ box }) => box.checked).map(({ line }) => line);
  const others = choices.filter(({ box }) => !box.checked).map(({ line }) => line);
  const more = others.length > 0 && h("details", {}, h("summary", {}, "Add other documents"), others);
  return {
    element: h("div", { class: "to-publish" }, ticked, more),
    read: () =>
      Object.fromEntries(choices.filter(({ box }) => box.checked).map(({ row }) => [row.file, row.version])),
  };
}

/** Returns the fields for when a release runs and who gets it. */
function limitFields() {
  const at = h("input", { type: "datetime-local" });
  const until = h("input", { type: "datetime-local" });
  const preload = h("input", { type: "checkbox" });
  const platforms = (state.profile?.platforms ?? []).map((value) => h("input", { type: "checkbox", value }));
  const regions = h("input", { placeholder: "All, or such as DE, FR" });
  const appVersion = h("input", { placeholder: "All, or such as >=2.3,<3" });
  const tags = h("input", { placeholder: "Everyone, or such as beta" });
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const reminder = h("div", { role: "status", hidden: true });
  const element = h(
    "details",
    { class: "limits" },
    h("summary", {}, "Limit when it runs, or who gets it"),
    reminder,
    h(
      "div",
      { class: "pair" },
      labelled("Starts", at, "Empty: on approval."),
      labelled("Ends", until, `Empty: never. Times are ${zone}.`),
    ),
    h("label", { class: "row" }, preload, "Phones fetch it before the start. Anyone can then read it early."),
    h(
      "div",
      { class: "row", role: "group", "aria-label": "Platforms" },
      "Only on:",
      platforms.map((box) => h("label", { class: "row" }, box, box.value)),
    ),
    h("div", { class: "pair" }, labelled("Regions", regions), labelled("App versions", appVersion)),
    labelled("Tags", tags),
  );
  // A half-typed date stops the form, and the browser can say why only if the field is in sight.
  element.addEventListener("invalid", () => (element.open = true), { capture: true });
  const read = () => ({
    at: at.value && new Date(at.value).toISOString(),
    until: until.value && new Date(until.value).toISOString(),
    preload: preload.checked,
    platforms: platforms.filter((box) => box.checked).map((box) => box.value),
    regions: wordsOf(regions.value),
    appVersion: appVersion.value.trim(),
    tags: wordsOf(tags.value),
  });
  /**
   * Opens the fields if the document has a limited release, since a fix with no limits would lie under it.
   * @param {Revision[]} revisions
   */
  function remindOfLimits(revisions) {
    const limited = revisions.find((revision) => revision.limited);
    if (!limited) return;
    const text =
      `r${limited.revision} is in a limited release. To fix it, give the same end and audience. ` +
      "With no limits, this version lies under that release, and stays for good.";
    fill(reminder, iconLine("warning", text));
    reminder.hidden = false;
    element.open = true;
  }
  return { element, read, remindOfLimits };
}

/** @param {string} text */
function wordsOf(text) {
  return text.split(/[\s,]+/).filter(Boolean);
}

/**
 * Returns an element that will say which registry is used, and where the open document stands there.
 * @param {(revisions: Revision[]) => void} [onAnswer]
 */
function registryStatus(onAnswer) {
  const element = h("div", { class: "registry" }, h("p", { class: "muted" }, "Asking the registry…"));
  /** @param {{address: string, revisions: Revision[]}} registry */
  function show({ address, revisions }) {
    const lines = revisions.map(({ revision, hash, status }) =>
      h(
        "p",
        {},
        h("strong", {}, `r${revision} `),
        hash === state.doc?.pack && "(this version) ",
        withLinks(withLocalTimes(status)),
      ),
    );
    fill(
      element,
      h("p", { class: "muted" }, address),
      lines.length > 0 ? lines : h("p", {}, "It has never been published."),
    );
    onAnswer?.(revisions);
  }
  call("registry", { file: state.file }).then(show, (error) => {
    if (!(error instanceof Refusal)) throw error;
    fill(element, error.findings.map(problemLine));
  });
  return element;
}

/**
 * @param {string} title
 * @param {{text: string, warnings: Finding[]}} outcome
 */
function showOutcome(title, { text, warnings }) {
  const lines = withLocalTimes(text)
    .split("\n")
    .map((line) => iconLine("passed", withLinks(line)));
  const cautions = warnings.map((warning) => iconLine("warning", withCode(describeFinding(warning))));
  showDialog({ title, body: [lines, cautions] });
}

/**
 * Returns a command's text with its times in the browser's zone, which is the zone of the dialog's fields.
 * @param {string} text
 */
function withLocalTimes(text) {
  return text.replace(UTC_TIME, (time) => {
    const date = new Date(time);
    // A release's name may only look like a time.
    return Number.isNaN(date.getTime()) ? time : LOCAL_TIME.format(date);
  });
}

/**
 * Returns a line of a command's text, with the address that ends it as a link.
 * @param {string} line
 * @returns {Child}
 */
function withLinks(line) {
  const [, before, address, after] = /^(.*\s)(https?:\/\/\S+)( \(.*\))?$/.exec(line) ?? [];
  return address
    ? [
        before,
        h("a", { href: address, target: "_blank", rel: "noreferrer" }, "its page in the registry"),
        after,
      ]
    : line;
}
