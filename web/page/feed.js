/** @import { Seat } from "../client/seat.js" */
/** @import { TableRoll } from "../client/types.js" */
import { h, keyed, redrawn } from "../components/dom.js";
import { t } from "../components/i18n.js";
import { live } from "../components/kit/live.js";
import { rollRecord, rollSummary } from "../components/roll-record.js";
import { rollPanel } from "../components/roll.js";
import { steady } from "./steady.js";

const AT_A_TIME = 6;

/**
 * The latest rolls, newest first.
 * @param {Seat} seat
 */
export function rollFeed(seat) {
  let room = AT_A_TIME;
  const list = h("ol.feed");
  const note = h("p.tokenflip-empty", t(seat.role === "viewer" ? "Page.NoRollsViewer" : "Page.NoRolls"));
  const more = h(
    "button.tokenflip-button",
    { type: "button", "data-quiet": true, onclick },
    t("Page.MoreRolls"),
  );
  const show = keyed(list, (id) => ({
    element: h("li", { "data-own": isOwn(id) }, rollPanel(seat, id, { summary: true })),
  }));
  const rowsChanged = steady(list, (row) => row.hasAttribute("data-own"));

  /** @param {string} id */
  function isOwn(id) {
    return seat.view.rolls[id].player === seat.player;
  }

  function onclick() {
    room += AT_A_TIME;
    update();
  }

  function update() {
    const rolls = newestFirst(seat);
    // However many goblins roll next, a player's own last roll stays, and so does one that is being typed in.
    const own = seat.player && rolls.find(([id]) => isOwn(id))?.[0];
    const inUse = list.querySelector("[data-roll]:focus-within")?.getAttribute("data-roll");
    const shown = rolls.filter(([id], place) => place < room || id === own || id === inUse);
    note.hidden = rolls.length > 0;
    more.hidden = shown.length === rolls.length;
    show(shown);
    rowsChanged();
  }

  return live(seat, "tokenflip-stack", [list, note, more], (view, change) => {
    if (view.rolls !== change?.before?.rolls) update();
  });
}

/**
 * The newest roll alone, with nothing to press.
 * @param {Seat} seat
 */
export function latestRoll(seat) {
  const element = live(seat, "tokenflip-roll", [], () => show(newestFirst(seat)[0]?.[1]));
  const show = redrawn(
    element,
    (/** @type {TableRoll | undefined} */ roll) =>
      roll && [rollSummary(roll, seat.view), rollRecord(roll, seat.view)],
  );
  return element;
}

/** @param {Seat} seat */
function newestFirst(seat) {
  return Object.entries(seat.view.rolls).reverse();
}
