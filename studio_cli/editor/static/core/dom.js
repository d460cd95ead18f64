/** Builds elements. Text always becomes a text node, so nothing that a user wrote is ever parsed as HTML. */

/** @typedef {Node | string | number | null | undefined | false} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | object | ((event: any) => unknown)>} Props */

// These are set as properties, because the attribute only gives the first value.
const LIVE_PROPERTIES = ["value", "checked", "indeterminate"];

/**
 * Returns an HTML element: `h("button", {class: "primary", onclick: save}, "Save")`.
 *
 * A prop is an attribute, a listener if it starts with "on", or `style` as an object of CSS properties.
 * Props and children that are false, null or undefined are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} [props]
 * @param {...Child} children
 */
export function h(tag, props = {}, ...children) {
  return build(document.createElement(tag), props, children);
}

/**
 * Returns an SVG element, as `h` does.
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} [props]
 * @param {...Child} children
 */
export function svg(tag, props = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), props, children);
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  const present = children
    .flat(2)
    .filter((child) => child !== null && child !== undefined && child !== false);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
}

/**
 * Sets a node's text only if it differs, which spares the page a layout on each frame.
 * @param {Node | null | undefined} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node && node.textContent !== text) node.textContent = text;
}

/**
 * Returns a hint or a line of help, with each part that is between backticks as code.
 * @param {string | null | undefined} text
 */
export function withCode(text) {
  return (text ?? "").split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", {}, part) : part));
}

/**
 * Returns the element of index.html with this id.
 * @param {string} id
 */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {Props} props
 * @param {Child[]} children
 */
function build(element, props, children) {
  fill(element, ...children);
  for (const [name, value] of Object.entries(props)) {
    if (value === null || value === undefined) continue;
    if (typeof value === "function") {
      element.addEventListener(name.slice("on".length), /** @type {EventListener} */ (value));
    } else if (name === "style") {
      for (const [property, setting] of Object.entries(value)) element.style.setProperty(property, setting);
    } else if (LIVE_PROPERTIES.includes(name)) {
      Object.assign(element, { [name]: value });
    } else if (name.startsWith("aria-") || typeof value !== "boolean") {
      element.setAttribute(name, String(value));
    } else {
      element.toggleAttribute(name, value);
    }
  }
  return element;
}
