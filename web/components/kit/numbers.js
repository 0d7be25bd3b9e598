/** Numbers as people type and paste them, from any keyboard or stat block. */

const DASH = /[\p{Dash}\u30fc]/gu;
const DIGIT = /\p{Nd}/u;

/**
 * With ASCII digits and signs, and without the invisible marks that come with pasted text.
 * @param {string} text
 */
export function plainDigits(text) {
  return text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(DASH, "-")
    .replace(/\p{Nd}/gu, digitValue);
}

/**
 * @param {string} text
 * @returns {number | undefined} Nothing for an empty text, and NaN for one that is no whole number.
 */
export function wholeNumber(text) {
  const plain = plainDigits(text).trim();
  if (!plain) return undefined;
  const [, sign, digits] = /^([+-]?)\s*(\d{1,15})$/.exec(plain) ?? [];
  return Number(sign + digits);
}

/**
 * Unicode lays out every script's digits in runs of ten, from zero up.
 * @param {string} digit
 */
function digitValue(digit) {
  const point = /** @type {number} */ (digit.codePointAt(0));
  let place = 0;
  while (DIGIT.test(String.fromCodePoint(point - place - 1))) place += 1;
  return `${place % 10}`;
}
