/**
 * Keeps each of the table's rolls and its card in agreement. The card takes its dice and its target from the table,
 * and the table takes from the card who may see the roll. When the card can no longer follow, the roll is locked.
 */
/** @import { TableRoll } from "../../web/client/types.js" */
/** @import { Posted } from "./cards.js" */
/** @import { Step } from "./duty.js" */
import { lostRoll, onCard, onLoss, postedRoll } from "./cards.js";
import { reorder } from "./combat.js";
import { amendedRoll, isBehind } from "./dnd5e/amend.js";
import { markOutcomeLines, outcomeChanges, recount } from "./dnd5e/death-save.js";
import { captionChanges, visibilityOfCard } from "./dnd5e/message.js";
import { changesTo, rollsOf, shownChanges, stampedRolls } from "./dnd5e/stamp.js";
import { ownerThenGms, seeTo } from "./duty.js";
import { keepAccounts, lockStep } from "./locks.js";
import { asMidiJudged, onMidiJudging } from "./midi-saves.js";
import { ownedActor, whyFrozen, whySpendsOff } from "./spends-off.js";
import { table } from "./table.js";

/** After these, a death save or an initiative may no longer be what counts. */
const MOVING_ON = /** @type {const} */ ([
  "updateActor",
  "deleteActor",
  "updateCombatant",
  "deleteCombatant",
  "deleteCombat",
]);

export function keepCardsCurrent() {
  onCard((message) => stampedRolls(message).forEach(({ stamp }) => review(stamp.id)));
  onLoss(review);
  onMidiJudging(review);
  table.on("change", ({ view, before }) => {
    for (const [id, state] of Object.entries(view.rolls)) if (state !== before?.rolls[id]) review(id);
  });
  for (const hook of MOVING_ON)
    Hooks.on(hook, () => {
      for (const [id, { kind, locked }] of Object.entries(table.live?.view.rolls ?? {}))
        if (!locked && (kind === "death_save" || kind === "initiative")) review(id);
    });
  markOutcomeLines();
  keepAccounts();
}

/**
 * Make a card, and all that follows from it, match a roll. It needs no table, so the roll may be made up.
 * @param {ChatMessage.Stored} message
 * @param {TableRoll} state
 */
export function amendCard(message, state) {
  return amend({ ...stampedRolls(message)[0], message }, state, 0);
}

/** @param {string} id */
function review(id) {
  const state = table.live?.view.rolls[id];
  if (state) seeTo(`roll ${id}`, lineFor(id, state), () => nextStep(id));
}

/**
 * @param {string} id
 * @param {TableRoll} state
 */
function lineFor(id, state) {
  const posted = postedRoll(id);
  // Nobody will write to this card again, so there is nobody to wait for.
  if (!posted || whyFrozen(posted.message, posted))
    return game.user.isGM || game.user.id === state.player ? [game.user] : [];
  const { author } = posted.message;
  // A player's view has neither a blind roll nor a secret target.
  const secret = !state.target_visible && posted.stamp.amended?.retargeted !== undefined;
  return state.visibility === "blind" || secret ? [...ownerThenGms(), author] : ownerThenGms(author);
}

/**
 * @param {string} id
 * @returns {Step | undefined}
 */
function nextStep(id) {
  const { connection, view } = table.live ?? {};
  const [state, posted] = [view?.rolls[id], postedRoll(id)];
  if (!connection || !state) return;
  if (!posted) {
    const lost = lostRoll(id);
    return lost && lockStep(id, state, lost);
  }

  const { message, stamp } = posted;
  const visibility = visibilityOfCard(message, stamp);
  if (visibility !== (state.visibility ?? "public"))
    return () => connection.command({ op: "set_visibility", roll: id, visibility });

  const copy = () => amend(posted, state, connection.seq);
  const judged = asMidiJudged(id);
  const why = judged ? "Midi" : whySpendsOff(message, posted);
  if (!why && !state.locked) return isBehind(posted, state, connection.seq) ? copy : undefined;
  // A spend may have reached the card just as the lock fell, and have been given back all the same.
  const shown = shownChanges(stamp);
  const refunded = shown.some((key) => !changesTo(state).includes(key));
  const windBack = refunded && !whyFrozen(message, posted) && isBehind(posted, state, connection.seq);
  const lock = lockStep(id, state, { why, shown: judged?.shown ?? shown });
  return lock ?? (windBack && !state.unshown?.length ? copy : undefined);
}

/**
 * The card is written last: until it is, the whole job still counts as undone.
 * @param {Posted} posted
 * @param {TableRoll} state
 * @param {number} seq
 */
async function amend(posted, state, seq) {
  const { message, roll, stamp, index } = posted;
  const [amended, actor] = [amendedRoll(posted, state, seq), ownedActor(message)];
  if (actor && stamp.counters) await recount(actor, stamp.counters, roll, amended);
  if (actor && stamp.kind === "initiative") await reorder(actor, roll.total, amended.total);
  const rolls = rollsOf(message).with(index, amended);
  return message.update({
    rolls: rolls.map((each) => JSON.stringify(each)),
    ...captionChanges(message, roll, amended),
    ...(stamp.counters && outcomeChanges(message, stamp.counters, amended)),
  });
}
