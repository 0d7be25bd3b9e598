/** @import { Seat } from "../client/seat.js" */
import { fill, h } from "./dom.js";
import { live } from "./kit/live.js";
import { seatName } from "./names.js";

/**
 * Tells what has just happened to those who are not watching the ledger, by eye or by ear.
 * @param {Seat} seat
 */
export function ticker(seat) {
  const element = live(seat, "tokenflip-ticker", [], (view, change) => {
    const entry = change?.entries.at(-1);
    if (!entry || entry.op === "hidden") return;
    const words = entry.about ? [seatName(view, entry.by), ": ", h("q", entry.story)] : entry.text;
    fill(element, h("p", h("span", words)));
  });
  element.role = "status";
  return element;
}
