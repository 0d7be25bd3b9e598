/** How a check fails, or finds that it does not apply. Reasons are keys under `Foundry.Check.Why`. */
import { t } from "../../../web/components/i18n.js";
import { lookFor } from "../waiting.js";

const PATIENCE_MS = 5000;

/** @typedef {Record<string, string | number>} Values */

export class DoesNotApply extends Error {
  /** @param {string} why */
  constructor(why) {
    super(t(`Foundry.Check.Why.${why}`));
  }
}

/**
 * @param {unknown} condition
 * @param {string} why
 * @param {Values} [values]
 * @returns {asserts condition}
 */
export function ensure(condition, why, values) {
  if (!condition) throw new Error(t(`Foundry.Check.Why.${why}`, values));
}

/**
 * @template Found
 * @param {() => Found} look
 * @param {string} why
 * @param {Values} [values]
 */
export async function eventually(look, why, values) {
  const found = await lookFor(look, PATIENCE_MS);
  ensure(found, why, values);
  return found;
}
