import { Refusal } from "../client/refusal.js";
import ENGLISH from "../generated/english.js";

/** @type {(key: string) => string} */
let translate = (key) => key;

/** @param {(key: string) => string} lookUp The host's words for "TOKENFLIP.Tray.Players", or else the key. */
export function useStrings(lookUp) {
  translate = lookUp;
}

/**
 * @param {string} key
 * @param {Record<string, string | number>} [values] For the string's `{placeholders}`.
 */
export function t(key, values = {}) {
  const text = wordsIfAny(key);
  if (text === undefined) console.error(`Tokenflip has no words for ${key}.`);
  return (text ?? key).replace(/\{(\w+)\}/g, (placeholder, name) => `${values[name] ?? placeholder}`);
}

/**
 * For what a new rule may bring before the language file knows of it.
 * @param {string} key
 */
export function wordsIfAny(key) {
  const fullKey = `TOKENFLIP.${key}`;
  const text = translate(fullKey);
  return text === fullKey ? ENGLISH[key] : text;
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
