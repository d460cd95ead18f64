/** The palette: every type of block that the profile has for maps, with a picture of its example, and a search. */

import { hasRoomFor } from "../core/blocks.js";
import { matches } from "../core/dialogs.js";
import { fill, h } from "../core/dom.js";
import { addIcons, icon } from "../core/icons.js";
import { showPanel } from "../core/layout.js";
import { showRefusal } from "../core/notices.js";
import { call } from "../core/server.js";
import { canEdit, state, subscribe } from "../core/store.js";
import { isSomewhere, middle, union, worldTransform } from "../paint/geometry.js";
import { boundsOf } from "../paint/outlines.js";
import { paintShapes } from "../paint/painter.js";
import { shapesByBlock } from "../paint/picking.js";
import { unpack } from "../paint/scene.js";
import { formOf } from "./parts.js";
import { view } from "./picture.js";
import { PlaceTool, takeUp } from "./placing.js";
import { tool, toolEvents } from "./tools.js";

/** @import {Profile} from "../core/types.js" */
/** @import {Entry} from "./placing.js" */
/** @typedef {Entry & {group: string, words: string, button: HTMLButtonElement, picture: HTMLElement}} Card */

/** A block is in the first group that has one of its behaviours. */
const GROUPS = {
  Danger: ["hazard"],
  "The match": ["frame", "spawn", "supply", "ending"],
  Signals: ["sensor", "schedule", "occasion"],
  "Getting about": ["climb", "launch", "teleport", "force"],
  "Ground that changes": ["power", "break", "tilt", "path", "spin", "slide"],
  Ground: ["body"],
  Scenery: ["decor", "setting", "viewpoint", "texture"],
};
const OTHER = "More";
const GROUP_ORDER = [
  "Ground",
  "Ground that changes",
  "Getting about",
  "Signals",
  "Danger",
  "The match",
  "Scenery",
  OTHER,
];
/** In CSS pixels. */
const PICTURE_SIZE = [60, 40];

/** An example that needs a file cannot be drawn, so its card shows what it does with the file. */
const FILE_ICONS = {
  image: "M1.5 3h13v10h-13zM1.5 11.5l4-4 3 3 2-2 4 3.5M11 5.7v.1",
  tiles: "M2 2h12v12H2zM2 6h12M2 10h12M6 2v12M10 2v12",
  texture: "M1.5 3h13v10h-13zM1.5 6.3h13M1.5 9.7h13M6 3v3.3M11 3v3.3M4 6.3v3.4M9 6.3v3.4M6 9.7V13M11 9.7V13",
  sound: "M2 6h2.5L8 3v10l-3.5-3H2zM10.5 5.8a3 3 0 010 4.4M12.3 3.8a6 6 0 010 8.4",
  font: "M3.5 13.5L8 2.5l4.5 11M5 10h6",
};
addIcons(FILE_ICONS);

const search = h("input", {
  type: "search",
  class: "grow",
  placeholder: "Search blocks",
  "aria-label": "Search blocks",
});
const list = h("div", { class: "palette-list" });
/** @type {Card[]} */
let cards = [];
/** @type {Profile | null} The profile whose pictures have been asked for. */
let pictured = null;

/** @param {HTMLElement} element */
export function mountPalette(element) {
  fill(element, h("div", { class: "pane-bar row" }, search), list);
  search.addEventListener("input", showCards);
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    const best = matching().find((card) => !card.button.disabled);
    if (event.key === "Enter" && best) takeUp(best);
    view.element.focus();
  });
  subscribe(["profile"], ({ profile }) => {
    cards = profile ? entriesOf(profile).map(cardFor) : [];
    showCards();
    if (!element.hidden) loadPictures();
  });
  subscribe(["doc", "connection", "gone"], refreshCards);
  toolEvents.addEventListener("change", refreshCards);
  new IntersectionObserver(([seen]) => seen.isIntersecting && loadPictures()).observe(element);
}

/** Brings the palette to the front, ready for typing. */
export function openPalette() {
  showPanel("palette");
  search.focus();
  search.select();
}

/**
 * @param {Profile} profile
 * @returns {Entry[]}
 */
function entriesOf(profile) {
  const specs = Object.values(profile.blocks).filter((spec) => spec.kinds.includes("map"));
  return specs.flatMap((spec) => {
    const { type } = spec;
    const modes = Object.entries(spec.modes ?? {});
    // Modes that differ in nothing on the canvas, such as a look's themes, are chosen in the inspector.
    if (modes.some(([, mode]) => formOf(mode).parts.some((part) => part.needs[0]?.path.length === 1))) {
      return modes.map(([name, mode]) => ({ key: `${type} ${name}`, name, type, spec: mode, shapes: [] }));
    }
    const usual = spec.modes?.[spec.example[spec.tag ?? ""]] ?? spec;
    return [{ key: type, name: shortName(type), type, spec: { ...usual, help: spec.help }, shapes: [] }];
  });
}

