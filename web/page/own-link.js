/** The DM's own link, which only this page holds. */

/** @import { Connection } from "../client/connection.js" */
import { copyable } from "../components/dm/copyable.js";
import { dialog } from "../components/dm/dialog.js";
import { h } from "../components/dom.js";
import { t } from "../components/i18n.js";
import { button } from "../components/kit/buttons.js";

/** In the address until the new link is saved, so that a reload still shows it. */
const UNSAVED = "?replaced";

export function ownLink() {
  return location.origin + location.pathname + location.hash;
}

/**
 * @param {Connection} connection
 * @param {boolean} everyone
 */
export async function replaceOwnLink(connection, everyone) {
  const { key } = await connection.request({ type: "rotate", everyone });
  location.replace(`${UNSAVED}#${key}`);
}

export function announceNewLink() {
  if (location.search !== UNSAVED) return;
  const saved = button(t("Page.NewLink.Saved"), confirm, { primary: true });
  function confirm() {
    history.replaceState(history.state, "", ownLink());
    element.close();
  }
  const element = dialog(
    document.body,
    t("Page.NewLink.Title"),
    [h("p", t("Page.NewLink.Why")), copyable(t("Links.Own"), ownLink()), h("div.tokenflip-actions", saved)],
    { stays: () => location.search === UNSAVED },
  );
}
