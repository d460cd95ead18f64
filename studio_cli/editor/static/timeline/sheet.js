/** Draws the timeline: a ruler, a row for each block, and the playhead. */

import { blocksById, findingsOf, specOf } from "../core/blocks.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { clamp } from "../core/numbers.js";
import { state } from "../core/store.js";
import { describeTicks } from "../core/units.js";
import { easeOf } from "./keys.js";
import { inSeconds } from "./player.js";
import { keysOf, timeline } from "./tracks.js";
import { locate } from "./values.js";

/** @import {Retiming} from "./retiming.js" */
/** @import {Key, Lane, Part, Span, Track} from "./tracks.js" */
/** @typedef {{track: Track, lane?: Lane, span?: Span, part?: Part, key?: Key, isName?: boolean}} Item */

/** In CSS pixels: the column of names, and the room before the first tick and after the last. */
const NAMES_WIDTH = 164;
const MARGIN = 12;
const END_MARGIN = 36;
const MIN_LABEL_GAP = 56;
const MAX_PIXELS_PER_TICK = 40;
/** A narrower span is all handle, and only its right edge can be dragged, from just outside it. */
const MIN_WIDTH_FOR_EDGES = 18;
const RULER_STEPS = [3, 6, 15, 30, 60, 120, 300, 600];
/** A track takes its colour from the first of these that has one of its behaviours. */
const FAMILIES = {
  figure: ["motion", "joint-track", "reach", "settle", "actor", "face", "sever"],
  sound: ["audio"],
  camera: ["shot", "shot-move", "screen", "backdrop"],
  thing: ["attachment", "flight", "words", "coat"],
  time: ["running-time", "stutter", "mark"],
};

const ruler = h("div", { class: "timeline-ruler" });
const rows = h("div", { class: "timeline-rows" });
const bands = h("div", { class: "timeline-bands" });
const playhead = h("div", { class: "timeline-playhead" });
const knob = h("div", { class: "timeline-knob" });
export const sheet = h("div", { class: "timeline-sheet" }, ruler, bands, rows, playhead);
export const scroller = h(
  "div",
  { class: "timeline", tabindex: 0, role: "application", "aria-label": "Timeline" },
  sheet,
);

/** @type {WeakMap<Element, Item>} */
const items = new WeakMap();
/** @type {{plan: Retiming, ticks: number} | null} A move that is shown, and is not in the tracks yet. */
let moving = null;
/** @type {number | null} Null fits the whole length. */
let zoom = null;
let scale = 1;

export function pixelsPerTick() {
  return scale;
}

/** @param {number} clientX */
export function tickAt(clientX) {
  return (clientX - sheet.getBoundingClientRect().left - NAMES_WIDTH - MARGIN) / scale;
}

/**
 * Returns what an element, or the nearest one around it, stands for.
 * @param {Element | null} element
 * @returns {Item | undefined}
 */
export function itemOf(element) {
  return element ? (items.get(element) ?? itemOf(element.parentElement)) : undefined;
}

/** @param {{plan: Retiming, ticks: number} | null} move */
export function showMove(move) {
  moving = move;
  draw();
}

/** Draws tracks that have just arrived. A move that was being shown is of the old ones. */
export function forgetMove() {
  moving = null;
}

/**
 * Zooms about a place on the screen, or else the playhead. With no factor, it fits the whole length.
 * @param {number | null} factor
 * @param {number} [clientX]
 */
export function zoomBy(factor, clientX) {
  const tick = clientX === undefined ? state.tick : tickAt(clientX);
  const before = xOf(tick);
  zoom = factor && Math.min(scale * factor, MAX_PIXELS_PER_TICK);
  if (zoom && zoom <= fittingScale()) zoom = null;
  draw();
  scroller.scrollLeft += xOf(tick) - before;
}

/** Moves the playhead, and scrolls to it if it has left the view. */
export function showPlayhead() {
  const x = xOf(state.tick);
  placePlayhead();
  const room = scroller.clientWidth - NAMES_WIDTH;
  if (x < scroller.scrollLeft || x > scroller.scrollLeft + room) scroller.scrollLeft = x - room / 2;
}

export function revealSelection() {
  const row = rows.querySelector(`[data-track="${CSS.escape(state.selection.at(-1) ?? "")}"]`);
  if (!(row instanceof HTMLElement)) return;
  const latest = row.offsetTop;
  const earliest = latest + row.offsetHeight + ruler.offsetHeight - scroller.clientHeight;
  scroller.scrollTop = clamp(scroller.scrollTop, earliest, latest);
}

