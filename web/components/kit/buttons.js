/** @import { Seat } from "../../client/seat.js" */
/** @import { Command } from "../../client/types.js" */
import { h } from "../dom.js";
import { explain, t } from "../i18n.js";

const DOUBLE_TAP_MS = 400;
const COMPLAINT_MS = 10_000;

/** What is under way on this page, across every copy of a button. */
const underWay = new Set();

/**
 * Do what a button stands for, unless the same thing was set off a moment ago, and show any refusal below it.
 * @param {HTMLElement} button
 * @param {unknown} what Presses with equal `what` are one press.
 * @param {() => Promise<unknown>} work
 */
export async function attempt(button, what, work) {
  const key = JSON.stringify(what);
  if (underWay.has(key) || button.ariaBusy) return;
  underWay.add(key);
  Object.assign(button, { ariaBusy: "true", ariaDisabled: "true" });
  // Found now, because the button may have left the page by the time the answer comes.
  const row = button.closest(".tokenflip-actions, .tokenflip-row, .tokenflip-offers") ?? button;
  if (row.nextElementSibling?.matches(".tokenflip-complaint")) row.nextElementSibling.remove();
  const pause = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
  try {
    await work();
  } catch (error) {
    const complaint = h("p.tokenflip-complaint", { role: "alert" }, explain(error));
    row.after(complaint);
    setTimeout(() => complaint.remove(), COMPLAINT_MS);
  } finally {
    await pause;
    underWay.delete(key);
    Object.assign(button, { ariaBusy: null, ariaDisabled: button.dataset.refused ?? null });
  }
}

/**
 * The server answers between the two halves of a double click, and the second may land on another button.
 * @param {MouseEvent} event
 */
export function isRepeat(event) {
  return event.detail > 1;
}

/** @typedef {{confirm?: boolean, quiet?: boolean, about?: string}} ButtonOptions `about` tells like buttons apart. */

/**
 * @param {string} label
 * @param {(button: HTMLButtonElement) => void} press
 * @param {ButtonOptions} [options]
 */
export function button(label, press, { confirm = false, quiet = false, about } = {}) {
  const element = h(
    "button.tokenflip-button",
    { type: "button", "data-quiet": quiet, "aria-description": about, onclick, onblur: () => arm(false) },
    label,
  );

  /** @param {boolean} armed */
  function arm(armed) {
    if (confirm && armed !== element.hasAttribute("data-armed")) {
      element.toggleAttribute("data-armed", armed);
      element.textContent = armed ? t("Button.Confirm", { label }) : label;
    }
  }

  /** @param {MouseEvent} event */
  function onclick(event) {
    if (isRepeat(event)) return;
    // Safari does not focus a clicked button, and without focus there is no blur to disarm it.
    element.focus();
    const ready = !confirm || element.hasAttribute("data-armed");
    arm(!ready);
    if (ready) press(element);
  }

  return element;
}

/**
 * @param {Seat} seat
 * @param {string} label
 * @param {Command | (() => Command)} command
 * @param {ButtonOptions} [options]
 */
export function commandButton(seat, label, command, options) {
  const press = (/** @type {HTMLElement} */ element) => {
    const toSend = typeof command === "function" ? command() : command;
    attempt(element, toSend, () => seat.send(toSend));
  };
  return button(label, press, options);
}
