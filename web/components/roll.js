/** @import { Seat } from "../client/seat.js" */
/** @import { Offer, TableRoll, View } from "../client/types.js" */
import { Refusal } from "../client/refusal.js";
import { h, keyed, redrawn } from "./dom.js";
import { atTier, groupTierField, isGroupFlashback } from "./group-tier.js";
import { t } from "./i18n.js";
import { attempt, commandButton, isRepeat } from "./kit/buttons.js";
import { checkField, numberField } from "./kit/fields.js";
import { commandForm } from "./kit/form.js";
import { inquiry } from "./kit/inquiry.js";
import { mounted } from "./kit/live.js";
import { menu } from "./kit/menu.js";
import { byCommand, offerFace, storyInput } from "./offer.js";
import { rollRecord, rollSummary } from "./roll-record.js";

export { rollRecord };

/**
 * One roll: what was spent on it, and what this seat can still spend.
 * @param {Seat} seat
 * @param {string} id
 * @param {{summary?: boolean, spendsOff?: string}} [options] `spendsOff` is shown in place of the offers.
 */
export function rollPanel(seat, id, { summary = false, spendsOff } = {}) {
  const { connection } = seat;
  const facts = h("div.tokenflip-contents");
  const showFacts = redrawn(facts, (/** @type {{roll?: TableRoll, names: unknown}} */ { roll }) =>
    roll ? [summary && rollSummary(roll, seat.view), rollRecord(roll, seat.view)] : [],
  );
  const offers = offerList(seat, id);
  const note = h("small", spendsOff);
  const controls = rollControls(seat, id);
  let closing = 0;

  const parts = [facts, offers.element, note, controls.element];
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
    async ask(/** @type {{roll: string, tier?: number}} */ { roll, tier }) {
      const usual = await seat.offers({ roll });
      return Promise.all(
        usual.map((offer) => (tier && isGroupFlashback(offer) ? atTier(seat, offer, tier) : offer)),
      );
    },
    show: offers.show,
  });
  offers.tier.element.addEventListener("input", update);

  function update() {
    const { rolls, players } = seat.view;
    const roll = /** @type {TableRoll | undefined} */ (rolls[id]);
    const open = !!roll && connection.isOpen(roll);
    const canSpend = open && seat.role !== "viewer";
    element.toggleAttribute("data-open", open);
    showFacts({ roll, names: Object.values(players).map(({ name, character }) => [name, character.name]) });
    note.hidden = !canSpend || !spendsOff;
    controls.show(roll, open);
    inquire(canSpend && !spendsOff ? { roll: id, tier: offers.tier.read() } : undefined, roll);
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
function offerList(seat, id) {
  const story = storyInput();
  const tier = groupTierField();
  const buttons = h("div.tokenflip-contents");
  const element = h(
    "div.tokenflip-offers",
    { role: "group", "aria-label": t("Roll.Offers"), hidden: true },
    buttons,
    tier.element,
    story.input,
  );

  const showButtons = keyed(buttons, (_key, /** @type {Offer} */ offer) => {
    const button = h("button.tokenflip-offer", { type: "button", "data-op": offer.command.op, onclick });
    const draw = redrawn(button, offerFace);

    /** @param {MouseEvent} event */
    function onclick(event) {
      if (isRepeat(event)) return;
      attempt(button, [id, offer.command], async () => {
        if (offer.why_not) throw new Refusal("forbidden", offer.why_not);
        const told = story.read();
        await seat.send({ ...offer.command, story: told });
        if (story.read() === told) story.input.value = "";
      });
    }

    /** @param {Offer} latest */
    function show(latest) {
      offer = latest;
      if (offer.why_not) button.dataset.refused = "true";
      else delete button.dataset.refused;
      button.ariaDisabled = button.dataset.refused ?? button.ariaBusy;
      draw(offer);
    }

    return { element: button, show };
  });

  /** @param {Offer[]} [offers] */
  function show(offers = []) {
    element.hidden = !offers.length;
    tier.element.hidden = !offers.some(isGroupFlashback);
    showButtons(byCommand(offers));
  }

  return { element, tier, show };
}

/**
 * @param {Seat} seat
 * @param {string} id
 */
function rollControls(seat, id) {
  const isDm = seat.role === "dm";
  const resolve = commandButton(seat, t("Roll.Resolve"), { op: "resolve_roll", roll: id }, { quiet: true });
  const reopen = commandButton(seat, t("Roll.Reopen"), { op: "reopen_roll", roll: id }, { quiet: true });
  const target = {
    label: t("Roll.SetTarget"),
    typed: true,
    applies: (/** @type {View} */ view) => !["initiative", "death_save"].includes(view.rolls[id]?.kind),
    open: (/** @type {() => void} */ close) => targetForm(seat, id, close),
  };
  const element = h("div.tokenflip-roll-controls", menu(seat, isDm ? [target] : [], resolve, reopen));

  /**
   * @param {TableRoll | undefined} roll
   * @param {boolean} open
   */
  function show(roll, open) {
    const own = seat.role === "player" && roll?.player === seat.player;
    element.hidden = !roll || !(isDm || (own && open));
    resolve.hidden = !open;
    reopen.hidden = open;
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
      target: numberField(t("Field.Target"), { required: true, start: (view) => view.rolls[roll]?.target }),
      target_visible: checkField(t("Field.TargetVisible"), {
        start: (view) => view.rolls[roll]?.target_visible,
      }),
    },
    command: (values) => ({ roll, ...values }),
    onDone,
  });
}
