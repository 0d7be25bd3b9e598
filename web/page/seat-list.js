/** @import { SavedSeat } from "./saved-seats.js" */
import { h, keyed } from "../components/dom.js";
import { t } from "../components/i18n.js";
import { button } from "../components/kit/buttons.js";
import { forgetSeat, savedSeats } from "./saved-seats.js";

/** The seats that this browser remembers, each to open or forget. With none, it is hidden. */
export function seatList() {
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
    const seats = savedSeats();
    element.hidden = !seats.length;
    show(seats.map((saved) => [saved.key, saved]));
  }

  refresh();
  // Back may restore this page as it was before a table was opened.
  addEventListener("pageshow", refresh);
  return element;
}
