/** The buttons in the findings panel that play a replay on the map. */

import { h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { state } from "../core/store.js";
import { chooseReplay, gateReplays, scenarioReplays } from "./replays.js";
import { endRun } from "./run.js";

/** @import {GateFinding} from "../core/types.js" */
/** @import {Replay} from "./replays.js" */

/** @type {Record<string, () => Replay[]>} */
const REPLAYS_BY_CHECK = { playthrough: gateReplays, scenarios: scenarioReplays };

/**
 * Returns a button for each replay of one of the gate's checks, or null if it has none.
 * @param {string} check
 */
export function replayButtons(check) {
  const replays = state.doc?.kind === "map" ? REPLAYS_BY_CHECK[check]?.() : null;
  if (!replays?.length) return null;
  return h(
    "span",
    { class: "replays" },
    replays.map((replay) => replayButton(replay, replay.title)),
  );
}

/**
 * Returns a button that plays the scenario that a finding is about, or null if it is about none.
 * @param {GateFinding} finding
 */
export function replayOfFinding({ path }) {
  const [, key, index] = (path ?? "").split("/");
  const replay = state.doc?.kind === "map" && key === "tests" && scenarioReplays()[Number(index)];
  return replay ? h("span", { class: "replays" }, replayButton(replay, "Watch this scenario")) : null;
}

/**
 * @param {Replay} replay
 * @param {string} label
 */
function replayButton(replay, label) {
  const onclick = () => {
    if (state.mode === "play") endRun();
    chooseReplay(replay.id);
  };
  const props = { type: "button", class: "replay quiet", "data-tip": "Watch it on the map", onclick };
  return h("button", props, icon("play"), h("span", { class: "clipped" }, label));
}
