/** @import { Child } from "../dom.js" */
import { elementId, h } from "../dom.js";
import { t } from "../i18n.js";
import { button } from "../kit/buttons.js";

/**
 * Open a dialog over everything else. Once closed, it is gone.
 * @param {Element} opener
 * @param {string} title
 * @param {Child} content
 * @param {{stays?: () => boolean}} [options] While `stays` holds, it cannot be dismissed.
 */
export function dialog(opener, title, content, { stays } = {}) {
  const heading = h("h2", { id: elementId() }, title);
  /** @type {HTMLDialogElement} */
  const element = h(
    "dialog.tokenflip-dialog",
    {
      "aria-labelledby": heading.id,
      onclose: () => (stays?.() ? element.showModal() : element.remove()),
      // Foundry and Jupyter would act on Escape too.
      onkeydown: (event) => event.stopPropagation(),
    },
    h("header", heading, !stays && button(t("Dm.Close"), () => element.close(), { harmless: true })),
    h("div.tokenflip-stack", content),
  );
  // Not beside its opener, whose tab may be hidden while the dialog still holds the page.
  opener.closest(".tokenflip")?.append(element);
  element.showModal();
  return element;
}
