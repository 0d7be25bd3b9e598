/** @import { Seat } from "../client/seat.js" */
/** @import { Entry } from "../client/types.js" */
import { h, keyed } from "./dom.js";
import { explain, t } from "./i18n.js";
import { commandButton } from "./kit/buttons.js";
import { live } from "./kit/live.js";

const PAGE = 25;
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DATE = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });

/**
 * The table's history, newest first. It holds one page at a time, however long the campaign.
 * @param {Seat} seat
 */
export function ledger(seat) {
  /** @type {Entry[]} Oldest first. */
  let page = [];
  /** @type {number[]} The `before` of each older page turned to. Empty on the latest page, which is live. */
  let turned = [];
  /** Paging starts from the latest entry, so an undo is always met before what it undid. */
  const undone = new Set();
  let lastLoad = 0;

  const list = h("ol.tokenflip-entries", { tabindex: 0, "aria-label": t("Ledger.Title") });
  const note = h("p.tokenflip-empty");
  const pager = (/** @type {string} */ key, /** @type {() => number[]} */ to) =>
    h("button.tokenflip-button", { type: "button", "data-quiet": true, onclick: () => load(to()) }, t(key));
  const newer = pager("Ledger.Newer", () => turned.slice(0, -1));
  const older = pager("Ledger.Older", () => [...turned, page[0].seq]);
  const show = keyed(list, (_key, /** @type {Entry} */ entry) => entryRow(seat, entry, undone));

  /** @param {number[]} to */
  async function load(to) {
    const mine = ++lastLoad;
    try {
      const { entries } = await seat.connection.request({ type: "history", before: to.at(-1), limit: PAGE });
      if (mine !== lastLoad) return;
      // Updates may have overtaken the answer.
      const since =
        to.length || turned.length ? [] : page.filter(({ seq }) => seq > (entries.at(-1)?.seq ?? 0));
      if (to.length !== turned.length) list.scrollTop = 0;
      turned = to;
      render([...entries, ...since]);
    } catch (error) {
      Object.assign(note, { hidden: false, textContent: explain(error) });
    }
  }

  /** @param {Entry[]} entries */
  function render(entries) {
    page = entries.slice(-PAGE);
    for (const { undoes } of page) undone.add(undoes);
    const visible = page.filter(({ op }) => op !== "hidden").reverse();
    show(visible.map((entry) => [`${entry.seq} ${entry.at}`, entry]));
    Object.assign(note, { hidden: visible.length > 0, textContent: t("Ledger.Empty") });
    newer.hidden = !turned.length;
    older.hidden = !(page[0]?.seq > 1);
  }

  return live(
    seat,
    "tokenflip-ledger",
    [list, note, h("div.tokenflip-actions", newer, older)],
    (_view, change) => {
      if (!change || change.welcome) {
        // The store may have been restored, so nothing held can be trusted.
        page = [];
        turned = [];
        undone.clear();
        newer.hidden = older.hidden = true;
        load([]);
      } else {
        for (const { undoes } of change.entries) undone.add(undoes);
        if (turned.length) render(page);
        else render([...page, ...change.entries]);
      }
    },
  );
}

/**
 * @param {Seat} seat
 * @param {Entry} entry
 * @param {Set<unknown>} undone
 */
function entryRow(seat, entry, undone) {
  const at = new Date(entry.at * 1000);
  const today = at.toDateString() === new Date().toDateString();
  // Two presses, since a new entry can slide another row under the pointer, and an undo is final.
  const undo =
    seat.role === "dm" &&
    entry.undoable &&
    commandButton(
      seat,
      t("Ledger.Undo"),
      { op: "undo", entry: entry.seq },
      { confirm: true, quiet: true, about: entry.text },
    );
  // An undo, and the refusal of one, name entries by number.
  const number = undo && ` · ${t("Ledger.Number", { seq: entry.seq })}`;
  const mark = h("span.tokenflip-badge", t("Ledger.Undone"));
  const element = h(
    "li.tokenflip-entry",
    { "data-op": entry.op, "data-side": entry.player === undefined ? "dm" : "players" },
    h(
      "div.tokenflip-row",
      h(
        "p",
        h("span", entry.text),
        entry.story && h("q", entry.story),
        h("time", { datetime: at.toISOString() }, (today ? TIME : DATE).format(at), number),
      ),
      undo,
      mark,
    ),
  );

  function show() {
    const isUndone = undone.has(entry.seq);
    element.toggleAttribute("data-undone", isUndone);
    mark.hidden = !isUndone;
    if (undo) undo.hidden = isUndone || entry.session !== seat.view.session.number;
  }

  return { element, show };
}
