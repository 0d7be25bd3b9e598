/** A closed roll's card has no buttons, so the GM reopens it from the card's menu. */
import { explain, t } from "../../web/components/i18n.js";
import { stampedRolls } from "./dnd5e/stamp.js";
import { table } from "./table.js";
import { warn } from "./text.js";

export function offerReopening() {
  Hooks.on("getChatMessageContextOptions", (_log, entries) => {
    const label = `Tokenflip: ${t("Roll.Reopen")}`;
    const visible = (/** @type {HTMLElement} */ card) => Boolean(closedRollOn(card));
    const version13 = { name: label, condition: visible, callback: reopen };
    const version14 = {
      label,
      visible,
      onClick: (/** @type {Event} */ _event, /** @type {HTMLElement} */ card) => reopen(card),
    };
    entries.push({ icon: '<i class="fa-solid fa-rotate-left"></i>', ...version13, ...version14 });
  });
}

/** @param {HTMLElement} card */
function closedRollOn(card) {
  const message = game.messages.get(card.dataset.messageId ?? "");
  if (!game.user.isGM || !table.live || !message) return;
  const { connection, view } = table.live;
  return stampedRolls(message)
    .map(({ stamp }) => stamp.id)
    .find((id) => view.rolls[id] && !view.rolls[id].locked && !connection.isOpen(view.rolls[id]));
}

/** @param {HTMLElement} card */
async function reopen(card) {
  const roll = closedRollOn(card);
  try {
    if (roll) await table.connection?.command({ op: "reopen_roll", roll });
  } catch (error) {
    warn("NotReopened", { reason: explain(error) });
  }
}
