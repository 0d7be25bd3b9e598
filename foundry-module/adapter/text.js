import { t } from "../../web/components/i18n.js";

const WORD_JOINER = "\u2060";
const LONGEST_NAME = 200;

/**
 * Users' text for a field that Foundry treats as HTML, and searches for `[[rolls]]` and `@UUID[links]`.
 * @param {string} text
 */
export function asHtml(text) {
  return foundry.utils.escapeHTML(text).replaceAll("[", `${WORD_JOINER}[`);
}

/**
 * Foundry's names have no limit, and the table's do.
 * @param {string} text
 */
export function asName(text) {
  return [...text].slice(0, LONGEST_NAME).join("");
}

/**
 * @param {string} key Under `TOKENFLIP.Foundry.Warning`.
 * @param {Record<string, string>} [values]
 */
export function warn(key, values) {
  ui.notifications.warn(asHtml(t(`Foundry.Warning.${key}`, values)));
}
