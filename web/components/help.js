/** @import { Seat } from "../client/seat.js" */
import { h } from "./dom.js";
import { glossary } from "./glossary.js";
import { guided } from "./guide.js";
import { t } from "./i18n.js";

/**
 * This table's own rules: the ideas, then each option with its price, then the grades that options come in.
 * @param {Seat} seat
 */
export function helpView(seat) {
  return guided(seat, "tokenflip-rules", ({ topics, options, choices }) => {
    const graded = [
      ...(options.some(({ op }) => op === "alter_scene") ? ["cause", "effect"] : []),
      ...(seat.view.settings.stacking ? ["reason", "degree"] : []),
    ];
    return [
      ...topics.map(({ title, text }) => part(title, h("p", text))),
      listed(
        t("Help.OnRoll"),
        options.filter((option) => option.on_roll),
      ),
      listed(
        t("Help.Otherwise"),
        options.filter((option) => !option.on_roll),
      ),
      ...graded.map((term) =>
        listed(
          t(`Help.${term}`),
          choices[term].map(({ label, ...grade }) => ({ name: label, ...grade })),
        ),
      ),
    ];
  });
}

/**
 * @param {string} title
 * @param {Parameters<typeof glossary>[0]} terms
 */
function listed(title, terms) {
  return terms.length > 0 && part(title, glossary(terms));
}

/**
 * @param {string} title
 * @param {Element} content
 */
function part(title, content) {
  return h("section.tokenflip-box", h("h2", title), content);
}
