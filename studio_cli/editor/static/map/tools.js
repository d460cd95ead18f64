/** Holds which tool has the mouse. */

import { refreshButtons } from "../core/commands.js";
import { view } from "./picture.js";
import { showHint, showReadout } from "./readout.js";
import { selectTool } from "./selecting.js";
import { clearGuides } from "./snapping.js";

/** @import {Tool} from "../paint/pointer.js" */
/** @import {Pen} from "../paint/pen.js" */
/** @typedef {Tool & {draw: (pen: Pen) => void}} MapTool */

/** It fires "change" when another tool is taken. */
export const toolEvents = new EventTarget();
export let tool = selectTool;

/** @type {MapTool} */
export const panTool = {
  hover() {
    showHint("Drag to pan. V goes back to selecting.");
    return "grab";
  },
  draw: selectTool.draw,
};

/** @param {MapTool} chosen */
export function useTool(chosen = selectTool) {
  view.pointer.cancel();
  view.tool.hover?.(null);
  tool = view.tool = chosen;
  clearGuides();
  showReadout("");
  view.pointer.refresh();
  toolEvents.dispatchEvent(new Event("change"));
  refreshButtons();
}
