/** The commands of the timeline and its playhead. */

import { addCommand } from "../core/commands.js";
import { showChooser } from "../core/dialogs.js";
import { edit } from "../core/edits.js";
import { addIcons } from "../core/icons.js";
import { canEdit, select, state } from "../core/store.js";
import { addAtPlayhead, chooseBlock, markSpec } from "./adding.js";
import { mainSpans, snapping } from "./gestures.js";
import { addKey, deleteKeys, easeKeys, easeOf } from "./keys.js";
import { pause, player, run, seek } from "./player.js";
import { retimeKeys, retimeSpans, retimingOps } from "./retiming.js";
import { zoomBy } from "./sheet.js";
import { hasStage, inTurn, keysOf, pick, pickedKeys, selectedTracks, timeline } from "./tracks.js";

/** @import {Command} from "../core/commands.js" */

const LARGE_STEP = 6;
const ZOOM_STEP = 1.5;
const within = ".timeline";

addIcons({
  "time-back": "M10 4L6 8l4 4",
  "time-loop": "M3 7.5V7a3 3 0 013-3h7M11 2l2 2-2 2M13 8.5V9a3 3 0 01-3 3H3M5 14l-2-2 2-2",
  "time-key": "M6.5 5L11 9.5 6.5 14 2 9.5zM12.5 1.5v4M10.5 3.5h4",
  "time-mark": "M4 14V2.5M4 3h8.5l-2 2.7 2 2.8H4",
  "time-in": "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.4 10.4l3.3 3.3M5 7h4M7 5v4",
  "time-out": "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9zM10.4 10.4l3.3 3.3M5 7h4",
});

/**
 * @param {string} name
 * @param {string} title
 * @param {string[] | undefined} keys
 * @param {() => unknown} action
 * @param {Partial<Command>} [more]
 */
function add(name, title, keys, action, more = {}) {
  const when = () => hasStage() && (!more.when || more.when());
  addCommand({ id: `time-${name}`, title, keys, run: action, ...more, when });
}

const hasKeys = () => canEdit() && pickedKeys().length > 0;
const hasBlocks = () => canEdit() && state.selection.length > 0;

add("run", "Play or pause", ["Space", "K"], () => (player.isRunning ? pause() : run()), { icon: "play" });
add("start", "Go to the start", ["Home"], () => seek(0), { icon: "to-start" });
add("end", "Go to the end", ["End"], () => seek(timeline.length));
add("back", "Step back one tick", [","], () => seek(state.tick - 1), { icon: "time-back" });
add("forward", "Step on one tick", ["."], () => seek(state.tick + 1), { icon: "right" });
add("previous-key", "Go to the previous key", ["<"], () => goToKey(-1));
add("next-key", "Go to the next key", [">"], () => goToKey(1));
add("loop", "Loop", ["L"], () => (player.loops = !player.loops), {
  icon: "time-loop",
  isOn: () => player.loops,
});
add("snap", "Snap to marks and the playhead", ["S"], () => (snapping.isOn = !snapping.isOn), {
  icon: "magnet",
  isOn: () => snapping.isOn,
});
add("zoom-in", "Zoom the timeline in", ["+", "="], () => zoomBy(ZOOM_STEP), { icon: "time-in" });
add("zoom-out", "Zoom the timeline out", ["-"], () => zoomBy(1 / ZOOM_STEP), { icon: "time-out" });
add("fit", "Show the whole timeline", ["0"], () => zoomBy(null));

add("add", "Add a block at the playhead", ["A"], chooseBlock, { icon: "add", when: canEdit });
add("mark", "Add a mark at the playhead", ["M"], addMark, {
  icon: "time-mark",
  when: () => canEdit() && markSpec(),
});
add("key", "Add a key to the selected block", ["I"], addKeyAtPlayhead, {
  icon: "time-key",
  when: () => canEdit() && selectedTracks().at(-1)?.lanes.length,
});
add("delete-keys", "Delete the picked keys", ["Delete", "Backspace"], deleteKeys, {
  within: "body",
  when: hasKeys,
});
add("ease", "Ease the picked keys", ["E"], chooseEase, { when: hasKeys });
add("all", "Pick all keys of the selection", ["Mod+A"], pickAll, { within });
add("trim-start", "Start the selection at the playhead", ["["], () => trim("left"), { when: hasBlocks });
add("trim-end", "End the selection at the playhead", ["]"], () => trim("right"), { when: hasBlocks });
add("earlier", "Move one tick earlier", ["ArrowLeft"], () => nudge(-1), { within });
add("later", "Move one tick later", ["ArrowRight"], () => nudge(1), { within });
add("much-earlier", "Move 0.1 s earlier", ["Shift+ArrowLeft"], () => nudge(-LARGE_STEP), { within });
add("much-later", "Move 0.1 s later", ["Shift+ArrowRight"], () => nudge(LARGE_STEP), { within });
add("above", "Select the track above", ["ArrowUp"], () => selectNeighbour(-1), { within });
add("below", "Select the track below", ["ArrowDown"], () => selectNeighbour(1), { within });

function addMark() {
  const spec = markSpec();
  if (spec) addAtPlayhead(spec);
}

function addKeyAtPlayhead() {
  const { id, lanes } = selectedTracks().slice(-1)[0];
  const { tick } = state;
  const choices = lanes.map(({ param }) => ({ label: param, run: () => addKey(id, param, tick) }));
  if (choices.length === 1) choices[0].run();
  else showChooser("Add a key to", choices);
}

function chooseEase() {
  const choices = easeOf(pickedKeys()[0]).choices.map((ease) => ({ label: ease, run: () => easeKeys(ease) }));
  showChooser("Ease into the key", choices);
}

/** Returns the selected tracks' keys in order of time, or every track's if those have none. */
function keysInReach() {
  const own = selectedTracks().flatMap((track) => keysOf(track));
  const keys = own.length ? own : timeline.tracks.flatMap((track) => keysOf(track));
  return keys.sort((a, b) => a.tick - b.tick);
}

function pickAll() {
  pick(keysInReach().map((key) => key.name));
}

/** @param {1 | -1} direction */
function goToKey(direction) {
  const keys = keysInReach();
  const key =
    direction > 0
      ? keys.find(({ tick }) => tick > state.tick)
      : keys.findLast(({ tick }) => tick < state.tick);
  if (!key) return;
  if (state.selection.includes(key.track.id)) pick([key.name]);
  seek(key.tick);
}

/**
 * Moves the picked keys, or else the selected blocks, or else the playhead.
 * @param {number} ticks
 */
function nudge(ticks) {
  if (!hasBlocks()) return seek(state.tick + ticks);
  inTurn(() => {
    const keys = pickedKeys();
    const plan = keys.length ? retimeKeys(keys) : retimeSpans(mainSpans(selectedTracks()), "whole");
    return edit(retimingOps(plan, ticks));
  });
}

/** @param {"left" | "right"} part */
function trim(part) {
  const { tick } = state;
  inTurn(() => {
    const ops = selectedTracks().flatMap((track) => {
      const span = track.spans.find((each) => each[part].length > 0);
      if (!span) return [];
      const edge = part === "left" ? span.start : (span.end ?? timeline.length);
      return retimingOps(retimeSpans([{ track, span }], part), tick - edge);
    });
    return edit(ops);
  });
}

/** @param {1 | -1} step */
function selectNeighbour(step) {
  const ids = timeline.tracks.map((track) => track.id);
  const next = ids[ids.indexOf(state.selection.at(-1) ?? "") + step];
  if (next) select([next]);
}
