/** A roll closes once the game has acted on it in a way that leaves no mark on its card. */
/** @import { Posted } from "./cards.js" */
import { postedRoll } from "./cards.js";
import { originOf, originOfProcess } from "./dnd5e/message.js";
import { activityOf } from "./dnd5e/process.js";
import { shownChanges } from "./dnd5e/stamp.js";
import { lockStep } from "./locks.js";
import { table } from "./table.js";

export function closeOnConsequences() {
  // Rolling damage resolves the attack that dnd5e read its critical from: the latest one on that usage card.
  Hooks.on("dnd5e.postDamageRollConfiguration", (rolls, process, _dialog, message) => {
    const [connection, activity] = [table.connection, activityOf(process)];
    if (!rolls.length || !connection || !activity) return;
    // There is no origin when damage is rolled straight from a sheet or a macro.
    const origin = originOfProcess(process, message);
    const [id, state] = latestRoll(
      ({ message: card, stamp }) =>
        stamp.activity === activity.uuid && (!origin || [card.id, originOf(card)].includes(origin)),
    );
    if (!id || !state || !connection.isOpen(state)) return;
    connection
      .command({ op: "resolve_roll", roll: id }, { queue: true })
      .catch((error) => console.warn("Tokenflip | The attack was not resolved.", error));
  });

  // No spend brings back hit points, or a spell.
  Hooks.on("dnd5e.applyDamage", (actor, _amount, options) => {
    const damage = options.originatingMessage ?? options.origin;
    const origin = damage && originOf(damage);
    if (origin) lockSave(actor, "Damage", ({ message }) => originOf(message) === origin);
  });
  Hooks.on("dnd5e.endConcentration", (actor) =>
    lockSave(actor, "ActedOn", ({ stamp }) => !!stamp.concentration),
  );
}

/**
 * Lock an actor's latest save of some sort.
 * @param {Actor} actor
 * @param {string} why
 * @param {(posted: Posted) => boolean} matches
 */
function lockSave(actor, why, matches) {
  const [id, state] = latestRoll(
    (posted) =>
      posted.stamp.kind === "save" &&
      matches(posted) &&
      ChatMessage.getSpeakerActor(posted.message.speaker)?.uuid === actor.uuid,
  );
  const lock = id && state && lockStep(id, state, { why, shown: shownChanges(postedRoll(id)?.stamp) });
  if (lock) lock().catch((error) => console.warn("Tokenflip | The save was not locked.", error));
}

/** @param {(posted: Posted) => boolean} matches */
function latestRoll(matches) {
  const found = Object.entries(table.connection?.view?.rolls ?? {}).filter(([id]) => {
    const posted = postedRoll(id);
    return posted && matches(posted);
  });
  return found.sort(([, a], [, b]) => a.closes_at - b.closes_at).at(-1) ?? [];
}
