/** The tray's frame: it can be dragged, moved with the arrow keys and folded, and remembers how it was left. */
/** @import { Child } from "../../web/components/dom.js" */
import { h } from "../../web/components/dom.js";
import { t } from "../../web/components/i18n.js";
import { recall, remember } from "./storage.js";

/** Past the list of scenes. The right belongs to the sidebar, and to the new chat cards that float beside it. */
const AT_FIRST = { left: 336, top: 12, folded: false };
/** @type {Record<string, [number, number] | undefined>} */
const NUDGES = { ArrowLeft: [-16, 0], ArrowRight: [16, 0], ArrowUp: [0, -16], ArrowDown: [0, 16] };

/**
 * @param {Child} beside Goes beside the title, and stays when the tray is folded.
 * @param {Child} content
 */
export function floatingFrame(beside, content) {
  /** @type {typeof AT_FIRST} */
  let place = recall("frame") ?? AT_FIRST;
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
  const body = h("div.tokenflip-frame-body", content);
  const frame = h(
    "aside.tokenflip.tokenflip-frame",
    { "aria-label": "Tokenflip" },
    h("header", grip, beside, fold),
    body,
  );
  // Foundry would take Tab for cycling through tokens.
  frame.addEventListener("keydown", (event) => event.key === "Tab" && event.stopPropagation());
  let grabbed = { x: 0, y: 0 };

  function show() {
    // The style sheet keeps these on screen.
    frame.style.setProperty("--wanted-left", `${place.left}px`);
    frame.style.setProperty("--wanted-top", `${place.top}px`);
    fold.ariaExpanded = `${!place.folded}`;
    body.hidden = place.folded;
  }

  /** @param {Partial<typeof place>} changes */
  function leave(changes) {
    place = { ...place, ...changes };
    remember("frame", place);
    show();
  }

  /** @type {(dx: number, dy: number) => void} */
  function moveBy(dx, dy) {
    const { left, top } = frame.getBoundingClientRect();
    leave({ left: left + dx, top: top + dy });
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
