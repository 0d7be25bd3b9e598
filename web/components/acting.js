/** @import { Connection } from "../client/connection.js" */
/** @import { Child } from "./dom.js" */
import { Seat } from "../client/seat.js";
import { fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { selectField } from "./kit/fields.js";
import { live } from "./kit/live.js";
import { playerChoices } from "./names.js";

/**
 * The DM's choice of whom to play as, for a table where not everyone has a screen.
 * @param {Connection} connection
 * @param {(seat: Seat) => void} onChoice
 */
export function seatPicker(connection, onChoice) {
  const field = selectField(t("Seat.PlayingAs"), {});
  field.element.addEventListener("input", () => onChoice(new Seat(connection, field.read())));
  const element = live({ connection }, "tokenflip-acting", field.element, (view) => {
    const chosen = field.read();
    const players = playerChoices(view);
    element.hidden = !players.length;
    field.list?.([["", t("Seat.Dm")], ...players]);
    if (chosen === undefined || chosen in view.players) return;
    field.write(undefined);
    onChoice(new Seat(connection));
  });
  return element;
}

/**
 * Build `content` for this connection's seat. The DM gets a picker above it.
 * @param {Connection} connection
 * @param {(seat: Seat) => Child} content
 */
export function actingAs(connection, content) {
  const own = new Seat(connection);
  const body = h("div.tokenflip-contents", content(own));
  const picker = own.role === "dm" && seatPicker(connection, (seat) => fill(body, content(seat)));
  return h("div.tokenflip-stack", picker, body);
}
