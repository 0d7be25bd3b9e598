/** @import { Seat } from "../../client/seat.js" */
/** @import { View } from "../../client/types.js" */
/** @import { Option } from "../kit/fields.js" */
/** @import { Filter, Recalled } from "./found.js" */
import { h, keyed } from "../dom.js";
import { explain, t } from "../i18n.js";
import { button } from "../kit/buttons.js";
import { selectField } from "../kit/fields.js";
import { live } from "../kit/live.js";
import { playerChoices, seatName } from "../names.js";
import { entryRow } from "./entry-row.js";
import { FoundPage } from "./found.js";
import { bare, sessionChoices } from "./choices.js";

const TYPING_MS = 250;
const SUBJECTS = ["story", "spends", "rolls"];

/**
 * The ledger's entries, newest first. It holds one page at a time, however long the campaign.
 * @param {Seat} seat
 */
export function entryList(seat) {
  const page = new FoundPage(seat.connection, render);
  const filters = filterBar((filter) => page.turnTo([], filter));
  const list = h("ol.tokenflip-entries", { "aria-label": t("Ledger.Title") });
  const note = h("p.tokenflip-empty");
  const show = keyed(list, (_key, /** @type {Recalled} */ { entry }) => entryRow(seat, entry, page));
  const newer = pager("Ledger.Newer", () => page.turned.slice(0, -1));
  const older = pager("Ledger.Older", () => [...page.turned, page.found[page.found.length - 1].entry.seq]);

  /**
   * @param {string} key
   * @param {() => number[]} to
   */
  function pager(key, to) {
    function turn() {
      page.turnTo(page.loading ? page.turned : to());
      filters.element.scrollIntoView({ block: "nearest" });
    }
    return button(t(key), turn, { harmless: true, quiet: true });
  }

  function render() {
    show(page.found.map((recalled) => [`${recalled.entry.seq} ${recalled.entry.at}`, recalled]));
    list.ariaBusy = `${page.loading}`;
    const empty = t(page.loading ? "Ledger.Loading" : "Ledger.NoMatch");
    note.textContent = page.error ? explain(page.error) : empty;
    note.hidden = page.found.length > 0 && !page.error;
    newer.hidden = !page.turned.length;
    older.hidden = !page.more;
  }

  const children = [filters.element, note, list, h("div.tokenflip-actions", newer, older)];
  return live(seat, "tokenflip-stack", children, (view, change) => {
    filters.follow(view);
    // After a welcome the store may have been restored, so nothing held can be trusted.
    if (!change || change.welcome) page.turnTo([...page.turned]);
    else page.takeIn(change.entries);
  });
}

/** @param {(filter: Filter) => void} onFilter */
function filterBar(onFilter) {
  const label = t("Ledger.Search");
  const words = h("input", { type: "search", maxlength: 200, "aria-label": label, placeholder: label });
  const [subject, player, session] = ["Show", "Whose", "When"].map((key) =>
    selectField(t(`Ledger.${key}`), {}),
  );
  let typing = 0;

  /** @param {Event} event */
  function oninput(event) {
    const filter = {
      words: words.value.trim() || undefined,
      subject: subject.read(),
      player: player.read(),
      session: session.read(),
    };
    clearTimeout(typing);
    typing = window.setTimeout(() => onFilter(filter), event.target === words ? TYPING_MS : 0);
  }

  /** @param {View} view */
  function follow(view) {
    const subjects = SUBJECTS.map((key) => /** @type {Option} */ ([key, t(`Ledger.Subject.${key}`)]));
    subject.list?.([["", t("Ledger.Subject.any")], ...subjects]);
    player.list?.([["", t("Ledger.Anyone")], ...playerChoices(view), ["dm", seatName(view)]]);
    session.list?.([["", t("Ledger.AnyTime")], ...sessionChoices(view)]);
  }

  const fields = [subject, player, session].map(bare);
  return { element: h("div.tokenflip-filters", { role: "search", oninput }, words, fields), follow };
}
