import { elementId, h } from "../dom.js";
import { t } from "../i18n.js";
import { button } from "../kit/buttons.js";

/**
 * Text to hand on, with a button that copies it.
 * @param {string} label
 * @param {string} text
 * @param {object} [options]
 * @param {string} [options.shareAs] The title under which to offer it to the device's other apps too.
 * @param {number} [options.rows] For text that should be read before it is used.
 */
export function copyable(label, text, { shareAs, rows } = {}) {
  const input = rows ? h("textarea", { rows }) : h("input", { type: "text" });
  Object.assign(input, { id: elementId(), readOnly: true, value: text, onfocus: () => input.select() });
  const about = shareAs ?? label;
  const copy = button(
    t("Links.Copy"),
    () => {
      input.select();
      // navigator.clipboard is missing over plain HTTP, which is how most home tables are served.
      if (document.execCommand("copy")) copy.textContent = t("Links.Copied");
    },
    { about, harmless: true },
  );
  // It rejects when the user closes the share sheet, which is no fault.
  const offer = () => navigator.share({ title: shareAs, url: text }).catch(() => {});
  const share = shareAs && "share" in navigator && button(t("Links.Share"), offer, { about, harmless: true });
  return h(
    "div.tokenflip-field",
    h("label", { for: input.id }, label),
    h("div.tokenflip-copy", input, copy, share),
  );
}
