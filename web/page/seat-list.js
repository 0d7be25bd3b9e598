/** @import { SavedSeat } from "./saved-seats.js" */
import { h, keyed } from "../components/dom.js";
import { t } from "../components/i18n.js";
import { button } from "../components/kit/buttons.js";
import { forgetSeat, savedSeats } from "./saved-seats.js";

/**
 * The seats that this browser remembers, each to open or forget. With none, it is hidden.
 * @param {import("../client/link.js").Link} [refused] Left out, but not forgotten: a server that was started on the
 *   wrong data refuses a good link, and this may be its only copy.
 */
export function seatList(refused) {
  const list = h("ul.tokenflip-list");
  const element = h("section.seats", h("h2", t("Page.Seats.Title")), list);
  const show = keyed(list, (key, /** @type {SavedSeat} */ { url, table, holder }) => {
    function forget() {
      forgetSeat(key);
      refresh();
    }
    const open = h("a", { href: `${url}#${key}` }, h("strong", table), h("small", holder));
    const about = `${table}, ${holder}`;
    return {
      element: h(
        "li.tokenflip-row",
        open,
        button(t("Page.Seats.Forget"), forget, { confirm: true, quiet: true, about }),
      ),
    };
  });

  function refresh() {
    const seats = savedSeats().filter(({ url, key }) => url !== refused?.url || key !== refused.key);
    element.hidden = !seats.length;
    show(seats.map((saved) => [saved.key, saved]));
  }

  refresh();
  // Back may restore this page as it was before a table was opened.
  addEventListener("pageshow", refresh);
  return element;
}
