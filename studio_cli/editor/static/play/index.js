/** Playing a map, and watching its matches. */

import { addCommand, commandButton } from "../core/commands.js";
import { fill } from "../core/dom.js";
import { addIcons } from "../core/icons.js";
import { addPanel, forKinds } from "../core/layout.js";
import { canEdit, state, subscribe } from "../core/store.js";
import { keepRun } from "./keeping.js";
import { lastRun } from "./replays.js";
import { endRun, isFollowing, run, setPaused, startRun, switchCamera } from "./run.js";
import { canScrub, mountScrubber } from "./scrubber.js";
import { mountKeys, mountPlayTools, mountStage } from "./stage.js";

const isMap = forKinds("map");
const isPlaying = () => state.mode === "play";
const duringPlay = { when: isPlaying, inPlay: true };

addIcons({
  follow: "M2 5.5v-3h3M11 2.5h3v3M14 10.5v3h-3M5 13.5H2v-3M8 6.3a1.7 1.7 0 100 3.4 1.7 1.7 0 000-3.4z",
  keep: "M4 2.5h8v11l-4-3-4 3z",
});
addCommand({
  id: "play",
  title: "Play the map",
  icon: "play",
  keys: ["P", "Mod+Enter"],
  when: () => canScrub() && state.connection === "open" && !state.gone,
  run: startRun,
});
addCommand({
  id: "play-stop",
  title: "Stop playing",
  icon: "stop",
  keys: ["Escape"],
  ...duringPlay,
  run: endRun,
});
addCommand({
  id: "play-pause",
  title: "Pause",
  icon: "pause",
  keys: ["P"],
  ...duringPlay,
  isOn: () => run.isPaused,
  run: () => setPaused(!run.isPaused),
});
addCommand({
  id: "play-restart",
  title: "Restart",
  icon: "reset",
  keys: ["R"],
  ...duringPlay,
  run: startRun,
});
addCommand({
  id: "play-camera",
  title: "Follow your fighter, or show the whole map",
  icon: "follow",
  keys: ["C"],
  ...duringPlay,
  isOn: isFollowing,
  run: switchCamera,
});
addCommand({
  id: "keep-run",
  title: "Keep the run as a scenario",
  icon: "keep",
  keys: ["Shift+K"],
  inPlay: true,
  when: () => isMap() && canEdit() && (isPlaying() || lastRun()),
  run: keepRun,
});

/** @param {HTMLElement} element */
function mountPlayButton(element) {
  const play = commandButton("play", { label: "Play" });
  const stop = commandButton("play-stop", { label: "Stop" });
  fill(element, play, stop);
  subscribe(["mode"], () => {
    play.hidden = isPlaying();
    stop.hidden = !isPlaying();
    document.body.classList.toggle("playing", isPlaying());
  });
}

addPanel({ slot: "header", id: "play-button", order: 5, when: isMap, mount: mountPlayButton });
addPanel({ slot: "toolbar", id: "play-tools", when: isPlaying, mount: mountPlayTools });
addPanel({ slot: "canvas", id: "play", order: 10, when: isPlaying, mount: mountStage });
addPanel({ slot: "transport", id: "play-keys", when: isPlaying, mount: mountKeys });
addPanel({ slot: "transport", id: "scrubber", when: canScrub, mount: mountScrubber });
