/** Says, above the canvas, why what is shown may not be what is in the file. */

import { describeFinding } from "../core/dialogs.js";
import { byId, fill, h, withCode } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { showRefusal } from "../core/notices.js";
import { call } from "../core/server.js";
import { state, subscribe } from "../core/store.js";

/** @import {Child} from "../core/dom.js" */
/** @import {Doc, Finding} from "../core/types.js" */

/**
 * @param {"error" | "warning"} level
 * @param {string} heading
 * @param {...Child} details
 */
function banner(level, heading, ...details) {
  return h(
    "div",
    { class: `banner ${level}`, role: "alert" },
    icon(level),
    h("div", {}, h("strong", {}, heading), ...details),
  );
}

/** @param {Finding[]} findings */
function findingList(findings) {
  const lines = findings.map((finding) =>
    h(
      "li",
      {},
      finding.line && h("span", { class: "muted" }, `Line ${finding.line}:`),
      " ",
      withCode(describeFinding(finding)),
    ),
  );
  return h("ul", { tabindex: 0 }, lines);
}

/** @param {Doc} doc */
function brokenFile(doc) {
  const heading = doc.source
    ? `${doc.file} has errors. The picture is of its last good save.`
    : `${doc.file} has errors.`;
  const hasStalePins = !doc.readOnly && doc.errors.some((error) => error.path?.startsWith("/deps/"));
  const updatePins = () => call("update-pins", { file: doc.file }).catch(showRefusal);
  return banner(
    "error",
    heading,
    findingList(doc.errors),
    hasStalePins && h("button", { onclick: updatePins }, "Update its pins"),
  );
}

function currentBanners() {
  const { connection, doc, gone, library } = state;
  if (connection === "lost") {
    const advice = "Start it again, and open the address that it prints. Every finished edit is in its file.";
    return [banner("error", "The Studio is not answering.", h("p", {}, advice))];
  }
  if (library?.errors.length)
    return [banner("error", "The folder cannot be read.", findingList(library.errors))];
  if (!doc) return [];
  if (gone)
    return [
      banner(
        "error",
        `${doc.file} is gone.`,
        h("p", {}, "It was deleted, or moved out of the folder. This is its last picture."),
      ),
    ];
  const duplicate = library?.documents.find((row) => row.file === doc.file)?.duplicate;
  return [
    doc.errors.length > 0 && brokenFile(doc),
    duplicate &&
      banner("warning", "Two files have the same id.", h("p", {}, withCode(describeFinding(duplicate)))),
  ];
}

subscribe(["connection", "doc", "gone", "library"], () => fill(byId("notices"), currentBanners()));
