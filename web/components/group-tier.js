/** @import { Seat } from "../client/seat.js" */
/** @import { Offer } from "../client/types.js" */
import { Refusal } from "../client/refusal.js";
import { explain, t } from "./i18n.js";
import { selectField } from "./kit/fields.js";
import { isPassing } from "./kit/inquiry.js";
import { choices, price, withoutHelp } from "./names.js";

/** @param {Offer} offer */
export function isGroupFlashback({ command }) {
  return command.op === "group_flashback";
}

/**
 * A group flashback is offered at the spender's own tier. This picks another.
 * @param {Seat} seat
 */
export function groupTierField(seat) {
  const usual = t(seat.role === "dm" ? "Form.flashback.UsualTier" : "Roll.OwnTier");
  const field = selectField(t("Roll.GroupTier"), {});
  field.list?.([["", usual], ...choices("tier").map(withoutHelp)]);
  field.element.classList.add("tokenflip-group-tier");
  return field;
}

/**
 * What is on offer, with any group flashback at `tier`.
 * @param {Seat} seat
 * @param {Parameters<Seat["offers"]>[0]} subject
 * @param {number} [tier]
 */
export async function offersAtTier(seat, subject, tier) {
  const usual = await seat.offers(subject);
  return Promise.all(
    usual.map((offer) => (tier && isGroupFlashback(offer) ? atTier(seat, offer, tier) : offer)),
  );
}

/**
 * The offer as the server prices it for a group of this tier.
 * @param {Seat} seat
 * @param {Offer} offer
 * @param {number} tier
 * @returns {Promise<Offer>}
 */
async function atTier(seat, offer, tier) {
  const { label, help, currency } = offer;
  const command = { ...offer.command, tier };
  try {
    // A table that requires stories quotes nothing without one.
    const quote = await seat.quote({ ...command, story: label });
    return { ...quote, command, label, help, currency, price: price(quote) };
  } catch (error) {
    if (!(error instanceof Refusal) || isPassing(error)) throw error;
    return { command, label, help, currency, cost: 0, price: "", why_not: explain(error) };
  }
}
