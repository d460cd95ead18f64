/** The map's canvas, with its tool bar and its palette. */

import { commandButton } from "../core/commands.js";
import { fill, h } from "../core/dom.js";
import { addPanel, forKinds } from "../core/layout.js";
import { state, subscribe } from "../core/store.js";
import { union } from "../paint/geometry.js";
import { Pen } from "../paint/pen.js";
import { listenToClipboard } from "./clipboard.js";
import { addMapCommands } from "./commands.js";
import { selectedPieces } from "./drafts.js";
import { drawFindings } from "./findings.js";
import { drawDrafts, drawUnseen } from "./marks.js";
import { mountPalette } from "./palette.js";
import { reveal, seenBoxes, shown, startPicture, trouble, view } from "./picture.js";
import { readout, showPlace, statusLine } from "./readout.js";
import { drawWires, showSignals, signalList } from "./signals.js";
import { drawGrid, drawGuides } from "./snapping.js";
import { picker } from "./tileset.js";
import { mountToolbar } from "./toolbar.js";
import { tool } from "./tools.js";

const isMap = forKinds("map");

addMapCommands();
listenToClipboard();
addPanel({ slot: "canvas", id: "map", when: isMap, mount: mountCanvas });
addPanel({ slot: "toolbar", id: "map-tools", when: isMap, mount: mountToolbar });
addPanel({
  slot: "library",
  id: "palette",
  title: "Add",
  order: 2,
  when: () => isMap() && !state.doc?.readOnly,
  mount: mountPalette,
});

/** @param {HTMLElement} element */
function mountCanvas(element) {
  const zoomButtons = ["zoom-out", "zoom-in", "fit"].map((id) => commandButton(`map-${id}`));
  const zoom = h("div", { class: "map-zoom" }, zoomButtons);
  fill(
    element,
    h("div", { class: "map-stage" }, view.element, trouble, signalList, picker, zoom, readout),
    statusLine,
  );
  view.overlays.push((context) => {
    const pen = new Pen(context, view);
    for (const draw of [drawGrid, drawUnseen, drawDrafts, drawFindings, drawWires]) draw(pen);
    tool.draw(pen);
    drawGuides(pen);
    showPlace();
  });
  startPicture();
  subscribe(["doc", "selection", "gate", "connection", "gone"], () => view.pointer.refresh());
  subscribe(["selection"], () => {
    const pieces = selectedPieces();
    if (pieces.length) reveal(union(pieces.flatMap(seenBoxes)));
    showSignals();
  });
  shown.events.addEventListener("change", showSignals);
  subscribe(["history"], showSignals);
}
