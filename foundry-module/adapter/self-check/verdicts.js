/** How a check fails, or finds that it does not apply. Reasons are keys under `Foundry.Check.Why`. */
import { t } from "../../../web/components/i18n.js";
import { pause } from "../duty.js";

const PATIENCE_MS = 5000;
const LOOK_EVERY_MS = 50;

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
 * Foundry draws in its own time.
 * @template Found
 * @param {() => Found} look
 * @param {string} why
 * @param {Values} [values]
 */
export async function eventually(look, why, values) {
  for (let waited = 0; waited < PATIENCE_MS && !look(); waited += LOOK_EVERY_MS) await pause(LOOK_EVERY_MS);
  const found = look();
  ensure(found, why, values);
  return found;
}
