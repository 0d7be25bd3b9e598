/** Makes each posted card match the table's roll, straight from the view, and carries the result to the sheet. */
/** @import { TableRoll } from "../../web/client/types.js" */
/** @import { Stamped } from "./dnd5e/stamp.js" */
/** @import { Step } from "./duty.js" */
import { cardOf, onCard } from "./cards.js";
import { reorder } from "./combat.js";
import { amendedRoll } from "./dnd5e/amend.js";
import { outcomeChanges, recount } from "./dnd5e/death-save.js";
import { captionChanges } from "./dnd5e/message.js";
import { isBehind, rollsOf, stampedRolls } from "./dnd5e/stamp.js";
import { ownerThenGms, seeTo } from "./duty.js";
import { whyFrozen, whySpendsOff } from "./spends-off.js";
import { table } from "./table.js";

export function keepCardsCurrent() {
  onCard(review);
  table.on("change", ({ view, before }) => {
    for (const [id, state] of Object.entries(view.rolls)) if (state !== before?.rolls[id]) review(cardOf(id));
  });
  Hooks.on("updateActor", () => {
    for (const [id, { kind }] of Object.entries(table.live?.view.rolls ?? {}))
      if (kind === "death_save") review(cardOf(id));
  });
}

/** @param {ChatMessage.Stored | undefined} message */
function review(message) {
  if (!message) return;
  // A blind roll is not in its own roller's view.
  const line = ownerThenGms(message.blind ? null : message.author);
  seeTo(`card ${message.id}`, line, () => nextStep(message));
}

/**
 * @param {ChatMessage.Stored} message
 * @returns {Step | undefined}
 */
function nextStep(message) {
  if (!table.live) return;
  const { connection, view } = table.live;
  for (const stamped of stampedRolls(message)) {
    const { id } = stamped.stamp;
    const state = view.rolls[id];
    if (!state || cardOf(id) !== message) continue;
    if (!whyFrozen(message, stamped) && isBehind(stamped.stamp, state, connection.seq))
      return () => amendCard(message, stamped, state, connection.seq);
    // Closing the roll also keeps a phone or the notebook from paying for nothing.
    if (connection.isOpen(state) && whySpendsOff(message, stamped))
      return () => connection.command({ op: "resolve_roll", roll: id });
  }
}

/**
 * The card is written last: until it is, the whole job still counts as undone.
 * @param {ChatMessage.Stored} message
 * @param {Stamped} stamped
 * @param {TableRoll} state
 * @param {number} seq
 */
async function amendCard(message, { roll, stamp, index }, state, seq) {
  const amended = amendedRoll(roll, stamp, state, seq);
  const actor = ChatMessage.getSpeakerActor(message.speaker);
  // A GM's browser may be doing this, and lends the card's author no rights.
  if (message.author && actor?.testUserPermission(message.author, "OWNER")) {
    if (stamp.counters) await recount(actor, stamp.counters, roll, amended);
    if (stamp.kind === "initiative") await reorder(actor, roll.total, amended.total);
  }
  const rolls = rollsOf(message).with(index, amended);
  return message.update({
    rolls: rolls.map((each) => JSON.stringify(each)),
    ...captionChanges(message, roll, amended),
    ...(stamp.counters && outcomeChanges(message, stamp.counters, amended)),
  });
}
