/**
 * Makes a dnd5e roll match the table's. Each amendment starts again from the roll as it fell, so doing it twice
 * changes nothing and an undo needs no code. It edits the roll's JSON: dnd5e's own `configureModifiers` would leave
 * two d20s active on a roll that has been evaluated.
 */
/** @import { TableRoll } from "../../../web/client/types.js" */
/** @import { D20Roll, DieData, DieResult, Stamp, Terms } from "./types.js" */
import { t } from "../../../web/components/i18n.js";
import { KEEPS_BEST, KEEPS_WORST, naturals } from "./d20.js";

export const PLUS = { class: "OperatorTerm", operator: "+", evaluated: true, options: {} };

/**
 * @param {D20Roll} roll
 * @param {Stamp} stamp
 * @param {TableRoll} state
 * @param {number} seq
 * @returns {D20Roll} A new roll.
 */
export function amendedRoll(roll, stamp, state, seq) {
  const data = JSON.parse(JSON.stringify(roll));
  const original = stamp.amended?.original ?? {
    terms: data.terms,
    total: data.total,
    target: data.options.target,
  };
  /** @type {Terms} */
  const terms = structuredClone(original.terms);
  const [die] = terms;
  const advantageMode = Number(state.advantage) - Number(state.disadvantage);
  copyD20s(die, state, advantageMode);
  if (state.boosts.length) terms.push(PLUS, dieData(6, state.boosts, { flavor: t("Foundry.BoostDie") }));

  const tiebreaker = original.total - Math.floor(original.total);
  const total = Number((state.total + tiebreaker).toFixed(4));
  // dnd5e's own `forceSuccess` only colours the total. Its automation compares that with the target.
  const target = state.forced ? Math.min(original.target ?? total, total) : original.target;
  if (state.forced) Object.assign(die.options, { target, criticalFailure: 0 });

  // Every browser receives the card, and a GM's view holds targets that players must not learn.
  const { target: _target, success: _success, ...shown } = state;
  const { advantage, disadvantage } = state;
  const tokenflip = { ...stamp, total, amended: { original, shown, seq } };
  const options = { ...data.options, advantage, disadvantage, advantageMode, target, tokenflip };
  const amended = roll.constructor.fromData({ ...data, terms, total, options });
  amended.resetFormula();
  return amended;
}

/**
 * A die term that has been rolled, as JSON.
 * @param {number} faces
 * @param {number[]} values
 * @param {object} [options]
 * @returns {any}
 */
export function dieData(faces, values, options = {}) {
  const results = values.map((result) => ({ result, active: true }));
  return { class: "Die", faces, number: values.length, modifiers: [], results, options, evaluated: true };
}

/**
 * @param {DieData} die
 * @param {TableRoll} state
 * @param {number} advantageMode
 */
function copyD20s(die, { d20s, kept, rerolled = [], minimum = 1 }, advantageMode) {
  const dice = naturals(die);
  for (const result of d20s.slice(dice.length)) {
    if (rerolled.includes(dice.length)) die.results.push({ result: 1, active: false, rerolled: true });
    /** @type {DieResult} */
    const added = result < minimum ? { result, count: minimum, rerolled: true } : { result };
    die.results.push(added);
    dice.push(added);
  }
  for (const each of dice)
    Object.assign(each, { active: each === dice[kept], discarded: each !== dice[kept] });

  die.number = advantageMode ? dice.length : 1;
  die.options.advantageMode = advantageMode;
  die.modifiers = die.modifiers.filter(
    (modifier) => !KEEPS_BEST.test(modifier) && !KEEPS_WORST.test(modifier),
  );
  if (advantageMode) die.modifiers.push(advantageMode > 0 ? "kh" : "kl");
}
