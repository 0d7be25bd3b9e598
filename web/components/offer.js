/** @import { Command, Odds, Offer } from "../client/types.js" */
import { h } from "./dom.js";
import { t } from "./i18n.js";
import { price } from "./words.js";

/**
 * An offer's name, price, and odds or the reason it is out of reach.
 * @param {Offer} offer
 */
export function offerFace(offer) {
  return [
    h(
      "span.tokenflip-offer-name",
      h("strong", offer.label),
      h("span.tokenflip-price", { "data-currency": offer.currency }, price(offer)),
    ),
    offer.why_not
      ? h("small.tokenflip-why-not", { title: offer.why_not }, offer.why_not)
      : offer.odds && odds(offer.odds, offer.outlook),
  ];
}

/**
 * @param {Offer[]} offers
 * @returns {[string, Offer][]}
 */
export function byCommand(offers) {
  return offers.map((offer) => [offerKey(offer.command), offer]);
}

/**
 * Tells one offer from another, whoever sends it and with whatever story.
 * @param {Command} command
 */
export function offerKey({ as, story, ...spend }) {
  return JSON.stringify(spend, Object.keys(spend).sort());
}

/** Where the spender says how it happens. */
export function storyInput() {
  const input = h("input.tokenflip-story", {
    type: "text",
    autocomplete: "off",
    placeholder: t("Roll.StoryHint"),
    "aria-label": t("Field.Story"),
  });
  // A chat card or a roll dialog may sit in a form of Foundry's, which Enter would send.
  input.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  return { input, read: () => input.value.trim() || undefined };
}

/**
 * @param {Odds[]} rows
 * @param {string} [outlook]
 */
function odds(rows, outlook) {
  const cells = rows.map(({ target, after }) => {
    const cell = h("span", h("small", t("Roll.Against", { target })), h("b", percent(after)));
    cell.style.setProperty("--tokenflip-chance", `${after}`);
    return cell;
  });
  return h("span.tokenflip-odds", { role: outlook && "img", "aria-label": outlook, title: outlook }, cells);
}

/**
 * Only certainty is shown as 0% or 100%.
 * @param {number} chance
 */
function percent(chance) {
  const rounded = Math.round(chance * 100);
  return `${Number.isInteger(chance) ? rounded : Math.min(Math.max(rounded, 1), 99)}%`;
}
