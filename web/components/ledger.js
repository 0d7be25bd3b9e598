/** @import { Seat } from "../client/seat.js" */
import { h } from "./dom.js";
import { t } from "./i18n.js";
import { entryList } from "./lookback/entries.js";
import { recap } from "./lookback/recap.js";

/**
 * The table's history: its entries, or a recap of them.
 * @param {Seat} seat
 */
export function ledger(seat) {
  const parts = { Entries: entryList(seat), Recap: recap(seat) };
  const shown = h("div.tokenflip-contents");
  const switches = Object.entries(parts).map(([name, part]) =>
    h("button", { type: "button", onclick: () => show(part) }, t(`Ledger.${name}`)),
  );

  /** @param {HTMLElement} part Only the one in the document follows the table. */
  function show(part) {
    Object.values(parts).forEach((other, index) => (switches[index].ariaPressed = `${other === part}`));
    shown.replaceChildren(part);
  }

  show(parts.Entries);
  return h("div.tokenflip-ledger", h("div.tokenflip-switch", switches), shown);
}
