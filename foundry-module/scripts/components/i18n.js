import { Refusal } from "../client/refusal.js";

/** @type {(key: string) => string} */
let lookUp = (key) => key;

/** @param {(key: string) => string} lookup The host's way to find "TOKENFLIP.Tray.Players" in lang/. */
export function useStrings(lookup) {
  lookUp = lookup;
}

/**
 * @param {string} key
 * @param {Record<string, string | number>} [values] For the string's `{placeholders}`.
 */
export function t(key, values = {}) {
  return lookUp(`TOKENFLIP.${key}`).replace(
    /\{(\w+)\}/g,
    (placeholder, name) => `${values[name] ?? placeholder}`,
  );
}

/**
 * "1 token", "2 tokens".
 * @param {string} key One with `one` and `other` under it.
 * @param {number} count
 */
export function counted(key, count) {
  return t(`${key}.${count === 1 ? "one" : "other"}`, { count });
}

/**
 * Say why something was refused. Any other error is a bug, and is thrown on.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof Refusal)) throw error;
  return error.message || t(`Refusal.${error.code}`);
}
