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

/**
 * A whisper stays to be read, where a notification would fade while the world loads.
 * @param {User.Stored[]} users
 * @param {string[]} paragraphs
 */
export function whisper(users, paragraphs) {
  return ChatMessage.create({
    content: paragraphs.map((text) => `<p>${asHtml(text)}</p>`).join(""),
    speaker: { alias: "Tokenflip" },
    whisper: users.map(({ id }) => id),
  });
}
