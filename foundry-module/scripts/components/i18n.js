import { Refusal } from "../client/refusal.js";

/** @type {(key: string) => string} */
let lookUp = (key) => key;

/** @param {(key: string) => string} lookup Finds "TOKENFLIP.Tray.Players" in lang/, or else returns the key. */
export function useStrings(lookup) {
  lookUp = lookup;
}

/**
 * @param {string} key
 * @param {Record<string, string | number>} [values] For the string's `{placeholders}`.
 */
export function t(key, values = {}) {
  const words = wordsIfAny(key);
  if (words === undefined) console.error(`Tokenflip has no words for ${key}.`);
  return (words ?? key).replace(/\{(\w+)\}/g, (placeholder, name) => `${values[name] ?? placeholder}`);
}

/**
 * For what a new rule may bring before the language file knows of it.
 * @param {string} key
 */
export function wordsIfAny(key) {
  const fullKey = `TOKENFLIP.${key}`;
  const words = lookUp(fullKey);
  return words === fullKey ? undefined : words;
}

/**
 * "Group flashback" for `group_flashback`.
 * @param {string} name
 */
export function readable(name) {
  return name.replaceAll("_", " ").replace(/^./, (initial) => initial.toUpperCase());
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
