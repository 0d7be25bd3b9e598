/** @import { Seat } from "../../client/seat.js" */
/** @import { Entry } from "../../client/types.js" */
/** @import { FoundPage, Recalled } from "./found.js" */
import { OPTIONS } from "../../generated/vocabulary.js";
import { h, redrawn } from "../dom.js";
import { addStoryForm } from "../forms/add-story.js";
import { t } from "../i18n.js";
import { commandButton } from "../kit/buttons.js";
import { menu } from "../kit/menu.js";

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DATE = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });

/**
 * @param {Seat} seat
 * @param {Entry} entry
 * @param {FoundPage} page
 */
export function entryRow(seat, entry, page) {
  const at = new Date(entry.at * 1000);
  const today = at.toDateString() === new Date().toDateString();
  // Two presses, since an undo is final.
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
  const told = h("span.tokenflip-contents");
  const showStories = redrawn(told, (/** @type {string[]} */ stories) =>
    stories.map((story) => h("q", story)),
  );
  const telling = isTheirsToTell(seat, entry) && storyMenu(seat, entry);
  const time = h("time", { datetime: at.toISOString() }, (today ? TIME : DATE).format(at), number);
  const element = h(
    "li.tokenflip-entry",
    { "data-op": entry.op, "data-side": entry.player === undefined ? "dm" : "players" },
    h("p", h("span", entry.text), told),
    h("div.tokenflip-row", time, mark, telling, undo),
  );

  /** @param {Recalled} recalled */
  function show({ undone = false, stories = {} }) {
    const toldBelow = page.found.some((other) => other.stories?.[entry.seq]);
    const all = [toldBelow ? "" : (entry.story ?? ""), ...Object.values(stories)].filter(Boolean);
    const ofThisSession = entry.session === seat.view.session.number;
    showStories(all);
    element.toggleAttribute("data-undone", undone);
    mark.hidden = !undone;
    if (undo) undo.hidden = undone || !ofThisSession;
    if (telling)
      telling.hidden = !telling.querySelector("form") && (undone || all.length > 0 || !ofThisSession);
  }

  return { element, show };
}

/**
 * @param {Seat} seat
 * @param {Entry} entry
 */
function isTheirsToTell(seat, { flows = [], undoes }) {
  const deeds = flows.filter(({ op }) => op in OPTIONS || op === "spend" || op === "award");
  return !undoes && deeds.some(({ by }) => seat.role === "dm" || by === seat.player);
}

/**
 * @param {Seat} seat
 * @param {Entry} entry
 */
function storyMenu(seat, entry) {
  /** @param {() => void} close */
  function open(close) {
    function onDone() {
      close();
      element.hidden = true;
    }
    return addStoryForm(seat, entry.seq, { onDone });
  }

  const element = menu(seat, [{ label: t("Ledger.AddStory"), typed: true, open }]);
  return element;
}
