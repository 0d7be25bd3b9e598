/** Reads an evaluated dnd5e roll as the fields of `report_roll`. */
/** @import { D20Roll, DieData, DieResult } from "./types.js" */

export const KEEPS_BEST = /^(adv2?|kh)$/;
export const KEEPS_WORST = /^(dis|kl)$/;
const LUCKY = /^r1=1$/;
const MINIMUM = /^min(\d+)$/;

/** @type {(die: DieData, pattern: RegExp) => boolean} */
const has = (die, pattern) => die.modifiers.some((modifier) => pattern.test(modifier));

/**
 * The die's results that count as natural d20s, in the order rolled, with Lucky's rerolls in place.
 * @param {DieData} die
 * @returns {DieResult[]}
 */
export function naturals(die) {
  const rerolls = die.results.slice(die.number);
  // Foundry also marks as `rerolled` a die that a minimum has raised.
  const replaced = (/** @type {DieResult} */ { rerolled, active, discarded }) =>
    rerolled && !active && !discarded;
  const dice = die.results.slice(0, die.number).map((first) => (replaced(first) && rerolls.shift()) || first);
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
  if (!isPlain(roll)) return;
  const [die] = roll.terms;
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
    crit_at: Math.min(Math.max(die.options.criticalSuccess ?? 20, 2), 21),
    lucky: has(die, LUCKY),
    minimum: Math.max(1, ...die.modifiers.map((modifier) => Number(MINIMUM.exec(modifier)?.[1] ?? 1))),
    advantage_dice: roll.options.elvenAccuracy || die.modifiers.includes("adv2") ? 3 : 2,
  };
}

/** @param {D20Roll} roll */
function isPlain({ terms: [die, next] }) {
  const known = (/** @type {string} */ modifier) =>
    [KEEPS_BEST, KEEPS_WORST, LUCKY, MINIMUM].some((pattern) => pattern.test(modifier));
  return (
    die?.faces === 20 &&
    die.modifiers.every(known) &&
    die.results.filter(({ active }) => active).length === 1 &&
    (!next || next.operator === "+" || next.operator === "-")
  );
}
