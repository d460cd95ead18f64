/** What the mouse does in the graph: it drags wires, selects, pans and zooms. */

import { runCommand } from "../core/commands.js";
import { followPress, isAdding, readWheel } from "../core/gestures.js";
import { canEdit, select, state, toggled } from "../core/store.js";
import { panBy, pointUnder, reveal, zoomBy } from "./camera.js";
import { boxOf, curve, draft, drawn, partAt, pointOf, surface } from "./drawing.js";
import { refuserFor } from "./fitting.js";
import { selectWire, shown } from "./model.js";
import { sayRefusal } from "./why.js";
import { chooseForPort, connect } from "./wiring.js";

/** @import {Gesture} from "../core/gestures.js" */
/** @import {End} from "./model.js" */

export function listenToPointer() {
  let cancelGesture = () => {};
  shown.events.addEventListener("graph", () => cancelGesture());
  surface.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    const { end } = partAt(event.target);
    const isWiring = end && event.button === 0 && canEdit() && state.mode !== "play";
    cancelGesture = followPress(event, isWiring ? wireGesture(end) : panGesture(event));
  });
  surface.addEventListener("dblclick", (event) => {
    const { id } = partAt(event.target);
    if (id) reveal(boxOf(id));
    else if (event.target === surface) runCommand("graph-add");
  });
  surface.addEventListener("wheel", turnWheel, { passive: false });
}

/** @param {WheelEvent} event */
function turnWheel(event) {
  event.preventDefault();
  const { pan, zoom } = readWheel(event);
  if (pan) panBy(...pan);
  else zoomBy(zoom, pointUnder(event));
}

/**
 * @param {PointerEvent} press
 * @returns {Gesture}
 */
function panGesture(press) {
  const { id, wire } = partAt(press.target);
  let last = press;
  return {
    drag(event) {
      panBy(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    },
    click() {
      if (press.button !== 0) return;
      if (!id) select([]);
      else select(isAdding(press) ? toggled(state.selection, id) : [id]);
      selectWire(wire ?? null);
    },
  };
}

/**
 * @param {End} start
 * @returns {Gesture}
 */
function wireGesture(start) {
  const refusalAt = refuserFor(shown.graph, start);
  const fitting = [...shown.graph.ends.values()].filter((end) => !refusalAt(end));
  /** @param {boolean} isLit */
  function light(isLit) {
    surface.classList.toggle("wiring", isLit);
    for (const end of fitting) drawn.ports.get(end.address)?.toggleAttribute("data-fits", isLit);
  }
  function tidy() {
    light(false);
    sayRefusal(null);
    draft.removeAttribute("d");
  }
  /**
   * Returns the port under the mouse. Elsewhere on a card, it is the card's only port that fits.
   * @param {PointerEvent} event
   */
  function endUnder(event) {
    const { end, id } = partAt(document.elementFromPoint(event.clientX, event.clientY));
    const onCard = fitting.filter((each) => each.owner === id);
    return end ?? (onCard.length === 1 ? onCard[0] : undefined);
  }
  return {
    drag(event) {
      light(true);
      const end = endUnder(event);
      sayRefusal(end && end !== start ? refusalAt(end) : null);
      const tip = end && fitting.includes(end) ? pointOf(end) : pointUnder(event);
      draft.setAttribute("d", `M${pointOf(start).join(" ")}${curve(pointOf(start), tip)}`);
    },
    drop(event) {
      tidy();
      const end = endUnder(event);
      if (end && end !== start) connect(start, end);
      else if (!end && surface.contains(document.elementFromPoint(event.clientX, event.clientY))) {
        chooseForPort(start);
      }
    },
    click: () => chooseForPort(start),
    cancel: tidy,
  };
}
