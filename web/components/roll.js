/** @import { Seat } from "../client/seat.js" */
/** @import { Offer, TableRoll, View } from "../client/types.js" */
/** @import { Child } from "./dom.js" */
import { h, redrawn } from "./dom.js";
import { groupTierField, isGroupFlashback, offersAtTier } from "./group-tier.js";
import { t } from "./i18n.js";
import { commandButton } from "./kit/buttons.js";
import { checkField, numberField } from "./kit/fields.js";
import { commandForm } from "./kit/form.js";
import { inquiry } from "./kit/inquiry.js";
import { mounted } from "./kit/live.js";
import { menu } from "./kit/menu.js";
import { offerButton, offerGroup, storyInput } from "./offer.js";
import { rollRecord, rollSummary } from "./roll-record.js";

export { rollRecord };

/**
 * One roll: what was spent on it, and what this seat can still spend.
 * @param {Seat} seat
 * @param {string} id
 * @param {object} [options]
 * @param {boolean} [options.summary] Show the dice and the total too, where no card does.
 * @param {boolean} [options.compact] One line of buttons that unfolds, and only the record once the roll closes.
 * @param {Child} [options.more] Goes under the offers, and folds away with them.
 */
export function rollPanel(seat, id, { summary = false, compact = false, more } = {}) {
  const { connection } = seat;
  const facts = h("div.tokenflip-contents");
  const showFacts = redrawn(facts, (/** @type {{roll?: TableRoll, names: unknown}} */ { roll }) =>
    roll ? [summary && rollSummary(roll, seat.view), rollRecord(roll, seat.view)] : [],
  );
  const story = storyInput(seat, `roll ${id}`);
  const tier = groupTierField(seat);
  const controls = rollControls(seat, id);
  const offers = offerGroup(
    seat,
    { label: t("Roll.Offers"), compact, control: (offer) => offerButton(seat, offer, story) },
    tier.element,
    story.input,
    more,
    compact && controls.element,
  );
  let closing = 0;

  const parts = [facts, offers.element, !compact && controls.element];
  const element = mounted("tokenflip-roll", parts, (signal) => {
    connection.on(
      "change",
      ({ view, before }) => {
        if (view.rolls[id] || before?.rolls[id]) update();
      },
      signal,
    );
    signal.addEventListener("abort", () => clearTimeout(closing));
    update();
  });
  element.dataset.roll = id;
  const inquire = inquiry(seat, element, {
    ask: (/** @type {{tier?: number}} */ question) => offersAtTier(seat, { roll: id }, question.tier),
    show(/** @type {Offer[]} */ answer = []) {
      offers.show(answer);
      tier.element.hidden = !answer.some(isGroupFlashback);
      // The DM may have nothing to buy, and still a target to set.
      if (compact && seat.role === "dm") offers.element.hidden = !element.hasAttribute("data-open");
    },
  });
  tier.element.addEventListener("input", update);

  function update() {
    const { rolls, players } = seat.view;
    const roll = /** @type {TableRoll | undefined} */ (rolls[id]);
    const open = !!roll && connection.isOpen(roll);
    const canSpend = open && seat.role !== "viewer";
    element.toggleAttribute("data-open", open);
    showFacts({ roll, names: Object.values(players).map(({ name, character }) => [name, character.name]) });
    controls.show(roll, open);
    inquire(canSpend ? { tier: tier.read() } : undefined, roll);
    // No update comes when a roll's time runs out.
    clearTimeout(closing);
    if (open) closing = window.setTimeout(update, (roll.closes_at - connection.now()) * 1000);
  }

  return element;
}

/**
 * @param {Seat} seat
 * @param {string} id
 */
function rollControls(seat, id) {
  const isDm = seat.role === "dm";
  const resolve = commandButton(seat, t("Roll.Resolve"), { op: "resolve_roll", roll: id }, { quiet: true });
  const reopen = commandButton(seat, t("Roll.Reopen"), { op: "reopen_roll", roll: id }, { quiet: true });
  const publish = /** @type {const} */ ({ op: "set_visibility", roll: id, visibility: "public" });
  const reveal = commandButton(seat, t("Roll.Reveal"), publish, { quiet: true, confirm: true });
  const target = {
    label: t("Roll.SetTarget"),
    typed: true,
    applies: (/** @type {View} */ view) => view.rolls[id]?.kind !== "initiative",
    open: (/** @type {() => void} */ close) => targetForm(seat, id, close),
  };
  const element = h("div.tokenflip-roll-controls", menu(seat, isDm ? [target] : [], reveal, resolve, reopen));

  /**
   * @param {TableRoll | undefined} roll
   * @param {boolean} open
   */
  function show(roll, open) {
    const own = seat.role === "player" && roll?.player === seat.player;
    element.hidden = !roll || !!roll.locked || !(isDm || (own && open));
    resolve.hidden = !open;
    reopen.hidden = open;
    reveal.hidden = (roll?.visibility ?? "public") === "public";
  }

  return { element, show };
}

/**
 * @param {Seat} seat
 * @param {string} roll
 * @param {() => void} onDone
 */
function targetForm(seat, roll, onDone) {
  return commandForm(seat, {
    op: "set_target",
    fields: {
      target: numberField(t("Field.Target"), {
        required: true,
        min: 0,
        start: (view) => view.rolls[roll]?.target,
      }),
      target_visible: checkField(t("Field.TargetVisible"), {
        start: (view) => view.rolls[roll]?.target_visible,
      }),
    },
    about: { roll },
    onDone,
  });
}
