/** dnd5e writes a death save into the sheet at once, so a later spend has to count it again. */
/** @import { Counters, D20Roll } from "./types.js" */
import { undefeat } from "../combat.js";
import { warn } from "../text.js";
import { stampedRolls } from "./stamp.js";
import { systemOf } from "./sheet.js";
import { lookFor } from "../waiting.js";

const PATHS = /** @type {const} */ ([
  ["success", "system.attributes.death.success"],
  ["failure", "system.attributes.death.failure"],
  ["hp", "system.attributes.hp.value"],
]);
const THREE_OF_EACH = { success: 3, failure: 3 };
const WAIT_FOR_DND5E_MS = 3000;

/** @type {(a: Counters, b: Counters) => boolean} */
const same = (a, b) => PATHS.every(([name]) => a[name] === b[name]);

/**
 * @param {Actor} actor
 * @returns {Counters}
 */
export function countersOf(actor) {
  const { death, hp } = systemOf(actor).attributes;
  const { success, failure, threshold } = death;
  return {
    success,
    failure,
    hp: hp.value,
    threshold: threshold && { ...threshold },
    dead: actor.statuses.has("dead"),
  };
}

/**
 * Whether healing, damage or another save has changed the counters since this roll.
 * @param {Actor} actor
 * @param {Counters} before
 * @param {D20Roll[]} versions Each that may have been counted.
 */
export function countersMovedOn(actor, before, versions) {
  const now = countersOf(actor);
  return ![before, ...versions.map((roll) => afterSave(before, roll))].some((counters) =>
    same(counters, now),
  );
}

/**
 * Dead, or at no hit points and so perhaps dead.
 * @param {Actor} actor
 */
export function isDown(actor) {
  const { dead, hp } = countersOf(actor);
  return dead || hp <= 0;
}

/** Version 5 tells of a death or a recovery in a message of its own, which a spend may make untrue. */
export function markOutcomeLines() {
  Hooks.on("dnd5e.postRollDeathSave", ([roll], { message }) => {
    const id = roll.options.tokenflip?.id;
    if (id && message && !stampedRolls(message).length) message.setFlag("tokenflip", "outcomeOf", id);
  });
}

/**
 * @param {Actor} actor
 * @param {Counters} before
 * @param {D20Roll} was
 * @param {D20Roll} now
 */
export async function recount(actor, before, was, now) {
  // The roller's browser posts the card first, and may not have counted the save yet.
  await lookFor(() => !same(before, countersOf(actor)), WAIT_FOR_DND5E_MS);
  if (countersMovedOn(actor, before, [was, now])) return warn("CountByHand", { name: actor.name });
  const [earlier, after] = [afterSave(before, was), afterSave(before, now)];
  await actor.update(Object.fromEntries(PATHS.map(([name, path]) => [path, after[name]])));
  if (earlier.outcome === after.outcome) return;

  // Version 6 and Midi-QOL can mark the last failure with Dead, and then lift it only for hit points.
  const diedOfIt = earlier.outcome === "death" && !before.dead && actor.statuses.has("dead");
  if (diedOfIt && !after.hp) await actor.toggleStatusEffect("dead", { active: false });
  if (earlier.outcome === "death" && !before.dead) await undefeat(actor);
  const id = was.options.tokenflip?.id;
  await game.messages.contents.findLast(({ flags }) => flags.tokenflip?.outcomeOf === id)?.delete();
}

/**
 * Version 6 also records the outcome on the card.
 * @param {ChatMessage} message
 * @param {Counters} before
 * @param {D20Roll} roll
 */
export function outcomeChanges(message, before, roll) {
  if (String(message.type) !== "save") return {};
  const after = afterSave(before, roll);
  const deltas = PATHS.map(([name, keyPath]) => ({ keyPath, delta: after[name] - before[name] }));
  return {
    "system.outcome": after.outcome ?? null,
    "system.deltas.actor": deltas.filter(({ delta }) => delta),
  };
}

/**
 * What dnd5e would have written for this roll. Version 5 has no function that says.
 * @param {Counters} before
 * @param {D20Roll} roll
 * @returns {Counters & {outcome?: string}}
 */
function afterSave({ success, failure, hp, threshold = THREE_OF_EACH }, roll) {
  if (roll.total < (roll.options.target ?? 10)) {
    const failures = Math.min(failure + (roll.isFumble ? 2 : 1), threshold.failure);
    return { success, failure: failures, hp, outcome: failures === threshold.failure ? "death" : undefined };
  }
  if (roll.isCritical) return { success: 0, failure: 0, hp: 1, outcome: "revive" };
  return success + 1 >= threshold.success
    ? { success: 0, failure: 0, hp, outcome: "stable" }
    : { success: success + 1, failure, hp };
}
