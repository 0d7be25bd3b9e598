/** The mark that ties a dnd5e roll to the table's, and shows whether anything else has changed the roll since. */
/** @import { TableRoll } from "../../../web/client/types.js" */
/** @import { D20Roll, Stamp } from "./types.js" */

export const FORMAT = 1;
export const BURDEN = "burden";

/** @typedef {{roll: D20Roll, stamp: Stamp, index: number}} Stamped */

/**
 * @param {D20Roll} roll
 * @param {Omit<Stamp, "format" | "total" | "digest">} fields
 * @returns {Stamp}
 */
export function stampRoll(roll, fields) {
  const tokenflip = { ...fields, format: FORMAT, ...sealOf(roll) };
  // Foundry's clones of a roll share one options object.
  roll.options = { ...roll.options, tokenflip };
  return tokenflip;
}

/**
 * All that decides how a roll comes out. Modules decorate rolls freely, so the rest is left out.
 * @param {D20Roll} roll
 */
export function sealOf({ terms, total, options }) {
  const { criticalSuccess, criticalFailure } = terms[0]?.options ?? {};
  const values = terms.map(
    ({ results, number, operator }) =>
      results?.map(({ result, active }) => (active ? result : [result])) ?? number ?? operator,
  );
  return { total, digest: JSON.stringify([values, options.target, criticalSuccess, criticalFailure]) };
}

/** @param {Stamped} stamped */
export function isSealBroken({ roll, stamp }) {
  const { total, digest } = sealOf(roll);
  return total !== stamp.total || digest !== (stamp.digest ?? digest);
}

/** @param {ChatMessage} message */
export const rollsOf = (message) => /** @type {D20Roll[]} */ (/** @type {unknown} */ (message.rolls));

/**
 * @param {ChatMessage} message
 * @returns {Stamped[]}
 */
export function stampedRolls(message) {
  return rollsOf(message).flatMap((roll, index) => {
    const stamp = roll.options.tokenflip;
    return stamp ? [{ roll, stamp, index }] : [];
  });
}

/**
 * What the table has done to a roll: the key of each spend, and one for a burden.
 * @param {Partial<TableRoll>} [state]
 */
export const changesTo = ({ spends = {}, burdened } = {}) => [
  ...Object.keys(spends),
  ...(burdened ? [BURDEN] : []),
];

/**
 * Those of them that a roll in Foundry shows.
 * @param {Stamp} [stamp]
 */
export const shownChanges = (stamp) => changesTo(stamp?.amended?.shown);
