/** @import { Seat } from "../../client/seat.js" */
/** @import { Command } from "../../client/types.js" */
import { h } from "../dom.js";
import { explain, t } from "../i18n.js";
import { dismiss, noticeFor } from "./notice.js";
import { holdUntil, watchControl } from "./readiness.js";

/**
 * Let only the presses that were meant reach `control`, and say why when another is ignored.
 * @param {HTMLElement} control
 * @param {() => unknown} [meaning] Changes when a press would do something else. By default, its text.
 */
export function guard(control, meaning = () => control.textContent) {
  watchControl(control, meaning, (doubt) => {
    if (doubt !== "repeat") noticeFor(control)(t(`Button.Ignored.${doubt}`), "plain");
  });
}

/**
 * Do what a guarded control stands for. Until the answer it is busy and all others are held. A refusal is shown.
 * @param {HTMLElement} control
 * @param {() => Promise<unknown>} work
 */
export async function attempt(control, work) {
  const tell = noticeFor(control);
  control.ariaBusy = "true";
  try {
    await holdUntil(work());
    dismiss("plain");
  } catch (error) {
    tell(explain(error));
  } finally {
    control.ariaBusy = null;
  }
}

/**
 * Make any element a control that changes the table.
 * @template {HTMLElement} Control
 * @param {Control} control
 * @param {() => Promise<unknown>} work It may throw a `Refusal`.
 * @param {() => unknown} [meaning]
 */
export function onPress(control, work, meaning) {
  guard(control, meaning);
  control.addEventListener("click", () => attempt(control, work));
  return control;
}

/**
 * @typedef {object} ButtonOptions
 * @property {boolean} [confirm] It asks for a second press.
 * @property {boolean} [harmless] It changes nothing at the table, so every press counts.
 * @property {boolean} [quiet]
 * @property {boolean} [primary]
 * @property {string} [about] Tells like buttons apart.
 */

/**
 * @param {string} label
 * @param {(button: HTMLButtonElement) => unknown} press Unless harmless, it may be async and throw a `Refusal`.
 * @param {ButtonOptions} [options]
 */
export function button(label, press, { confirm, harmless, quiet, primary, about } = {}) {
  const element = h(
    "button.tokenflip-button",
    { type: "button", "data-quiet": quiet, "data-primary": primary, "aria-description": about, onclick },
    label,
  );
  if (!harmless) guard(element);
  if (confirm) element.addEventListener("blur", () => arm(false));

  /** @param {boolean} armed */
  function arm(armed) {
    if (armed === element.hasAttribute("data-armed")) return;
    element.toggleAttribute("data-armed", armed);
    element.textContent = armed ? t("Button.Confirm", { label }) : label;
  }

  function onclick() {
    // Safari does not focus a clicked button, and without focus there is no blur to disarm it.
    element.focus();
    const ready = !confirm || element.hasAttribute("data-armed");
    arm(!ready);
    if (harmless) press(element);
    else if (ready) attempt(element, async () => press(element));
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
  return button(label, () => seat.send(typeof command === "function" ? command() : command), options);
}
