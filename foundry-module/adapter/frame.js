/**
 * The tray's frame: it can be dragged, moved with the arrow keys and folded, and remembers how it was left. Its place
 * is measured from the top right, so it keeps its distance from the sidebar when the window changes size.
 */
/** @import { Child } from "../../web/components/dom.js" */
import { h } from "../../web/components/dom.js";
import { t } from "../../web/components/i18n.js";
import { recall, remember } from "./storage.js";

const BESIDE_THE_SIDEBAR = { right: 372, top: 12, folded: false };
/** @type {Record<string, [number, number] | undefined>} */
const NUDGES = { ArrowLeft: [-16, 0], ArrowRight: [16, 0], ArrowUp: [0, -16], ArrowDown: [0, 16] };

/** @param {Child[]} content */
export function floatingFrame(...content) {
  /** @type {typeof BESIDE_THE_SIDEBAR} */
  let place = recall("tray") ?? BESIDE_THE_SIDEBAR;
  const grip = h(
    "button.tokenflip-grip",
    { type: "button", "aria-label": t("Foundry.Frame.Move"), onpointerdown, onpointermove, onkeydown },
    "Tokenflip",
  );
  const fold = h("button.tokenflip-fold", {
    type: "button",
    "aria-label": t("Foundry.Frame.Show"),
    onclick: () => leave({ folded: !place.folded }),
  });
  const body = h("div.tokenflip-frame-body.tokenflip-stack", ...content);
  const frame = h(
    "aside.tokenflip.tokenflip-frame",
    { "aria-label": "Tokenflip" },
    h("header", grip, fold),
    body,
  );
  // Foundry would take Tab for cycling through tokens.
  frame.addEventListener("keydown", (event) => event.key === "Tab" && event.stopPropagation());
  let grabbed = { x: 0, y: 0 };

  function show() {
    // The style sheet keeps these on screen.
    frame.style.setProperty("--wanted-right", `${place.right}px`);
    frame.style.setProperty("--wanted-top", `${place.top}px`);
    fold.ariaExpanded = `${!place.folded}`;
    body.hidden = place.folded;
  }

  /** @param {Partial<typeof place>} changes */
  function leave(changes) {
    place = { ...place, ...changes };
    remember("tray", place);
    show();
  }

  /** @type {(dx: number, dy: number) => void} */
  function moveBy(dx, dy) {
    const { right, top } = frame.getBoundingClientRect();
    leave({ right: window.innerWidth - right - dx, top: top + dy });
  }

  /** @param {PointerEvent} event */
  function onpointerdown({ pointerId, offsetX, offsetY }) {
    grip.setPointerCapture(pointerId);
    grabbed = { x: offsetX, y: offsetY };
  }

  /** @param {PointerEvent} event */
  function onpointermove({ pointerId, offsetX, offsetY }) {
    if (grip.hasPointerCapture(pointerId)) moveBy(offsetX - grabbed.x, offsetY - grabbed.y);
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const nudge = NUDGES[event.key];
    if (!nudge) return;
    // Foundry would move the selected token as well.
    event.stopPropagation();
    moveBy(...nudge);
  }

  show();
  return frame;
}
