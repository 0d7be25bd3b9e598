/** The mark that ties a dnd5e roll to the table's. */
/** @import { TableRoll } from "../../../web/client/types.js" */
/** @import { D20Roll, Stamp } from "./types.js" */

export const FORMAT = 1;

/** @typedef {{roll: D20Roll, stamp: Stamp, index: number}} Stamped */

/**
 * @param {D20Roll} roll
 * @param {Omit<Stamp, "format" | "total">} fields
 */
export function stampRoll(roll, fields) {
  // Foundry's clones of a roll share one options object.
  roll.options = { ...roll.options, tokenflip: { ...fields, format: FORMAT, total: roll.total } };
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
 * Whether the table has changed this roll since it was last copied. A browser whose view is older than the card's
 * never thinks so, and cannot wind the card back.
 * @param {Stamp} stamp
 * @param {TableRoll} state
 * @param {number} seq The view's.
 */
export function isBehind({ amended }, state, seq) {
  if (!amended) return Boolean(spendKeys(state).length || state.burdened || state.unpaid?.length);
  return seq > amended.seq && signature(state) !== signature(amended.shown);
}

/** @param {TableRoll} state */
const spendKeys = (state) => Object.keys(state.spends ?? {}).sort();

/** @param {TableRoll} state */
function signature(state) {
  const { d20s, kept, boosts, advantage, disadvantage, forced, burdened, unpaid } = state;
  return JSON.stringify([
    d20s,
    kept,
    boosts,
    advantage,
    disadvantage,
    forced,
    burdened,
    unpaid,
    spendKeys(state),
  ]);
}
