/** Marks the gate's findings on the blocks that they are about. */

import { state } from "../core/store.js";
import { grown, middle, overlaps } from "../paint/geometry.js";
import { COLOURS } from "../paint/pen.js";
import { currentPiece } from "./drafts.js";
import { millimetresIn, seenBoxes, visibleBox } from "./picture.js";

/** @import {GateFinding} from "../core/types.js" */
/** @import {Box} from "../paint/scene.js" */
/** @import {Pen} from "../paint/pen.js" */

/** More would hide the map. The list of findings has them all. */
const MAX_MARKS = 100;
const POINT_IN_PATH = /^\/blocks\/\d+\/p\/[^/]+\/(\d+)/;

/** @param {Pen} pen */
export function drawFindings(pen) {
  // While the gate runs again, its last findings may be out of date.
  pen.context.globalAlpha = state.gate.status === "running" ? 0.5 : 1;
  const inView = visibleBox();
  for (const { box, findings } of marks()) {
    if (!overlaps(box, inView)) continue;
    const around = grown(box, millimetresIn(4));
    const colour = findings.some((finding) => finding.level === "error") ? COLOURS.error : COLOURS.warning;
    pen.box(around, { colour, width: 2 });
    const rules = new Map(findings.map(({ rule, level }) => [rule, { text: rule, colour: COLOURS[level] }]));
    pen.tags([middle(around)[0], around.y1], [...rules.values()]);
  }
  pen.context.globalAlpha = 1;
}

/** Returns the box of each block or spawn that has findings, with those findings. */
function marks() {
  /** @type {Map<string, {box: Box, findings: GateFinding[]}>} */
  const byPlace = new Map();
  for (const finding of state.gate.findings.slice(0, MAX_MARKS)) {
    const piece = currentPiece(finding.block ?? "");
    if (!piece) continue;
    const boxes = seenBoxes(piece);
    const point = piece.body?.isLoose ? finding.path?.match(POINT_IN_PATH)?.[1] : undefined;
    for (const [index, box] of boxes.entries()) {
      if (point !== undefined && Number(point) !== index) continue;
      const place = `${piece.id} ${index}`;
      byPlace.set(place, { box, findings: [...(byPlace.get(place)?.findings ?? []), finding] });
    }
  }
  return byPlace.values();
}
