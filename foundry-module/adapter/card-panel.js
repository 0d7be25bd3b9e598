/** Adds to a roll's card what was spent on it, and what can be. */
/** @import { Stamped } from "./dnd5e/stamp.js" */
import { Seat } from "../../web/client/seat.js";
import { seatPicker } from "../../web/components/acting.js";
import { fill, h } from "../../web/components/dom.js";
import { t } from "../../web/components/i18n.js";
import { mounted } from "../../web/components/kit/live.js";
import { rollPanel, rollRecord } from "../../web/components/roll.js";
import { cardOf } from "./cards.js";
import { keepChatAtBottom } from "./chat-scroll.js";
import { placesIn } from "./dnd5e/message.js";
import { stampedRolls } from "./dnd5e/stamp.js";
import { whySpendsOff } from "./spends-off.js";
import { table } from "./table.js";

export function decorateCards() {
  Hooks.on("dnd5e.renderChatMessage", (card, html) => {
    for (const [message, place] of placesIn(card, html)) {
      if (!message?.isContentVisible) continue;
      for (const stamped of stampedRolls(message)) place.append(panel(message, stamped));
    }
  });
}

/**
 * A card is drawn before its roll reaches the table, and stays long after the view has let the roll go.
 * @param {ChatMessage.Stored} message
 * @param {Stamped} stamped
 */
function panel(message, stamped) {
  /** @type {unknown[]} */
  let drawnFrom = [];
  const element = mounted("tokenflip tokenflip-card", [], (signal) => {
    table.on("change", draw, signal);
    table.on("state", draw, signal);
    draw();
    keepChatAtBottom(element, signal);
  });

  function draw() {
    const { connection } = table;
    const state = connection?.view?.rolls[stamped.stamp.id];
    // A new card can be drawn before it has been tracked.
    const inPlay = Boolean(state) && (cardOf(stamped.stamp.id) ?? message) === message;
    const key = whySpendsOff(message, stamped);
    // Nearly every old death save and initiative has moved on, which is worth saying only for a while.
    const old = !state || !connection || connection.now() >= state.closes_at;
    const goesUnsaid = old && (key === "Counters" || key === "Order");
    const why = goesUnsaid ? undefined : (state?.locked ?? (key && t(`Foundry.Off.${key}`)));
    const inputs = [connection?.view && connection, inPlay, why];
    if (inputs.every((input, index) => input === drawnFrom[index])) return;
    drawnFrom = inputs;
    const reason = why && t("Foundry.SpendsOff", { why });
    fill(element, reason || !inPlay ? recordOf(stamped, reason) : offersOn(message, stamped));
  }

  return element;
}

/**
 * @param {Stamped} stamped
 * @param {string} [reason]
 */
function recordOf({ stamp }, reason) {
  const [shown, view] = [stamp.amended?.shown, table.connection?.view];
  return [shown && view && rollRecord(shown, view), reason && h("small.tokenflip-off", reason)];
}

/**
 * @param {ChatMessage.Stored} message
 * @param {Stamped} stamped
 */
function offersOn(message, { stamp }) {
  const { connection } = table;
  if (!connection) return;
  const element = h("div");
  // A GM who rolls for an absent player's character can spend for either side.
  const more = game.user.isGM && stamp.player && message.author?.isGM && seatPicker(connection, playAs);

  /** @param {Seat} seat */
  function playAs(seat) {
    fill(element, rollPanel(seat, stamp.id, { compact: true, more }));
  }

  playAs(new Seat(connection));
  return element;
}
