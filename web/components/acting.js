/** @import { Connection } from "../client/connection.js" */
/** @import { Child } from "./dom.js" */
import { Seat } from "../client/seat.js";
import { fill, h } from "./dom.js";
import { t } from "./i18n.js";
import { selectField } from "./kit/fields.js";
import { live } from "./kit/live.js";
import { remembered } from "./kit/memory.js";
import { playerChoices } from "./names.js";

/**
 * The DM's choice of whom to play as, for a table where not everyone has a screen.
 * @param {Connection} connection
 * @param {(seat: Seat) => void} onChoice
 * @param {{lasting?: boolean}} [options] `lasting`: it outlasts a reload, so that the next roll is not another seat's.
 */
export function seatPicker(connection, onChoice, { lasting = false } = {}) {
  const field = selectField(t("Seat.PlayingAs"), {});
  const memory = lasting ? remembered(new Seat(connection), "playing as", { draft: true }) : undefined;
  /** @type {string | undefined} */
  let playing;

  /** @param {string | undefined} player */
  function playAs(player) {
    field.write(player);
    if (player === playing) return;
    playing = player;
    memory?.set(player);
    onChoice(new Seat(connection, player));
  }

  field.element.addEventListener("input", () => playAs(field.read()));
  const element = live({ connection }, "tokenflip-acting", field.element, (view) => {
    const chosen = playing ?? memory?.get();
    const players = playerChoices(view);
    element.hidden = !players.length;
    field.list?.([["", t("Seat.Dm")], ...players]);
    playAs(chosen !== undefined && chosen in view.players ? chosen : undefined);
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
  const picker =
    own.role === "dm" && seatPicker(connection, (seat) => fill(body, content(seat)), { lasting: true });
  return h("div.tokenflip-stack", picker, body);
}
