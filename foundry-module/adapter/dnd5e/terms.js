/** The table's dice as the terms of a Foundry roll, in JSON. Nothing here knows which spend threw them. */
/** @import { TableRoll } from "../../../web/client/types.js" */
/** @import { DieData, DieResult } from "./types.js" */
import { KEEPS_BEST, KEEPS_WORST, naturals } from "./d20.js";

/** @typedef {{sides: number, values: number[], name?: string}} Added With no sides, it is a plain number. */

/** @param {"+" | "-"} operator */
export const operatorTerm = (operator) => ({ class: "OperatorTerm", operator, evaluated: true, options: {} });

/** @param {Added} added */
export function rolledTerm({ sides, values, name }) {
  // A formula is parsed again whenever its card loads, and a spend's name may hold anything.
  const flavor = name?.replace(/[^\p{L}\p{M}\p{N}'’-]+/gu, " ").trim();
  const term = { options: flavor ? { flavor } : {}, evaluated: true };
  const results = values.map((value) => ({ result: Math.abs(value), active: true }));
  if (sides) return { ...term, class: "Die", faces: sides, number: results.length, modifiers: [], results };
  return { ...term, class: "NumericTerm", number: results.reduce((sum, { result }) => sum + result, 0) };
}

/** @param {Added} added */
export const signedTerms = (added) => [operatorTerm(added.values[0] < 0 ? "-" : "+"), rolledTerm(added)];

/**
 * What has been added to a roll or taken off it, with like dice that follow each other put together.
 * @param {{boosts?: number[], sides?: number[]}} of A roll, or one spend on it.
 * @param {(string | undefined)[]} [names] One for each value.
 */
export function addedTo({ boosts = [], sides }, names = []) {
  /** @type {Map<number, Added>} */
  const runs = new Map();
  const kinds = boosts.map((value, index) => String([sides?.[index], value < 0, names[index]]));
  let start = 0;
  boosts.forEach((value, index) => {
    if (kinds[index] !== kinds[start]) start = index;
    if (index === start) runs.set(start, { sides: sides?.[index] ?? 6, values: [], name: names[index] });
    runs.get(start)?.values.push(value);
  });
  return [...runs.values()];
}

/**
 * Make the d20 term, as it first fell, hold the table's dice. Those thrown out stay on it, struck through.
 * @param {DieData} die
 * @param {TableRoll} state
 * @param {number} advantageMode
 */
export function layD20s(die, { d20s, kept, rerolled = [], discarded = [], minimum, maximum }, advantageMode) {
  const first = naturals(die);
  const live = d20s.map((face, place) =>
    first[place]?.result === face ? first[place] : bounded(face, minimum, maximum),
  );
  const thrownOut = [...discarded, ...rerolled.map(() => 1)];
  for (const replaced of new Set(first)) {
    if (live.includes(replaced)) continue;
    Object.assign(replaced, { active: false, discarded: false, rerolled: true });
    thrownOut.splice(thrownOut.indexOf(replaced.result), 1);
  }
  die.results.push(
    ...thrownOut.map((result) => ({ result, active: false, rerolled: true })),
    ...live.filter((each) => !first.includes(each)),
  );
  for (const each of live)
    Object.assign(each, { active: each === live[kept], discarded: each !== live[kept] });

  die.number = advantageMode ? live.length : 1;
  die.options.advantageMode = advantageMode;
  die.modifiers = die.modifiers.filter((each) => !KEEPS_BEST.test(each) && !KEEPS_WORST.test(each));
  if (advantageMode) die.modifiers.push(advantageMode > 0 ? "kh" : "kl");
}

/**
 * A face as Foundry records it under a minimum and a maximum.
 * @param {number} result
 * @returns {DieResult}
 */
function bounded(result, minimum = 1, maximum = 20) {
  const count = Math.min(Math.max(result, minimum), maximum);
  return count === result ? { result } : { result, count, rerolled: true };
}
