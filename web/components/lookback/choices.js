import { t } from "../i18n.js";

/**
 * The sessions played, latest first.
 * @param {import("../../client/types.js").View} view
 * @returns {[number, string][]}
 */
export function sessionChoices({ session }) {
  const numbers = Array.from({ length: session.number }, (_, ago) => session.number - ago);
  return numbers.map((number) => [number, t("Ledger.Session", { number })]);
}

/**
 * A list whose choices speak for themselves, so that only a screen reader needs its label.
 * @param {import("../kit/fields.js").Field} field
 */
export function bare({ element }) {
  element.querySelector("label")?.classList.add("tokenflip-unseen");
  return element;
}
