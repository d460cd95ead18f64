/** The measures of a card, in pixels. graph.css draws to the same ones. */

/** @import {Card, End} from "./model.js" */

export const CARD_WIDTH = 128;
const HEAD_HEIGHT = 20;
const SETTINGS_LINE_HEIGHT = 12;
const LETTERS_PER_LINE = 21;
const MAX_SETTINGS_LINES = 3;
const PORT_HEIGHT = 14;
const FOOT_HEIGHT = 3;
const NO_BREAK_SPACE = "\u00a0";

/**
 * Returns the line under a node's name: its type, unless the name gives that, and its settings.
 * @param {Card} card
 */
export function settingsOf({ id, type, node }) {
  if (!node) return "";
  const settings = node.settings.replace(/ (?=\d)/g, NO_BREAK_SPACE);
  const shortType = type.replace(/^logic\./, "");
  const isNamedForType = id.replace(/-\d+$/, "") === shortType;
  return [!isNamedForType && shortType, settings].filter(Boolean).join(": ");
}

/** @param {Card} card */
export function settingsLines(card) {
  return Math.min(Math.ceil(settingsOf(card).length / LETTERS_PER_LINE), MAX_SETTINGS_LINES);
}

/**
 * @param {Card} card
 * @param {"in" | "out"} direction
 */
export function portsOn(card, direction) {
  return card.ports.filter((end) => end.direction === direction);
}

/** @param {Card} card */
export function cardHeight(card) {
  const rows = Math.max(portsOn(card, "in").length, portsOn(card, "out").length);
  return portsTop(card) + rows * PORT_HEIGHT + FOOT_HEIGHT;
}

/**
 * Returns how far a port's middle is below the top of its card.
 * @param {Card} card
 * @param {End} end
 */
export function portOffset(card, end) {
  return portsTop(card) + (portsOn(card, end.direction).indexOf(end) + 0.5) * PORT_HEIGHT;
}

/** @param {Card} card */
function portsTop(card) {
  return HEAD_HEIGHT + settingsLines(card) * SETTINGS_LINE_HEIGHT;
}
