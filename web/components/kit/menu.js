/** @import { Seat } from "../../client/seat.js" */
/** @import { View } from "../../client/types.js" */
/** @import { Child } from "../dom.js" */
import { fill, h } from "../dom.js";
import { live } from "./live.js";

/**
 * @typedef {object} MenuItem
 * @property {string} label
 * @property {string | Node} [hint]
 * @property {(close: () => void) => Child} open Builds the panel, each time it is opened.
 * @property {(view: View) => unknown} [applies]
 * @property {boolean} [typed] It is opened only to be typed in, so its first field takes the focus.
 */

/**
 * A row of buttons, each of which opens its panel underneath.
 * @param {Seat} seat
 * @param {MenuItem[]} items
 * @param {Child[]} extras Further buttons for the row.
 */
export function menu(seat, items, ...extras) {
  const panel = h("div.tokenflip-panel");
  const buttons = items.map(({ label, hint }, index) =>
    h(
      "button.tokenflip-button",
      { type: "button", "aria-expanded": "false", onclick: () => (index === opened ? close() : show(index)) },
      label,
      hint && h("small", hint),
    ),
  );
  let opened = -1;

  /** @param {number} index */
  function show(index) {
    opened = index;
    showButtons();
    buttons.forEach((button, other) => (button.ariaExpanded = `${other === index}`));
    const content = h("div.tokenflip-stack");
    // An answer that comes after its panel was replaced must not close the new one.
    fill(
      content,
      items[index]?.open(() => content.isConnected && close()),
    );
    fill(panel, index >= 0 && content);
    if (index < 0) return;
    content.scrollIntoView({ block: "nearest" });
    if (items[index].typed)
      /** @type {HTMLElement | null} */ (content.querySelector("input, textarea"))?.focus();
  }

  function close() {
    if (panel.matches(":focus-within")) buttons[opened].focus();
    show(-1);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.key !== "Escape" || opened < 0) return;
    event.stopPropagation();
    close();
  }

  /** An item that no longer applies stays until its panel is closed. */
  function showButtons() {
    items.forEach(({ applies }, index) => {
      buttons[index].hidden = index !== opened && !(applies ? applies(seat.view) : true);
    });
  }

  const row = h("div.tokenflip-actions", buttons, ...extras);
  const element = live(seat, "tokenflip-menu", [row, panel], showButtons);
  element.addEventListener("keydown", onkeydown);
  return element;
}

/**
 * A titled part that folds away.
 * @param {string} title
 * @param {Child} content
 */
export function section(title, content, { open = false } = {}) {
  return h("details.tokenflip-section", { open }, h("summary", title), h("div.tokenflip-stack", content));
}
