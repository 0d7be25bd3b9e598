/** The only way that nodes are made here, so that a string can only ever become text. */

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[]} Child */
/** @typedef {{[name: string]: string | number | boolean | undefined | ((event: any) => void)}} Attributes */

/**
 * @template {string} Spec
 * @typedef {Spec extends `${infer Tag}.${string}` ? Tag : Spec} TagOf
 */

/**
 * Make an element: `h("button.wide", {onclick, disabled: true}, "Boost")`.
 * @template {string} Spec
 * @param {Spec} spec A tag, then any classes.
 * @param {(Attributes | Child)[]} content Attributes, if any, come first.
 * @returns {HTMLElementTagNameMap[TagOf<Spec> & keyof HTMLElementTagNameMap]}
 */
export function h(spec, ...content) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = content[0]?.constructor === Object ? /** @type {Attributes} */ (content.shift()) : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.replace(/^on/, ""), value);
    else if (value !== undefined && value !== false)
      element.setAttribute(name, value === true ? "" : `${value}`);
  }
  fill(element, .../** @type {Child[]} */ (content));
  return /** @type {any} */ (element);
}

/**
 * Replace an element's children, leaving out the empty ones.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child || child === 0);
  element.replaceChildren(
    ...present.map((child) => (typeof child === "object" ? child : null) ?? `${child}`),
  );
}

/**
 * @template Value
 * @typedef {{element: Element, show?: (value: Value) => void}} Row
 */

/**
 * Keep one row in `container` for each key. A row is built once, so focus and typing in it outlast updates.
 * @template Value
 * @param {Element} container
 * @param {(key: string, value: Value) => Row<Value>} build
 * @returns {(entries: [string, Value][]) => void}
 */
export function keyed(container, build) {
  /** @type {Map<string, Row<Value>>} */
  let rows = new Map();
  return (entries) => {
    const previous = rows;
    rows = new Map(entries.map(([key, value]) => [key, previous.get(key) ?? build(key, value)]));
    for (const [key, row] of previous) if (!rows.has(key)) row.element.remove();
    for (const [key, value] of entries) rows.get(key)?.show?.(value);
    let next = container.firstElementChild;
    for (const { element } of rows.values()) {
      if (element === next) next = element.nextElementSibling;
      else container.insertBefore(element, next);
    }
  };
}

/**
 * Redraw `element` from plain data, and only when that data differs from last time.
 * @template Data
 * @param {Element} element
 * @param {(data: Data) => Child} draw
 * @returns {(data: Data) => void}
 */
export function redrawn(element, draw) {
  /** @type {string | undefined} */
  let drawn;
  return (data) => {
    const wanted = JSON.stringify([data]);
    if (wanted !== drawn) fill(element, draw(data));
    drawn = wanted;
  };
}

// A notebook holds a copy of this script for each panel.
const COPY = Math.random().toString(36).slice(2, 8);
let lastId = 0;

export function elementId() {
  return `tokenflip-${COPY}-${++lastId}`;
}
