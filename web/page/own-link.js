/** The DM's own link, which only this page holds. */

/** @import { Connection } from "../client/connection.js" */
import { dialog } from "../components/dm/dialog.js";
import { ownLinkField } from "../components/dm/table.js";
import { h } from "../components/dom.js";
import { t } from "../components/i18n.js";
import { button } from "../components/kit/buttons.js";
import { isLoopback } from "../components/status.js";

/** In the address until the new link is saved, so that a reload still shows it. */
const UNSAVED = "?replaced";

/** At an address that the DM's phone, and the players' browsers in Foundry, can reach too. */
export async function ownLink() {
  const { origin } = isLoopback(location.href) ? await askAddress().catch(() => location) : location;
  return origin + location.pathname + location.hash;
}

/** @returns {Promise<{origin: string}>} */
async function askAddress() {
  return (await fetch("/address")).json();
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
    history.replaceState(history.state, "", location.pathname + location.hash);
    element.close();
  }
  const element = dialog(
    document.body,
    t("Page.NewLink.Title"),
    [h("p", t("Page.NewLink.Why")), ownLinkField(ownLink), h("div.tokenflip-actions", saved)],
    { stays: () => location.search === UNSAVED },
  );
}
