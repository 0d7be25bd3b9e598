/** @import { Seat } from "../client/seat.js" */
import { keyed, redrawn } from "./dom.js";
import { button } from "./kit/buttons.js";
import { live } from "./kit/live.js";
import { playerChoices } from "./names.js";

/**
 * A button for each other player who is here.
 * @param {Seat} seat
 * @param {(player: string) => Promise<unknown>} press
 */
export function playerButtons(seat, press) {
  const element = live(seat, "tokenflip-player-buttons", [], (view) =>
    show(playerChoices(view, seat.player).filter(([id]) => !view.session.open || view.players[id].present)),
  );
  const show = keyed(element, (player) => {
    const each = button("", () => press(player));
    return { element: each, show: redrawn(each, (/** @type {string} */ name) => name) };
  });
  return element;
}
