/** Every reason why a card cannot follow the table. Each is a key under `Foundry.Off`. */
/** @import { Stamped } from "./dnd5e/stamp.js" */
import { combatantAt } from "./combat.js";
import { amendedRoll } from "./dnd5e/amend.js";
import { countersMovedOn } from "./dnd5e/death-save.js";
import { hasOwnMarkup, isConcentrationBroken, isKnownCard, isMidiCard } from "./dnd5e/message.js";
import { isOutOfReach, isResisted } from "./dnd5e/message.js";
import { FORMAT, isSealBroken, rollsOf } from "./dnd5e/stamp.js";
import { table } from "./table.js";

/**
 * Why this card's roll cannot be rewritten at all.
 * @param {ChatMessage} message
 * @param {Stamped} stamped
 */
export function whyFrozen(message, stamped) {
  if (stamped.stamp.format !== FORMAT || !isKnownCard(message)) return "UnknownCard";
  const hasRival = rollsOf(message).some(
    ({ terms, options }) => terms[0]?.faces === 20 && !options.tokenflip,
  );
  if (isSealBroken(stamped) || hasRival || hasOwnMarkup(message)) return "Edited";
}

/**
 * Why a spend on it now would be paid for nothing.
 * @param {ChatMessage} message
 * @param {Stamped} stamped
 * @returns {string | undefined}
 */
export function whySpendsOff(message, stamped) {
  const { stamp } = stamped;
  const why = stamp.off ?? (isMidiCard(message) ? "Midi" : whyFrozen(message, stamped));
  if (why) return why;
  if (isConcentrationBroken(message) || isResisted(message)) return "ActedOn";
  if (isOutOfReach(message)) return "Cover";
  if (!stamp.counters && stamp.kind !== "initiative") return;

  // The sheet and the tracker are written before the card, so they may follow either version of the roll.
  const [actor, state] = [ownedActor(message), table.connection?.view?.rolls[stamp.id]];
  const versions = state ? [stamped.roll, amendedRoll(stamped, state, 0)] : [stamped.roll];
  if (stamp.counters)
    return !actor || countersMovedOn(actor, stamp.counters, versions) ? "Counters" : undefined;
  return actor && versions.some(({ total }) => combatantAt(actor, total)) ? undefined : "Order";
}

/**
 * The actor who rolled, if the card's author may write to it. A GM's browser lends them no rights.
 * @param {ChatMessage} message
 */
export function ownedActor({ speaker, author }) {
  const actor = ChatMessage.getSpeakerActor(speaker);
  return author && actor?.testUserPermission(author, "OWNER") ? actor : undefined;
}
