/** What dnd5e shows of a roll besides its own dice, and does not put right when the roll changes. */
/** @import { Stamped } from "./dnd5e/stamp.js" */
import { placesIn, redrawOthersShowing, showTargetsAs } from "./dnd5e/message.js";
import { stampedRolls } from "./dnd5e/stamp.js";
import { whyFrozen } from "./spends-off.js";

export function correctCards() {
  Hooks.on("dnd5e.renderChatMessage", (card, html) => {
    for (const [message, place] of placesIn(card, html)) {
      const [stamped] = message ? stampedRolls(message) : [];
      const hit = message && stamped && !whyFrozen(message, stamped) ? tablesVerdict(stamped) : undefined;
      if (hit !== undefined) showTargetsAs(hit, place);
    }
  });
  Hooks.on("updateChatMessage", (message) => {
    if (stampedRolls(message).length) redrawOthersShowing(message);
  });
}

/**
 * Whether an attack hits, where that no longer follows from its total and the AC on its card.
 * @param {Stamped} stamped
 */
function tablesVerdict({ roll, stamp: { amended } }) {
  if (amended?.shown.forced) return true;
  // With no target of its own, the attack was on several creatures, and each keeps its AC.
  if (amended?.retargeted !== undefined && amended.original.target != null)
    return roll.isCritical || (roll.isSuccess && !roll.isFumble);
}
