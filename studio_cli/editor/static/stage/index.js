/** The stage of a film, skin or taunt, with its switches. */

import { addCommand, commandButton, refreshButtons } from "../core/commands.js";
import { showChooser } from "../core/dialogs.js";
import { fill, h } from "../core/dom.js";
import { addIcons } from "../core/icons.js";
import { addPanel, forKinds } from "../core/layout.js";
import { GORE_LEVELS, TIERS, canEdit, setView, state, subscribe } from "../core/store.js";
import { player } from "../timeline/player.js";
import { hasStage, timeline } from "../timeline/tracks.js";
import { mountColours } from "./colours.js";
import { chosenFigures, drawHandles, marks } from "./handles.js";
import { startPicture, trouble, view } from "./picture.js";
import { strikePose } from "./posing.js";
import { tool } from "./tool.js";

const isFilm = forKinds("film");
const isSkin = forKinds("skin");
const hasPoses = forKinds("film", "taunt");

addIcons({
  "stage-mirror": "M8 1.5v13M5.5 4.5v7h-4zM10.5 4.5v7h4z",
  "stage-ghosts": "M3.5 13.5V7a4.5 4.5 0 019 0v6.5L10.2 12 8 13.5 5.8 12zM6.3 7h.1M9.7 7h.1",
});

addCommand({
  id: "stage-mirror",
  title: "Mirror, as when the fighter faces left",
  icon: "stage-mirror",
  keys: ["X"],
  when: hasStage,
  isOn: () => state.view.mirror,
  run: () => setView({ mirror: !state.view.mirror }),
});
addCommand({
  id: "stage-ghosts",
  title: "Show the poses of the keys before and after",
  icon: "stage-ghosts",
  keys: ["O"],
  when: () => hasPoses() && canEdit(),
  isOn: () => marks.showsGhosts,
  run() {
    marks.showsGhosts = !marks.showsGhosts;
    view.redraw();
  },
});
addCommand({
  id: "stage-whole",
  title: "Show the whole stage, and not the film's camera",
  icon: "fit",
  keys: ["C"],
  when: isFilm,
  isOn: () => state.view.cam === "fit",
  run() {
    view.camera = null;
    setView({ cam: state.view.cam === "fit" ? null : "fit" });
  },
});
addCommand({
  id: "stage-reset",
  title: "Undo the pan and zoom of the stage",
  keys: ["F"],
  when: hasStage,
  run: () => (view.camera = null),
});
addCommand({
  id: "stage-pose",
  title: "Give the selected figure a named pose",
  icon: "taunt",
  keys: ["P"],
  when: () => hasPoses() && canEdit() && chosenFigures().length === 1,
  run: choosePose,
});

addPanel({ slot: "canvas", id: "stage", when: hasStage, mount: mountStage });
addPanel({ slot: "toolbar", id: "stage-switches", when: hasStage, mount: mountSwitches });
addPanel({ slot: "toolbar", id: "stage-colours", order: 1, when: isSkin, mount: mountColours });

function choosePose() {
  const [{ id }] = chosenFigures();
  const poses = Object.keys(state.profile?.rig.poses ?? {});
  showChooser(
    "Pose at the playhead",
    poses.map((name) => ({ label: name, run: () => strikePose(id, `builtin:${name}`) })),
  );
}

/** @param {HTMLElement} element */
function mountStage(element) {
  const reset = commandButton("stage-reset", { label: "Reset view", class: "stage-reset" });
  fill(element, view.element, trouble, reset);
  view.tool = tool;
  view.pansWithSpace = false;
  view.overlays.push(drawHandles);
  view.addEventListener("paint", () => {
    const isFollowing = !view.scene || view.camera === view.scene.camera;
    reset.hidden = isFollowing || Boolean(marks.readout);
    if (!player.isRunning) refreshButtons();
  });
  startPicture();
  player.events.addEventListener("change", () => view.redraw());
  subscribe(["selection", "connection", "gone"], () => view.redraw());
}

/**
 * Returns a list that sets one of the view's switches.
 * @param {"gore" | "tier" | "version"} name
 * @param {string} label
 * @param {() => string[]} choicesNow With one or none, the list is hidden. Empty text is the default.
 */
function switchList(name, label, choicesNow) {
  const list = h("select", { onchange: () => setView({ [name]: list.value }) });
  const element = h("label", { class: "stage-switch row" }, h("span", { class: "muted" }, label), list);
  let shownChoices = "";
  function refresh() {
    const choices = choicesNow();
    element.hidden = choices.length < 2;
    const words = choices.map((value) => value || (isSkin() ? "everything" : "usual"));
    if (String(words) !== shownChoices) {
      shownChoices = String(words);
      fill(
        list,
        choices.map((value, index) => h("option", { value }, words[index])),
      );
    }
    list.value = choices.includes(state.view[name]) ? state.view[name] : "";
  }
  subscribe(["view"], refresh);
  timeline.events.addEventListener("change", refresh);
  return element;
}

/** @param {HTMLElement} element */
function mountSwitches(element) {
  const whole = commandButton("stage-whole");
  const posing = [commandButton("stage-ghosts"), commandButton("stage-pose", { label: "Pose" })];
  fill(
    element,
    switchList("version", "Show", () => ["", ...timeline.versions]),
    switchList("gore", "Gore", () => GORE_LEVELS),
    switchList("tier", "Tier", () => TIERS),
    commandButton("stage-mirror"),
    whole,
    posing,
  );
  subscribe(["doc"], () => {
    whole.hidden = !isFilm();
    for (const button of posing) button.hidden = !hasPoses() || Boolean(state.doc?.readOnly);
  });
}
