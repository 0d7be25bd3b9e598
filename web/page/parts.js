/** Pieces that the pages have in common. */

import { parseLink } from "../client/link.js";
import { copyable } from "../components/dm/copyable.js";
import { h } from "../components/dom.js";
import { t } from "../components/i18n.js";
import { textField } from "../components/kit/fields.js";
import { token } from "../components/pool.js";

/** One token of each side, as an ornament. */
export function bothFaces() {
  return h("div.tokenflip-tokens.ornament", { "aria-hidden": "true" }, token("players"), token("dm"));
}

/** A place to paste a link, however it was mangled on the way. */
export function linkForm() {
  const field = textField(t("Page.Open.Link"), { required: true, placeholder: `${location.origin}/t/…#…` });
  const complaint = h("p.tokenflip-complaint", { role: "alert", hidden: true }, t("Page.Open.NotALink"));
  const open = h("button.tokenflip-button", { type: "submit", "data-primary": true }, t("Page.Open.Submit"));

  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const link = parseLink(field.read() ?? "");
    complaint.hidden = !!link;
    if (link) location.assign(`${link.url}#${link.key}`);
  }

  return h("form.tokenflip-stack", { onsubmit }, field.element, complaint, h("div.tokenflip-actions", open));
}

export function foundryManifest() {
  const url = new URL("/foundry/module.json", location.href).href;
  return [copyable(t("Page.Foundry.Manifest"), url), h("small", t("Page.Foundry.Hint"))];
}
