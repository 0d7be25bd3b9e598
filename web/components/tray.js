/** @import { Seat } from "../client/seat.js" */
import { alterations } from "./alterations.js";
import { h } from "./dom.js";
import { party } from "./party.js";
import { purse } from "./purse.js";

export { token } from "./pool.js";
export { alterations, party };

/**
 * Both pools, each player's Inspiration and burdens, and the alterations in force.
 * @param {Seat} seat
 */
export function tray(seat) {
  return h("div.tokenflip-tray", purse(seat), party(seat), alterations(seat));
}
