/** The editors of what names something else: a block, a built-in, a pinned item or an asset. */

import { blocksById, freeName } from "../core/blocks.js";
import { problemLine, showDialog } from "../core/dialogs.js";
import { fill, h } from "../core/dom.js";
import { icon } from "../core/icons.js";
import { showRefusal } from "../core/notices.js";
import { Refusal, call, downloadUrl } from "../core/server.js";
import { state } from "../core/store.js";
import { dropDown, shownValue } from "./field.js";

/** @import {Op, Param} from "../core/types.js" */
/** @import {Field} from "./field.js" */

/** @type {Record<string, {media: string, accept: string, noun: string}>} */
const ASSET_TYPES = {
  image: { media: "image/", accept: ".png,.jpg,.jpeg", noun: "an image" },
  sound: { media: "audio/", accept: ".ogg,.mp3,.wav", noun: "a sound" },
  font: { media: "font/", accept: ".ttf,.otf", noun: "a font" },
  take: { media: "application/", accept: "", noun: "a take" },
};

/**
 * Returns all that a reference may name. Items are those in the library and those that are pinned.
 * @param {Param} param
 * @returns {string[]}
 */
export function referenceChoices(param) {
  const { doc, library, profile } = state;
  return (param.to ?? []).flatMap((target) => {
    const [category, subtype] = target.split(":");
    if (category === "builtin") return (profile?.builtins[subtype] ?? []).map((name) => `builtin:${name}`);
    if (category === "joint")
      return profile?.rig.joints.map((/** @type {{name: string}} */ joint) => joint.name);
    if (category === "item") {
      const items = [
        ...Object.keys(doc?.source?.deps ?? {}),
        ...(library?.documents ?? []).map((row) => row.item ?? ""),
      ];
      return items.filter((item) => item.startsWith(`${subtype}/`) && item !== doc?.item);
    }
    const types = (category === "node" ? profile?.nodes : profile?.blocks) ?? {};
    return [...blocksById().values()]
      .filter(({ type }) => (subtype ? type === subtype : type in types))
      .map(({ id }) => id);
  });
}

/**
 * Returns the command that pins an item of the library at its present pack, or none if it is not there.
 * @param {string} item
 * @returns {Promise<Op[]>}
 */
export async function pinOps(item) {
  const row = state.library?.documents.find((each) => each.item === item);
  if (!row) return [];
  const { pack } = await call("document", { file: row.file });
  return [{ op: "set", key: `deps.${item}`, value: pack }];
}

/** @param {Field} field */
export function referenceField(field) {
  /** @param {string} name */
  async function choose(name) {
    const needsPin = name.includes("/") && !state.doc?.source?.deps?.[name];
    field.commit(name, { ops: needsPin ? await pinOps(name) : [] });
  }
  return dropDown(field, referenceChoices(field.param), {
    choose: (name) => choose(name).catch(showRefusal),
  });
}

/**
 * Returns the names of the document's assets of a type.
 * @param {string} type
 */
export function assetsOfType(type) {
  const entries = Object.entries(state.doc?.assetTypes ?? {});
  return entries.filter(([, media]) => media.startsWith(ASSET_TYPES[type].media)).map(([name]) => name);
}

/**
 * Returns a small picture of an asset, or null if it is not an image.
 * @param {string} name
 */
export function assetPicture(name) {
  const { doc } = state;
  if (!doc || !assetsOfType("image").includes(name)) return null;
  return h("img", { class: "asset-picture", alt: "", src: downloadUrl("asset", { file: doc.file, name }) });
}

/** @param {Field} field */
export function assetField(field) {
  const types = field.param.to ?? [];
  async function add() {
    const asset = await chooseAssetFile(types[0]);
    if (asset) field.commit(asset.name, { ops: asset.ops });
  }
  const list = dropDown(field, types.flatMap(assetsOfType), { actions: { "Add a file…": add } });
  return h("span", { class: "row" }, assetPicture(shownValue(field)), list);
}

/**
 * Asks for a file, from the folder or from elsewhere. Resolves to its name as an asset and the command that adds it,
 * or to null if the dialog is closed.
 * @param {string} type
 * @returns {Promise<{name: string, ops: Op[]} | null>}
 */
export function chooseAssetFile(type) {
  const { file } = state;
  const { accept, noun } = ASSET_TYPES[type];
  const inFolder = h("div", { class: "asset-files" });
  const problems = h("div", { role: "alert" });
  const upload = h("input", { type: "file", accept, hidden: true });
  const button = h(
    "button",
    { type: "button", class: "primary", autofocus: true, onclick: () => upload.click() },
    icon("publish"),
    "Choose a file on this computer…",
  );
  const note = h("p", { class: "muted" }, "It is copied to the folder assets, beside the document.");
  const dialog = showDialog({ title: `Add ${noun}`, body: [button, note, upload, problems, inFolder] });

  /** @param {unknown} error */
  function showProblem(error) {
    if (!(error instanceof Refusal)) throw error;
    fill(problems, error.findings.map(problemLine));
  }

  return new Promise((resolve) => {
    /** @param {string} path */
    function choose(path) {
      resolve(assetFor(path));
      dialog.close();
    }
    dialog.addEventListener("close", () => resolve(null));
    upload.addEventListener("change", () => {
      const chosen = upload.files?.[0];
      if (chosen) uploadAsset(chosen, type).then(choose, showProblem);
    });
    call("asset-files", { file, type }).then((/** @type {string[]} */ paths) => {
      const rows = paths.map((path) =>
        h("button", { type: "button", class: "quiet", onclick: () => choose(path) }, path),
      );
      fill(inFolder, rows.length > 0 && h("h3", { class: "heading" }, "Already in the folder"), rows);
    }, showProblem);
  });
}

/**
 * Stores a file beside the open document, and returns its path from there.
 * @param {File} upload
 * @param {string} type
 * @returns {Promise<string>}
 */
async function uploadAsset(upload, type) {
  const limit = state.profile?.limits.packBytes;
  if (upload.size > limit) {
    const found = `${upload.name} is ${upload.size.toLocaleString("en")} bytes, and a whole pack may have ${limit.toLocaleString("en")}`;
    throw new Refusal([
      { rule: "pack-too-large", found, hint: "Shrink it: a smaller image, or a shorter sound." },
    ]);
  }
  const bytes = new Uint8Array(await upload.arrayBuffer());
  const data = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return call("add-asset-file", { file: state.file, name: upload.name, type, data });
}

/**
 * Returns the name that a file has as an asset of the open document, and the command that adds it if it is new.
 * @param {string} path
 * @returns {{name: string, ops: Op[]}}
 */
function assetFor(path) {
  const assets = state.doc?.source?.assets ?? {};
  const known = Object.keys(assets).find((name) => assets[name] === path);
  if (known) return { name: known, ops: [] };
  const name = freeName(path.replace(/^.*\/|\.[^.]*$/g, ""), Object.keys(assets));
  return { name, ops: [{ op: "set", key: `assets.${name}`, value: path }] };
}