export function draw() {
  if (!scroller.clientWidth) return;
  const isCurrent = timeline.doc?.file === state.file;
  const tracks = isCurrent ? timeline.tracks : [];
  if (!moving) scale = zoom ?? fittingScale();
  sheet.style.setProperty("--names", `${NAMES_WIDTH}px`);
  sheet.style.width = `${NAMES_WIDTH + xOf(lastTick()) + END_MARGIN}px`;
  fill(ruler, rulerContents(tracks));
  fill(bands, bandsOf(tracks));
  fill(rows, tracks.flatMap(rowsOf));
  placePlayhead();
}

function placePlayhead() {
  playhead.style.left = `${NAMES_WIDTH + xOf(state.tick)}px`;
  knob.style.left = `${xOf(state.tick)}px`;
}

/** Returns the end of the story, or the last start or key if that is later. */
function lastTick() {
  const ticks = timeline.tracks.flatMap((track) => [
    ...track.spans.map((span) => span.start),
    ...keysOf(track).map((key) => key.tick),
  ]);
  return ticks.reduce((latest, tick) => Math.max(latest, tick), Math.max(1, timeline.length));
}

function fittingScale() {
  return Math.max(100, scroller.clientWidth - NAMES_WIDTH - MARGIN - END_MARGIN - 1) / lastTick();
}

/** @param {number} tick */
function xOf(tick) {
  return MARGIN + tick * scale;
}

/**
 * Returns the style that puts an element from one tick to another.
 * @param {number} start
 * @param {number} [end]
 */
function placed(start, end) {
  if (end === undefined) return { left: `${xOf(start)}px` };
  return { left: `${xOf(start)}px`, width: `${Math.max(0, end - start) * scale}px` };
}

/**
 * Returns where a span is drawn, with any move that is being shown.
 * @param {Span} span
 */
function shownRange(span) {
  const part = moving?.plan.spans.get(span);
  const ticks = (part && moving?.ticks) || 0;
  const start = span.start + (part === "right" ? 0 : ticks);
  const endMoves = part === "right" || (part === "whole" && span.end !== null);
  return [start, (span.end ?? Math.max(timeline.length, start + 1)) + (endMoves ? ticks : 0)];
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Item} item
 */
function standingFor(element, item) {
  items.set(element, item);
  return element;
}

/**
 * @param {Track[]} tracks
 * @param {string} sort
 */
function spansOfSort(tracks, sort) {
  return tracks.flatMap((track) =>
    track.spans.filter((span) => span.sort === sort).map((span) => ({ track, span })),
  );
}

/** @param {Track[]} tracks */
function rulerContents(tracks) {
  const step = RULER_STEPS.find((ticks) => ticks * scale >= MIN_LABEL_GAP) ?? lastTick();
  const labels = [];
  for (let tick = 0; tick <= lastTick(); tick += step) {
    labels.push(h("span", { class: "timeline-time", style: placed(tick) }, describeTicks(tick)));
  }
  const flags = spansOfSort(tracks, "mark").map(({ track, span }) => {
    const flag = h("span", { class: "timeline-flag", style: placed(shownRange(span)[0]) }, track.id);
    return standingFor(flag, { track, span, part: "whole" });
  });
  const heading = state.doc?.kind === "film" ? "Story time" : "Time";
  return [
    h("div", { class: "timeline-name heading" }, heading),
    h("div", { class: "timeline-lane" }, labels, flags, knob),
  ];
}

/**
 * Returns what runs through every row: slow motion, the marks, and what lies past the end.
 * @param {Track[]} tracks
 */
function bandsOf(tracks) {
  const clock = spansOfSort(tracks, "length")[0];
  const end = clock ? shownRange(clock.span)[1] : timeline.length;
  const spans = [...spansOfSort(tracks, "slow"), ...spansOfSort(tracks, "mark")];
  return [
    ...spans.map(({ span }) => {
      const [start, last] = shownRange(span);
      return h("div", { class: `timeline-band-${span.sort}`, style: placed(start, last) });
    }),
    h("div", { class: "timeline-band-past", style: placed(end) }),
  ];
}

/**
 * Returns a track's row, and one more for each further list of keys.
 * @param {Track} track
 */
