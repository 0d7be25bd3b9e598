/**
 * Makes a dnd5e roll match the table's. Each amendment starts again from the roll as it fell, so doing it twice
 * changes nothing and an undo needs no code. It edits the roll's JSON: dnd5e's own `configureModifiers` would leave
 * two d20s active on a roll that has been evaluated.
 */
/** @import { TableRoll } from "../../../web/client/types.js" */
/** @import { D20Roll, DieData, Stamp, Terms } from "./types.js" */
import { t } from "../../../web/components/i18n.js";
import { changesTo, sealOf } from "./stamp.js";
import { addedTo, layD20s, signedTerms } from "./terms.js";

/** More than any AC or DC, so it gives none away. */
const SURE_SUCCESS = 99;

/**
 * Whether the table has changed this roll since it was last copied. A browser whose view is older than the card's
 * never thinks so, and cannot wind the card back.
 * @param {{roll: D20Roll, stamp: Stamp}} stamped
 * @param {TableRoll} state
 * @param {number} seq The view's.
 */
export function isBehind({ roll, stamp }, state, seq) {
  const { amended } = stamp;
  if (amended && seq < amended.seq) return false;
  if (newTarget(roll, stamp, state) !== amended?.retargeted) return true;
  if (amended) return signature(state) !== signature(amended.shown);
  return Boolean(changesTo(state).length || state.unpaid?.length);
}

/**
 * @param {{roll: D20Roll, stamp: Stamp}} stamped
 * @param {TableRoll} state
 * @param {number} seq
 * @returns {D20Roll} A new roll.
 */
export function amendedRoll({ roll, stamp }, state, seq) {
  const data = JSON.parse(JSON.stringify(roll));
  const original = stamp.amended?.original ?? {
    terms: data.terms,
    total: data.total,
    target: data.options.target,
  };
  /** @type {Terms} */
  const terms = structuredClone(original.terms);
  const [die] = terms;
  const { advantage, disadvantage, forced, spends = {} } = state;
  const advantageMode = Number(advantage) - Number(disadvantage);
  layD20s(die, state, advantageMode);
  const names = Object.values(spends).flatMap(({ boosts = [], name }) => boosts.map(() => name));
  terms.push(...addedTo(state, names).flatMap(signedTerms));

  const tiebreaker = original.total - Math.floor(original.total);
  const lift = forced && stamp.off ? outdoAnyTarget(terms) : 0;
  const total = Number((state.total + tiebreaker + lift).toFixed(4));
  const retargeted = newTarget(roll, stamp, state);
  let target = retargeted ?? original.target;
  // dnd5e's own `forceSuccess` only colours the total. Its automation compares that with the target.
  if (forced) [target, die.options.criticalFailure] = [Math.min(target ?? total, total), 0];
  die.options.target = target ?? undefined;

  const options = { ...data.options, advantage, disadvantage, advantageMode, target };
  const amended = roll.constructor.fromData({ ...data, terms, total, options });
  amended.resetFormula();
  // Every browser receives the card, and a GM's view holds targets that players must not learn.
  const { target: _target, success: _success, ...shown } = state;
  amended.options.tokenflip = { ...stamp, ...sealOf(amended), amended: { original, shown, seq, retargeted } };
  return amended;
}

/**
 * The target that the card takes, if the DM has set another at the table. In place of a secret one, it takes the
 * nearest to its own that gives the same verdict.
 * @param {D20Roll} roll
 * @param {Stamp} stamp
 * @param {TableRoll} state
 */
function newTarget(roll, { amended }, { target, target_visible, success, total }) {
  // A player cannot tell a secret target from none, and leaves what a GM's browser has written.
  if (target === undefined) return game.user.isGM ? undefined : amended?.retargeted;
  const own = (amended?.original ?? roll.options).target;
  if (own == null) return target_visible ? target : undefined;
  if (target === Math.ceil(own)) return undefined;
  if (target_visible) return target;
  return success ? Math.min(own, total) : Math.max(own, total + 1);
}

/**
 * A paid success on a roll that another module judges, by nothing but its total and its die.
 * @param {Terms} terms
 * @returns {number} What the total gains.
 */
function outdoAnyTarget(terms) {
  terms.push(...signedTerms({ sides: 0, values: [SURE_SUCCESS], name: t("Foundry.PaidSuccess") }));
  return SURE_SUCCESS + liftFromFumble(terms[0]);
}

/** @param {DieData} die */
function liftFromFumble({ results, options }) {
  const [kept] = results.filter(({ active }) => active);
  const face = kept.count ?? kept.result;
  kept.count = Math.max(face, (options.criticalFailure ?? 1) + 1);
  return kept.count - face;
}

/** @param {TableRoll} state */
function signature({ d20s, kept, boosts, advantage, disadvantage, forced, burdened, unpaid, spends = {} }) {
  const paid = Object.keys(spends).sort();
  return JSON.stringify([d20s, kept, boosts, advantage, disadvantage, forced, burdened, unpaid, paid]);
}
