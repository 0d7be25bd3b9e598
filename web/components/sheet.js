/** @import { Child } from "./dom.js" */
import { fill, h } from "./dom.js";
import { t } from "./i18n.js";

/** One panel that several buttons share. */
export function sheet() {
  /** @type {HTMLButtonElement | undefined} */
  let openedBy;
  const element = h("div.tokenflip-sheet", {
    role: "group",
    hidden: true,
    tabindex: -1,
    onkeydown: closeOnEscape,
  });

  /** @param {KeyboardEvent} event */
  function closeOnEscape(event) {
    if (event.key !== "Escape" || !openedBy) return;
    event.stopPropagation();
    close();
  }

  function close() {
    if (element.matches(":focus-within")) openedBy?.focus();
    if (openedBy) openedBy.ariaExpanded = "false";
    openedBy = undefined;
    element.hidden = true;
    fill(element);
  }

  /**
   * A button that opens the sheet.
   * @param {string} name
   * @param {string} title
   * @param {(close: () => void) => Child} build
   */
  function opener(name, title, build) {
    const button = h("button.tokenflip-opener", {
      type: "button",
      "data-opens": name,
      "aria-expanded": "false",
      onkeydown: closeOnEscape,
      onclick,
    });

    function onclick() {
      // A spend leaves its receipt up, and the next one must still take only two taps.
      const showing = openedBy === button && !element.querySelector("[data-receipt]");
      close();
      if (showing) return;
      openedBy = button;
      button.ariaExpanded = "true";
      const body = h("div.tokenflip-stack");
      // An answer that comes after its sheet was replaced must not close the new one.
      fill(
        body,
        build(() => body.isConnected && close()),
      );
      const dismiss = h("button.tokenflip-dismiss", { type: "button", "aria-label": t("Purse.Close") }, "×");
      dismiss.addEventListener("click", close);
      fill(element, h("div.tokenflip-sheet-title", h("strong", title), dismiss), body);
      Object.assign(element, { hidden: false, ariaLabel: title });
      element.focus({ preventScroll: true });
    }

    return button;
  }

  element.addEventListener("tokenflip-dismiss", close);
  return { element, opener };
}

/**
 * Close any sheet within `area`.
 * @param {Element} area
 */
export function closeSheets(area) {
  for (const open of area.querySelectorAll(".tokenflip-sheet"))
    open.dispatchEvent(new Event("tokenflip-dismiss"));
}
