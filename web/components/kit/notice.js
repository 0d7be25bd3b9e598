/** What a press has to say for itself. There is one notice at a time, and it stays in sight until the next action. */

import { h } from "../dom.js";
import { screenEvents } from "./readiness.js";

const ROWS = ".tokenflip-actions, .tokenflip-row, .tokenflip-offers";

/** @type {{element: HTMLElement, root: Element | null, tone: string, left?: boolean} | undefined} */
let current;

screenEvents.addEventListener("action", () => dismiss());
// Whoever has scrolled away from a notice has read it, and is not pulled back.
screenEvents.addEventListener("looked", () => current && (current.left = !isInSight(current.element)));
screenEvents.addEventListener("shifted", keepInSight);

/**
 * Find where `control`'s notices go. Call it at the press: the control may be gone when the answer comes.
 * @param {Element} control
 * @returns {(text: string, tone?: "bad" | "plain") => void}
 */
export function noticeFor(control) {
  const row = control.closest(ROWS) ?? control;
  const root = outermostRoot(control);
  return (text, tone = "bad") => {
    dismiss();
    const element = h("p.tokenflip-complaint", { role: "alert", "data-notice": tone }, text);
    current = { element, root, tone };
    row.after(element);
    if (!reveal(element)) float();
  };
}

function keepInSight() {
  if (!current || current.left || current.element.popover || isInSight(current.element)) return;
  if (!reveal(current.element)) float();
}

/** @param {"plain"} [only] Leave a refusal where it is. */
export function dismiss(only) {
  if (only && current?.tone !== only) return;
  current?.element.remove();
  current = undefined;
}

/**
 * Scroll as little as brings `element` into view, clear of any bar that lies over the page.
 * @param {Element} element
 * @returns {boolean} Whether it can now be seen.
 */
export function reveal(element) {
  return /** @type {const} */ (["nearest", "center"]).some((block) => {
    element.scrollIntoView({ block, behavior: "instant" });
    return isInSight(element);
  });
}

/** @param {Element} element */
function isInSight(element) {
  const { left, width, top, bottom } = element.getBoundingClientRect();
  return [top + 1, bottom - 1].every((y) => element.contains(document.elementFromPoint(left + width / 2, y)));
}

/** A notice that has no place beside its control goes above everything. */
function float() {
  if (!current) return;
  const { element, root } = current;
  const home = root?.checkVisibility() ? root : document.body;
  // Behind a modal dialog nothing is read aloud.
  (document.querySelector("dialog:modal") ?? home).append(element);
  element.classList.add("tokenflip");
  element.popover = "manual";
  element.onclick = () => dismiss();
  element.showPopover();
}

/** @param {Element} control */
function outermostRoot(control) {
  return control.closest(".tokenflip:not(.tokenflip *)");
}
