/** dnd5e writes a death save into the sheet at once, so a later spend has to count it again. */
/** @import { Counters, D20Roll } from "./types.js" */
import { pause } from "../duty.js";
import { warn } from "../text.js";
import { systemOf } from "./sheet.js";

const PATHS = /** @type {const} */ ([
  ["success", "system.attributes.death.success"],
  ["failure", "system.attributes.death.failure"],
  ["hp", "system.attributes.hp.value"],
]);
const WAIT_FOR_DND5E_MS = 3000;
const LOOK_EVERY_MS = 50;

/** @type {(a: Counters, b: Counters) => boolean} */
const same = (a, b) => PATHS.every(([name]) => a[name] === b[name]);

/**
 * @param {Actor} actor
 * @returns {Counters}
 */
export function countersOf(actor) {
  const { death, hp } = systemOf(actor).attributes;
  return { success: death.success, failure: death.failure, hp: hp.value };
}

/**
 * Whether healing, damage or another save has changed the counters since this roll.
 * @param {Actor} actor
 * @param {Counters} before
 * @param {D20Roll} roll
 */
export function countersMovedOn(actor, before, roll) {
  return ![before, counted(before, roll)].some((counters) => same(counters, countersOf(actor)));
}

/**
 * @param {Actor} actor
 * @param {Counters} before
 * @param {D20Roll} was
 * @param {D20Roll} now
 */
export async function recount(actor, before, was, now) {
  // The roller's browser posts the card first, and may not have counted the save yet.
  for (let waited = 0; waited < WAIT_FOR_DND5E_MS && same(before, countersOf(actor)); waited += LOOK_EVERY_MS)
    await pause(LOOK_EVERY_MS);
  const after = counted(before, now);
  if (same(after, countersOf(actor))) return;
  if (countersMovedOn(actor, before, was)) return warn("CountByHand", { name: actor.name });
  await actor.update(Object.fromEntries(PATHS.map(([name, path]) => [path, after[name]])));
}

/**
 * Version 6 also records the outcome on the card.
 * @param {ChatMessage} message
 * @param {Counters} before
 * @param {D20Roll} roll
 */
export function outcomeChanges(message, before, roll) {
  if (String(message.type) !== "save") return {};
  const after = counted(before, roll);
  const deltas = PATHS.map(([name, keyPath]) => ({ keyPath, delta: after[name] - before[name] }));
  return {
    "system.outcome": after.outcome ?? null,
    "system.deltas.actor": deltas.filter(({ delta }) => delta),
  };
}

/**
 * What dnd5e would have written for this roll. It has no public function that says.
 * @param {Counters} before
 * @param {D20Roll} roll
 * @returns {Counters & {outcome?: string}}
 */
function counted({ success, failure, hp }, roll) {
  if (roll.total < (roll.options.target ?? 10)) {
    const failures = Math.min(failure + (roll.isFumble ? 2 : 1), 3);
    return { success, failure: failures, hp, outcome: failures === 3 ? "death" : undefined };
  }
  if (roll.isCritical) return { success: 0, failure: 0, hp: 1, outcome: "revive" };
  return success === 2
    ? { success: 0, failure: 0, hp, outcome: "stable" }
    : { success: success + 1, failure, hp };
}
