/** @import { Seat } from "../client/seat.js" */
/** @import { TableRoll } from "../client/types.js" */
import { h, keyed, redrawn } from "./dom.js";
import { t } from "./i18n.js";
import { live } from "./kit/live.js";
import { rollRecord, rollSummary } from "./roll-record.js";
import { rollPanel } from "./roll.js";

const AT_A_TIME = 6;

/**
 * This seat's latest roll. It has a place of its own, so that nobody else's can move it.
 * @param {Seat} seat
 */
export function ownRoll(seat) {
  const element = live(seat, "tokenflip-box tokenflip-own-roll", [], () => {
    const own = latestOwn(seat);
    element.hidden = !own;
    show(own ? [own] : []);
  });
  const show = keyed(element, (id) => ({ element: rollPanel(seat, id, { summary: true }) }));
  return element;
}

/**
 * All other rolls, newest first.
 * @param {Seat} seat
 */
export function rollFeed(seat) {
  let room = AT_A_TIME;
  const list = h("ol.tokenflip-feed");
  const more = h(
    "button.tokenflip-button",
    { type: "button", "data-quiet": true, onclick },
    t("Page.MoreRolls"),
  );
  const show = keyed(list, (id) => ({ element: h("li", rollPanel(seat, id, { summary: true })) }));

  function onclick() {
    room += AT_A_TIME;
    update();
  }

  function update() {
    const own = latestOwn(seat)?.[0];
    const rolls = newestFirst(seat).filter(([id]) => id !== own);
    // However many goblins roll next, one that is being typed in stays.
    const inUse = list.querySelector("[data-roll]:focus-within")?.getAttribute("data-roll");
    const shown = rolls.filter(([id], place) => place < room || id === inUse);
    element.hidden = !rolls.length;
    more.hidden = shown.length === rolls.length;
    show(shown);
  }

  const parts = [h("h2", t("Page.Rolls")), list, more];
  const element = live(seat, "tokenflip-box tokenflip-rolls", parts, (view, change) => {
    if (view.rolls !== change?.before?.rolls) update();
  });
  return element;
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
function latestOwn(seat) {
  return newestFirst(seat).find(([, { player }]) => seat.role !== "viewer" && player === seat.player);
}

/** @param {Seat} seat */
function newestFirst(seat) {
  return Object.entries(seat.view.rolls).reverse();
}
