/** How offers look and are bought, wherever they are listed: on a roll, before one, or by hand. */

/** @import { Seat } from "../client/seat.js" */
/** @import { Odds, Offer, RollSpend } from "../client/types.js" */
/** @import { Child } from "./dom.js" */
import { Refusal } from "../client/refusal.js";
import { h, keyed, redrawn } from "./dom.js";
import { glossary } from "./glossary.js";
import { t } from "./i18n.js";
import { onPress } from "./kit/buttons.js";
import { remembered } from "./kit/memory.js";

/**
 * @typedef {object} Ranked
 * @property {Offer} offer
 * @property {boolean} larger A smaller size of the same spend comes before it.
 * @property {boolean} minor It has no place on a single line.
 */

/** As many as a chat card has room for. */
const ON_ONE_LINE = 4;

/**
 * A grid of offers with `extras` under it. A compact one is a single line, until its last button unfolds it.
 * @param {Seat} seat
 * @param {object} look
 * @param {string} look.label
 * @param {boolean} [look.compact]
 * @param {(offer: Offer) => {element: HTMLElement, show: (offer: Offer) => void}} look.control
 * @param {Child[]} extras
 */
export function offerGroup(seat, { label, compact = false, control }, ...extras) {
  const list = h("div.tokenflip-contents");
  const key = explanations();
  const more = t("Roll.Unfold");
  const toggle = h(
    "button.tokenflip-unfold",
    { type: "button", "aria-label": more, title: more, "aria-expanded": "false", onclick },
    "⋯",
  );
  const element = h(
    "div.tokenflip-offers",
    { role: "group", "aria-label": label, "data-folded": compact, hidden: true },
    list,
    compact && toggle,
    key.element,
    ...extras,
  );
  const showControls = keyed(list, (_key, /** @type {Ranked} */ first) => {
    const made = control(first.offer);
    return {
      element: made.element,
      show({ offer, larger, minor }) {
        made.element.toggleAttribute("data-larger", larger);
        made.element.toggleAttribute("data-minor", minor);
        made.element.title = offer.help;
        made.show(offer);
      },
    };
  });

  function onclick() {
    toggle.ariaExpanded = `${!element.toggleAttribute("data-folded")}`;
  }

  /** @param {Offer[]} offers */
  function show(offers) {
    element.hidden = !offers.length;
    element.toggleAttribute("data-needs-story", seat.view.settings.require_story);
    const ranks = ranked(offers);
    showControls(ranks.map((each) => [offerKey(each.offer.command), each]));
    key.show(ranks.filter(({ larger }) => !larger).map(({ offer }) => offer));
  }

  return { element, show };
}

/** What each offer does, for where its button has no room to say. A phone has no tooltips. */
function explanations() {
  /** @type {Offer[]} */
  let offers = [];
  const body = h("div");
  const draw = redrawn(body, glossary);
  const element = h(
    "details.tokenflip-more.tokenflip-explanations",
    { ontoggle: () => show(offers) },
    h("summary", t("Roll.Explain")),
    body,
  );

  /** @param {Offer[]} latest */
  function show(latest) {
    offers = latest;
    draw(element.open ? offers.map(({ label, help }) => ({ name: label, help })) : []);
  }

  return { element, show };
}

/**
 * @param {Offer[]} offers
 * @returns {Ranked[]}
 */
function ranked(offers) {
  const spends = offers.map(({ command }) => spendOf(command));
  const smallest = offers.filter((_offer, place) => spends.indexOf(spends[place]) === place);
  // A table that has made up a spend wants to see it.
  const isOwn = (/** @type {Offer} */ { command }) => Number(command.op === "spend");
  const main = smallest
    .filter((offer) => !offer.why_not)
    .sort((a, b) => isOwn(b) - isOwn(a))
    .slice(0, ON_ONE_LINE);
  return offers.map((offer) => ({ offer, larger: !smallest.includes(offer), minor: !main.includes(offer) }));
}

/**
 * A button that buys an offer, with whatever `story` holds.
 * @param {Seat} seat
 * @param {Offer} offer
 * @param {ReturnType<typeof storyInput>} story
 * @param {(seq: number) => void} [onBought]
 */
export function offerButton(seat, offer, story, onBought) {
  const element = h("button.tokenflip-offer", { type: "button", "data-op": offer.command.op });
  const draw = redrawn(element, offerFace);

  async function buy() {
    if (offer.why_not) throw new Refusal("forbidden", offer.why_not);
    const told = story.read();
    const seq = await seat.send({ ...offer.command, story: told });
    if (story.read() === told) story.write("");
    onBought?.(seq);
  }

  /** @param {Offer} latest */
  function show(latest) {
    offer = latest;
    element.toggleAttribute("data-refused", !!offer.why_not);
    draw(offer);
  }

  onPress(element, buy);
  return { element, show };
}

/**
 * An offer's name and price, then its odds, or what it does, or why it is out of reach.
 * @param {Offer} offer
 */
export function offerFace(offer) {
  const { label, currency, why_not: whyNot, odds: rows, outlook, help } = offer;
  return [
    h(
      "span.tokenflip-offer-name",
      h("strong", label),
      h("span.tokenflip-price", { "data-currency": currency, "data-cost": offer.cost }, offer.price),
    ),
    whyNot ? h("small", { title: whyNot }, whyNot) : rows ? odds(rows, outlook) : h("small", help),
  ];
}

/**
 * Tells one offer from another, whoever sends it and with whatever story.
 * @param {RollSpend} command
 */
export function offerKey({ as, story, ...spend }) {
  return JSON.stringify(spend, Object.keys(spend).sort());
}

/**
 * What all sizes of one spend have in common.
 * @param {RollSpend} command
 */
export function spendOf(command) {
  return command.op === "spend" ? `spend ${command.spend}` : command.op;
}

/**
 * Where the spender says how it happens.
 * @param {Seat} seat
 * @param {string} [subject] With one, what is typed outlasts a redrawn card or a closed sheet.
 */
export function storyInput(seat, subject) {
  const draft = subject ? remembered(seat, `story ${subject}`, { draft: true }) : undefined;
  const input = h("input.tokenflip-story", {
    type: "text",
    autocomplete: "off",
    value: draft?.get(),
    placeholder: t("Roll.StoryHint"),
    "aria-label": t("Field.Story"),
    oninput: keep,
  });
  // A chat card or a roll dialog may sit in a form of Foundry's, which Enter would send.
  input.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());

  function keep() {
    draft?.set(input.value || undefined);
  }

  /** @param {string} text */
  function write(text) {
    input.value = text;
    keep();
  }

  return { input, write, read: () => input.value.trim() || undefined };
}

/**
 * @param {Odds[]} rows
 * @param {string} [outlook]
 */
function odds(rows, outlook) {
  const cells = rows.map(({ target, after, after_text: chance }) => {
    const cell = h("span", h("small", t("Roll.Against", { target })), h("b", chance));
    cell.style.setProperty("--tokenflip-chance", `${after}`);
    return cell;
  });
  return h("span.tokenflip-odds", { role: outlook && "img", "aria-label": outlook, title: outlook }, cells);
}
