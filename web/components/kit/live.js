/**
 * A component follows the table only while it is in the document. Foundry throws chat cards away
 * without telling anyone, so cleaning up cannot be left to whoever mounted them.
 */

/** @import { Change, Connection } from "../../client/connection.js" */
/** @import { View } from "../../client/types.js" */
/** @import { Child } from "../dom.js" */
import { fill } from "../dom.js";

const TAG = "tokenflip-live";

class Mounted extends HTMLElement {
  /** @type {((signal: AbortSignal) => void) | undefined} */
  start;
  /** @type {AbortController | undefined} */
  #stay;

  connectedCallback() {
    this.#stay = new AbortController();
    this.start?.(this.#stay.signal);
  }

  disconnectedCallback() {
    this.#stay?.abort();
  }
}

// A notebook runs this script anew for each panel, and a name can be defined only once.
if (!customElements.get(TAG)) customElements.define(TAG, Mounted);

/**
 * @param {string} className
 * @param {Child} children
 * @param {(signal: AbortSignal) => void} start Runs on entering the document; `signal` aborts on leaving it.
 * @returns {HTMLElement}
 */
export function mounted(className, children, start) {
  const element = Object.assign(document.createElement(TAG), { className, start });
  fill(element, children);
  return element;
}

/**
 * @param {{connection: Connection}} seat
 * @param {string} className
 * @param {Child} children
 * @param {(view: View, change?: Change) => void} update Runs on entering the document, then on each change.
 */
export function live({ connection }, className, children, update) {
  return mounted(className, children, (signal) => {
    connection.on("change", (change) => update(change.view, change), signal);
    if (connection.view) update(connection.view);
  });
}

/**
 * Show `children` only while the table calls for them.
 * @param {{connection: Connection}} seat
 * @param {(view: View) => unknown} applies
 * @param {Child[]} children
 */
export function shownIf(seat, applies, ...children) {
  const element = live(seat, "tokenflip-contents", children.flat(), (view) => {
    element.hidden = !applies(view);
  });
  return element;
}
