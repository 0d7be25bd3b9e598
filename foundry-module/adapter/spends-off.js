/** @import { Stamped } from "./dnd5e/stamp.js" */
import { countersMovedOn } from "./dnd5e/death-save.js";
import { isConcentrationBroken, isKnownCard, isMidiCard, isResisted } from "./dnd5e/message.js";
import { FORMAT } from "./dnd5e/stamp.js";

/**
 * Why this card's roll cannot be rewritten at all, as a key under `TOKENFLIP.Foundry.Off`.
 * @param {ChatMessage} message
 * @param {Stamped} stamped
 */
export function whyFrozen(message, { roll, stamp }) {
  if (stamp.format !== FORMAT || !isKnownCard(message)) return "UnknownCard";
  if (roll.total !== stamp.total) return "Edited";
}

/**
 * Why a spend on it now would be paid for nothing.
 * @param {ChatMessage} message
 * @param {Stamped} stamped
 */
export function whySpendsOff(message, stamped) {
  const { roll, stamp } = stamped;
  const why = stamp.off ?? whyFrozen(message, stamped);
  if (why) return why;
  if (isMidiCard(message)) return "Midi";
  if (isConcentrationBroken(message) || isResisted(message)) return "ActedOn";
  const actor = stamp.counters && ChatMessage.getSpeakerActor(message.speaker);
  if (actor && stamp.counters && countersMovedOn(actor, stamp.counters, roll)) return "Counters";
}
