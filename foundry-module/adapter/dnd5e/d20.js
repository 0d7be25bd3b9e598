/** Reads an evaluated dnd5e roll as the fields of `report_roll`. */
/** @import { D20Roll, DieData, DieResult } from "./types.js" */

export const KEEPS_BEST = /^(adv2?|kh)$/;
export const KEEPS_WORST = /^(dis|kl)$/;
const LUCKY = /^r1=1$/;
const MINIMUM = /^min(\d+)$/;
const MAXIMUM = /^max(\d+)$/;
const NO_CRITICAL = 21;
const NO_FUMBLE = 0;

/** @type {(die: DieData, pattern: RegExp) => boolean} */
const has = (die, pattern) => die.modifiers.some((modifier) => pattern.test(modifier));

/** @type {(die: DieData, pattern: RegExp) => number[]} */
const amounts = (die, pattern) => die.modifiers.flatMap((each) => pattern.exec(each)?.[1] ?? []).map(Number);

/**
 * Foundry also marks as `rerolled` a die that a minimum or a maximum has moved.
 * @param {DieResult} result
 */
const isReplaced = ({ rerolled, active, discarded }) => Boolean(rerolled && !active && !discarded);

/**
 * The die's results that count as natural d20s, in the order rolled, with Lucky's reroll in place.
 * @param {DieData} die
 * @returns {DieResult[]}
 */
export function naturals(die) {
  const rerolls = die.results.slice(die.number);
  const dice = die.results
    .slice(0, die.number)
    .map((first) => (isReplaced(first) && rerolls.shift()) || first);
  // dnd5e picks the worse die before Lucky rerolls it. The die it passed over is then out of play, however low.
  const kept = dice.find(({ active }) => active);
  return kept && has(die, KEEPS_WORST) ? dice.map((each) => (each.result < kept.result ? kept : each)) : dice;
}

/**
 * @param {D20Roll} roll
 * @param {{advantage?: boolean, disadvantage?: boolean}} sources Those that dnd5e keeps outside the roll.
 * @returns The report's fields, or nothing if the table's arithmetic could differ from this roll's.
 */
export function readDice(roll, sources) {
  const [die] = roll.terms;
  const bounds = isPlain(roll) && boundsOf(die);
  if (!bounds) return;
  const [kept] = die.results.filter(({ active }) => active);
  const [best, worst] = [has(die, KEEPS_BEST), has(die, KEEPS_WORST)];
  const both =
    (roll.options.advantage || sources.advantage) && (roll.options.disadvantage || sources.disadvantage);
  const cancelled = Boolean(both) && !best && !worst;
  return {
    d20s: naturals(die).map(({ result }) => result),
    // Initiative's tiebreaker is a fraction, which stays on the card.
    modifier: Math.floor(roll.total) - (kept.count ?? kept.result),
    advantage: best || cancelled,
    disadvantage: worst || cancelled,
    advantage_dice: roll.options.elvenAccuracy || die.modifiers.includes("adv2") ? 3 : 2,
    lucky: has(die, LUCKY),
    luck_spent: die.results.some(isReplaced),
    ...bounds,
  };
}

/**
 * dnd5e looks for a critical or a fumble after a minimum or a maximum has moved the die, and the table before.
 * @param {DieData} die
 * @returns Nothing if every face comes out alike, which the table has no way to say.
 */
function boundsOf(die) {
  const minimum = Math.max(1, ...amounts(die, MINIMUM));
  const maximum = Math.min(20, ...amounts(die, MAXIMUM));
  const critical = Math.ceil(die.options.criticalSuccess ?? NO_CRITICAL);
  const fumble = Math.floor(die.options.criticalFailure ?? NO_FUMBLE);
  if (minimum > maximum || minimum >= critical || maximum <= fumble || critical <= fumble) return;
  return {
    minimum,
    maximum,
    crit_at: critical > maximum ? NO_CRITICAL : critical,
    fumble_at: fumble < minimum ? NO_FUMBLE : fumble,
  };
}

/** @param {D20Roll} roll */
function isPlain({ terms: [die, next] }) {
  const known = (/** @type {string} */ modifier) =>
    [KEEPS_BEST, KEEPS_WORST, LUCKY, MINIMUM, MAXIMUM].some((pattern) => pattern.test(modifier));
  return (
    die?.faces === 20 &&
    die.modifiers.every(known) &&
    die.results.filter(({ active }) => active).length === 1 &&
    (!next || next.operator === "+" || next.operator === "-")
  );
}