function rowsOf(track) {
  const block = blocksById().get(track.id);
  if (!block) return [];
  const spec = specOf(block);
  const behaviours = spec?.behaviours.map(({ use }) => use) ?? [];
  const family = Object.entries(FAMILIES).find(([, names]) =>
    names.some((name) => behaviours.includes(name)),
  );
  const level = findingsOf(track.id)[0]?.level;
  const [first, ...further] = track.lanes.filter((lane) => lane.times.length > 0);
  const props = {
    class: `timeline-row family-${family?.[0] ?? "effect"}`,
    "data-track": track.id,
    "data-selected": state.selection.includes(track.id),
    "data-off": !track.plays,
  };
  const name = h(
    "div",
    {
      class: "timeline-name",
      "data-tip": track.plays ? spec?.help : "It does not play with these switches.",
    },
    h("span", { class: "grow clipped" }, track.id),
    level && icon(level),
    h("small", { class: "muted clipped" }, block.type.replace(/^.*\./, "")),
  );
  const spans = track.spans.map((span) => spanElement(track, span, !first));
  const help = !spans.length && !first && h("span", { class: "timeline-help muted clipped" }, spec?.help);
  const lane = h("div", { class: "timeline-lane" }, help, spans, first && keyElements(track, first));
  const main = h("div", props, standingFor(name, { track, isName: true }), lane);
  return [
    standingFor(main, { track, lane: first ?? track.lanes[0] }),
    ...further.map((each) => {
      const label = h("div", { class: "timeline-name further muted" }, each.param);
      const keys = h("div", { class: "timeline-lane" }, keyElements(track, each));
      return standingFor(h("div", props, standingFor(label, { track, isName: true }), keys), {
        track,
        lane: each,
      });
    }),
  ];
}

/**
 * @param {Track} track
 * @param {Span} span
 * @param {boolean} hasRoomForLabel
 */
function spanElement(track, span, hasRoomForLabel) {
  const [start, end] = shownRange(span);
  const isNarrow = (end - start) * scale < MIN_WIDTH_FOR_EDGES;
  /** @type {Part[]} */
  const parts = isNarrow && span.whole.length ? ["right"] : ["left", "right"];
  const edges = parts
    .filter((part) => span[part].length > 0)
    .map((part) => standingFor(h("span", { class: `timeline-edge ${part}` }), { track, span, part }));
  const tie = track.after && span.whole.length > 0 && `after ${track.after}`;
  const label = [span.label || wordsOf(track.id), tie].filter(Boolean).join(" · ");
  const [fadeIn, fadeOut] = span.fades;
  const props = {
    class: `timeline-span sort-${span.sort}`,
    style: {
      ...placed(start, end),
      "--fade-in": `${fadeIn * scale}px`,
      "--fade-out": `${span.end === null ? 0 : fadeOut * scale}px`,
    },
    "data-endless": span.end === null,
    "data-narrow": isNarrow,
    "data-fixed": span.whole.length === 0,
    "data-outside": (end - start) * scale < label.length * 6 && end < timeline.length,
  };
  const text = hasRoomForLabel && label && h("span", { class: "timeline-label" }, label);
  const readout = moving?.plan.times[0]?.id === track.id && moving.plan.spans.has(span) && spanReadout(span);
  return standingFor(h("div", props, text, edges, readout), { track, span, part: "whole" });
}

/**
 * Returns what a block says, plays or shows, to tell its span from the others.
 * @param {string} id
 */
function wordsOf(id) {
  const block = blocksById().get(id);
  const bindings = (block && specOf(block)?.behaviours) ?? [];
  const names = bindings.flatMap(({ params }) => [params.text, params.sound, params.model].filter(Boolean));
  const words = names.map((name) => locate(id, [name]).written).find((value) => typeof value === "string");
  return words?.replace(/^builtin:/, "");
}

/** @param {Span} span */
function spanReadout(span) {
  const [start, end] = shownRange(span);
  const text = span.sort === "mark" ? inSeconds(start) : `${inSeconds(start)} to ${inSeconds(end)}`;
  return h("span", { class: "timeline-readout" }, text);
}

/**
 * @param {Track} track
 * @param {Lane} lane
 */
function keyElements(track, lane) {
  return keysOf(track, [lane]).map((key) => {
    const isMoving = moving?.plan.keys.has(key.name);
    const isPicked = timeline.picked.has(key.name);
    const tick = key.tick + ((isMoving && moving?.ticks) || 0);
    const { written } = locate(track.id, [lane.param, key.index, "value"]);
    const { ease } = easeOf(key);
    const value = written?.pose ?? (typeof written === "object" ? null : written);
    const tip = [inSeconds(tick), String(value ?? "").replace(/^builtin:/, ""), ease].filter(Boolean);
    const props = {
      class: "timeline-key",
      style: placed(tick),
      "data-key": key.name,
      "data-ease": ease,
      "data-picked": isPicked,
      "data-tip": moving ? null : tip.join(" · "),
    };
    const readout = isMoving && isPicked && timeline.picked.size === 1;
    const element = h("span", props, readout && h("span", { class: "timeline-readout" }, inSeconds(tick)));
    return standingFor(element, { track, lane, key });
  });
}
