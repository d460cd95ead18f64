// All that comes from documents reaches the page as text nodes, never as markup.

import { drawGraph, showSignals } from "./logic.js";

const TICKS_PER_SECOND = 60, MAP_TICKS = 60 * TICKS_PER_SECOND, RETRY_MS = 1000;
const page = Object.fromEntries([...document.querySelectorAll("[id]")].map((node) => [node.id, node]));

let listing = { documents: [], errors: [] };
// The document on show, as the listing has it, and the time on it. No time means its best moment.
let current = null, tick = null;
let signals = {}, drawErrors = [], playing = null, drawing = Promise.resolve(), queued = null;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

async function ask(path, query) {
  return (await fetch(`${path}?${new URLSearchParams(query)}`)).json();
}

// Resolves to an answer about the document on show, or to null if another is on show by then.
async function askAbout(path, query = []) {
  if (!current?.item) return null;
  const { file, version } = current;
  const answer = await ask(path, [["file", file], ...query]).catch(() => null);
  return current?.file === file && current.version === version ? answer : null;
}

function showFindings(list, findings) {
  list.replaceChildren(...findings.map((finding) => {
    const item = document.createElement("li");
    const place = finding.line ? `line ${finding.line}:${finding.column ?? 1}` : "";
    const file = finding.file?.split(/[\\/]/).pop();
    item.append(
      element("p", [file, place, finding.rule].filter(Boolean).join(" · "), "where"),
      element("p", finding.found ?? "", "found"),
      element("p", finding.hint),
      element("p", finding.allowed ? `Allowed: ${finding.allowed}` : "", "allowed"),
    );
    return item;
  }));
}

function showErrors() {
  showFindings(page.errors, [...listing.errors, ...(current?.errors ?? []), ...drawErrors]);
  page.notice.textContent = notice();
  page.notice.hidden = !page.notice.textContent;
}

function notice() {
  if (!current) return "There is no document here yet. Make one with: studio new map my-map";
  if (!current.errors.length) return "";
  return current.item ? "This save has errors. What follows them is of the last good one." : "This document has errors.";
}

function showDocuments() {
  page.documents.replaceChildren(...listing.documents.map(({ file, errors }) => {
    const link = element("a", errors.length ? `✗ ${file}` : file, errors.length ? "broken" : "");
    link.href = `#${new URLSearchParams({ file })}`;
    if (file === current.file) link.setAttribute("aria-current", "page");
    const item = document.createElement("li");
    item.append(link);
    return item;
  }));
}

async function drawFrame() {
  const answer = await askAbout("/frame", [...new FormData(page.options), ["tick", tick ?? ""]]);
  if (!answer) return;
  const hadErrors = drawErrors.length;
  drawErrors = answer.errors ?? [];
  if (hadErrors || answer.errors) showErrors();
  if (answer.errors) return setPlaying(false);
  page.picture.src = answer.image;
  page.picture.dataset.hash = answer.hash;
  page.time.max = answer.length ?? MAP_TICKS;
  if (!queued) page.time.value = answer.tick;
  page.clock.value = `${(answer.tick / TICKS_PER_SECOND).toFixed(2)}s`;
  signals = answer.signals;
  showSignals(page.graph, signals);
}

// One request is out at a time, and the next is for wherever the scrubber is by then.
function redraw() {
  queued ??= drawing.then(() => {
    queued = null;
    drawing = drawFrame();
    return drawing;
  });
  return queued;
}

async function setPlaying(on) {
  const run = on ? { started: performance.now(), from: page.time.valueAsNumber } : null;
  playing = run;
  page.play.textContent = on ? "Pause" : "Play";
  while (run && playing === run) {
    const elapsed = Math.round((performance.now() - run.started) * TICKS_PER_SECOND / 1000);
    tick = (run.from + elapsed) % (Number(page.time.max) + 1);
    await redraw();
  }
}

async function showLogic() {
  const diagram = await askAbout("/logic");
  if (!diagram?.boxes) return;
  page.logic.hidden = !diagram.boxes.length;
  drawGraph(page.graph, diagram);
  showSignals(page.graph, signals);
}

async function showGate() {
  const report = await askAbout("/gate");
  if (!report) return;
  page.verdict.textContent = report.passed ? "The gate passes" : "The gate fails";
  page.verdict.className = report.passed ? "pass" : "fail";
  showFindings(page.failures, report.findings ?? report.errors);
  page.checks.replaceChildren(...(report.checks ?? []).map(({ name, status, summary }) => {
    const mark = { pass: "✓", fail: "✗" }[status] ?? "not checked:";
    return Object.assign(element("li", `${mark} ${name}`, status), { title: summary });
  }));
}

async function show() {
  const before = current, wanted = new URLSearchParams(location.hash.slice(1)).get("file") ?? before?.file;
  current = listing.documents.find(({ file }) => file === wanted) ?? listing.documents[0] ?? null;
  const moved = current?.file !== before?.file;
  if (moved) [tick, drawErrors] = [null, []];
  if (moved || !current?.item) setPlaying(false);
  page.title.textContent = current?.title ?? current?.file ?? "Packhouse studio";
  page.item.textContent = current?.item ?? "";
  page.viewer.hidden = !current?.item;
  page.overlays.hidden = current?.kind !== "map";
  showDocuments();
  showErrors();
  if (!current?.item || (!moved && current.version === before.version)) return;
  Object.assign(page.verdict, { textContent: "Running the gate…", className: "" });
  page.failures.replaceChildren();
  page.checks.replaceChildren();
  // The picture comes first: the gate would hold it up.
  await redraw();
  await Promise.all([showLogic(), showGate()]);
}

async function follow() {
  for (let after = ""; ;) {
    try {
      listing = await ask("/documents", { after });
      // A server that was started again counts its versions from the beginning.
      if (after === "" && current) current.version = null;
      after = listing.version;
      page.connection.textContent = "Watching for saves";
      show();
    } catch {
      after = "";
      page.connection.textContent = "Not connected. Is studio serve running?";
      setPlaying(false);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

page.play.addEventListener("click", () => setPlaying(!playing));
page.time.addEventListener("input", () => {
  setPlaying(false);
  tick = page.time.valueAsNumber;
  redraw();
});
page.options.addEventListener("change", redraw);
page.options.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", show);
follow();
