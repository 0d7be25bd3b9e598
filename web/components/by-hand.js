/** @import { Seat } from "../client/seat.js" */
/** @import { Currency, Entry, Offer } from "../client/types.js" */
/** @import { Child } from "./dom.js" */
import { fill, h } from "./dom.js";
import { addStoryForm } from "./forms/add-story.js";
import { groupTierField, isGroupFlashback, offersAtTier } from "./group-tier.js";
import { explain, t } from "./i18n.js";
import { inquiry } from "./kit/inquiry.js";
import { live } from "./kit/live.js";
import { offerButton, offerGroup, storyInput } from "./offer.js";

/**
 * Spends for dice that the table does not see. Each is paid at once, and then says what to roll.
 * @param {Seat} seat
 * @param {Currency} currency
 * @param {{close: () => void, more?: Child}} host
 */
export function byHand(seat, currency, { close, more }) {
  /** @type {Map<number, Entry>} */
  const heard = new Map();
  const story = storyInput(seat, currency);
  const tier = groupTierField(seat);
  const refused = h("p.tokenflip-empty", { hidden: true });
  const offers = offerGroup(
    seat,
    { label: t("Purse.ByHand"), control: (offer) => offerButton(seat, offer, story, showReceipt) },
    tier.element,
    story.input,
  );
  const idea = t(`Purse.${currency}.${seat.role === "dm" ? "DmIdea" : "Idea"}`);
  const hasRoll = Object.values(seat.view.rolls).some(
    (roll) => roll.player === seat.player && seat.connection.isOpen(roll),
  );
  const hint = h("small", idea, hasRoll && [" ", h("b", t("Purse.OpenRoll"))]);
  const choosing = h("div.tokenflip-stack", hint, refused, offers.element, more);

  const element = live(seat, "tokenflip-by-hand", choosing, (_view, change) => {
    for (const entry of change?.entries ?? []) heard.set(entry.seq, entry);
    ask();
  });
  const inquire = inquiry(seat, choosing, {
    ask: (/** @type {{tier?: number}} */ question) => offersAtTier(seat, { by_hand: true }, question.tier),
    show(/** @type {Offer[]} */ answer = [], refusal) {
      const own = answer.filter((offer) => offer.currency === currency);
      offers.show(own);
      tier.element.hidden = !own.some(isGroupFlashback);
      Object.assign(refused, { hidden: !refusal, textContent: refusal && explain(refusal) });
    },
  });
  tier.element.addEventListener("input", ask);

  function ask() {
    inquire({ tier: tier.read() });
  }

  /** @param {number} seq */
  function showReceipt(seq) {
    const entry = heard.get(seq);
    if (!entry) return close();
    const headline = h("p.tokenflip-todo", { tabindex: -1 }, entry.todo ?? entry.text);
    const afterword = entry.story ? h("q", entry.story) : addStoryForm(seat, seq, { onDone: close });
    fill(element, h("div.tokenflip-stack", { "data-receipt": true }, headline, afterword));
    headline.focus({ preventScroll: true });
  }

  return element;
}