/** @param {string} type */
function shortName(type) {
  return type.replace(/^map\./, "");
}

/**
 * @param {Entry} entry
 * @returns {Card}
 */
function cardFor(entry) {
  const { name, type, spec } = entry;
  const uses = spec.behaviours.map((behaviour) => behaviour.use);
  if (spec.behaviours.some((behaviour) => behaviour.constants.hazard)) uses.push("hazard");
  const group =
    Object.entries(GROUPS).find(([, wanted]) => wanted.some((use) => uses.includes(use)))?.[0] ?? OTHER;
  const choices = spec.params.flatMap((param) => (param.name === spec.tag ? [] : (param.values ?? [])));
  const words = [name, type, group, spec.help, ...choices].join(" ");
  const picture = h("span", { class: "palette-picture" }, icon(iconFor(entry)));
  const family = name !== shortName(type) && h("small", { class: "muted clipped" }, shortName(type));
  const props = {
    type: "button",
    class: "palette-card quiet",
    "aria-label": entry.key,
    "data-tip": spec.help,
  };
  const button = h("button", props, picture, h("span", { class: "clipped" }, name), family);
  const card = { ...entry, group, words, button, picture };
  button.addEventListener("pointerdown", (event) => event.button === 0 && pickUpWithMouse(card));
  // A click with no count comes from the keyboard.
  button.addEventListener(
    "click",
    (event) => event.detail === 0 && takeUp(card).then(() => view.element.focus()),
  );
  return card;
}

/**
 * Returns the name of the icon that a card has until its example is drawn, or if it cannot be.
 * @param {Entry} entry
 */
function iconFor({ name, spec }) {
  const [fileType] = Object.values(spec.exampleWith.assets ?? {});
  if (!fileType) return "block";
  return Object.hasOwn(FILE_ICONS, name) ? name : fileType;
}

/**
 * Takes up a card. If the mouse is then released over the map, the block is placed there.
 * @param {Card} card
 */
function pickUpWithMouse(card) {
  if (card.button.disabled) return;
  takeUp(card);
  const drop = () => view.pointer.position && tool instanceof PlaceTool && tool.place(false);
  addEventListener("pointerup", drop, { once: true });
}

/** Returns the cards that have every word of the search. Those that have it in their names come first. */
function matching() {
  const query = search.value.trim().toLowerCase();
  /** @param {Card} card */
  const rank = (card) => Number(card.name !== query) + Number(!card.key.toLowerCase().includes(query));
  const found = cards.filter((card) => matches(query, card.words));
  return found.sort((one, other) => rank(one) - rank(other));
}

function showCards() {
  const found = matching();
  /** @param {Card[]} some */
  const gridOf = (some) =>
    h(
      "div",
      { class: "palette-grid" },
      some.map((card) => card.button),
    );
  if (found.length === 0) {
    fill(list, h("p", { class: "empty" }, "No block has those words."));
  } else if (search.value.trim()) {
    fill(list, gridOf(found));
  } else {
    const groups = GROUP_ORDER.filter((group) => found.some((card) => card.group === group));
    const sections = groups.map((group) => [
      h("h2", { class: "heading" }, group),
      gridOf(found.filter((card) => card.group === group)),
    ]);
    fill(list, sections);
  }
  refreshCards();
}

function refreshCards() {
  for (const card of cards) {
    card.button.disabled = !canEdit() || !hasRoomFor(card);
    card.button.ariaPressed = String(tool instanceof PlaceTool && tool.entry === card);
  }
}

async function loadPictures() {
  if (pictured === state.profile || state.doc?.source?.kind !== "map") return;
  pictured = state.profile;
  try {
    const shapes = shapesByBlock(await unpack(await call("palette", { file: state.file })));
    for (const card of cards) {
      card.shapes = shapes.get(card.key) ?? [];
      paintPicture(card);
    }
  } catch (error) {
    pictured = null;
    showRefusal(error);
  }
}

/** @param {Card} card */
function paintPicture({ shapes, picture }) {
  const box = union(shapes.map(boundsOf));
  if (!isSomewhere(box)) return;
  const [width, height] = PICTURE_SIZE.map((side) => Math.round(side * devicePixelRatio));
  const canvas = h("canvas", { width, height });
  const seenHeight = 1.2 * Math.max(box.y1 - box.y0, ((box.x1 - box.x0) * height) / width);
  const transform = worldTransform({ centre: middle(box), height: seenHeight, angle: 0 }, width, height);
  paintShapes(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")), shapes, transform);
  fill(picture, canvas);
}
