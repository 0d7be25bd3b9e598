/** The checks. They read the chat log as it is drawn, since a right roll on a stale card is still a fault. */
/** @import { RollDialog } from "../dnd5e/types.js" */
/** @import { DamageTray, Stage } from "./types.js" */
import { countersOf } from "../dnd5e/death-save.js";
import { actorOf } from "../dnd5e/process.js";
import { rollsOf } from "../dnd5e/stamp.js";
import { table } from "../table.js";
import { addDice, buySuccess, isVersion6, noDialog, ordinaryRoll } from "./rolling.js";
import { BOOST_DIE, OUT_OF_REACH, ROLLS, SECOND_D20, WITHIN_REACH } from "./rolling.js";
import { DoesNotApply, ensure, eventually } from "./verdicts.js";
import { pause } from "../waiting.js";

/** Long enough for a window to be placed again. */
const SETTLE_MS = 300;

/** @type {Record<string, (stage: Stage) => Promise<unknown>>} By key under `Foundry.Check.Name`. */
export const CHECKS = {
  async attack(stage) {
    await showsHit(await failureBettered(stage, "attack"));
  },
  ability: (stage) => failureBettered(stage, "ability"),
  skill: (stage) => failureBettered(stage, "skill"),
  tool: (stage) => failureBettered(stage, "tool"),
  save: (stage) => failureBettered(stage, "save"),
  concentration: (stage) => failureBettered(stage, "concentration"),

  async death(stage) {
    await failureBettered(stage, "death");
    const { success, failure } = countersOf(stage.actor);
    ensure(success === 1 && failure === 0, "Counters", { success, failure });
  },

  async initiative(stage) {
    if (game.settings.get("dnd5e", "initiativeScore") === "all") throw new DoesNotApply("FixedInitiative");
    const total = await bettered(await ordinaryRoll(stage, () => ROLLS.initiative(stage, 0)));
    const found = Math.floor(stage.combatant.initiative ?? 0);
    ensure(found === total, "Order", { found, total });
  },

  async boughtHit(stage) {
    const rolled = await ordinaryRoll(stage, () => ROLLS.attack(stage, OUT_OF_REACH));
    await buySuccess(rolled);
    ensure(succeeds(rolled.message), "StillFails");
    await showsHit(rolled.message);
  },

  async boughtSave(stage) {
    const { rolled } = await saveAgainstSpell(stage);
    await buySuccess(rolled);
    ensure(succeeds(rolled.message), "StillFails");
  },

  async halfDamage(stage) {
    if (!isVersion6()) throw new DoesNotApply("TrayIgnoresSaves");
    const { rolled, origin } = await saveAgainstSpell(stage);
    await stage.save.rollDamage({}, noDialog(), { data: origin });
    const damage = game.messages.contents.findLast((message) => String(message.type) === "damage");
    const multiplier = () => {
      const tray = /** @type {DamageTray | null} */ (
        damage && drawn(damage)?.querySelector("damage-application")
      );
      return tray?.getMergedOptions(stage.token.uuid).multiplier;
    };
    await eventually(() => multiplier() === 1, "NoTray");
    await buySuccess(rolled);
    await eventually(() => multiplier() === 0.5, "FullDamage");
  },

  async summary(stage) {
    if (!isVersion6() || !game.settings.get("dnd5e", "chatCardSummary"))
      throw new DoesNotApply("NoSummaries");
    const { rolled, usage } = await saveAgainstSpell(stage);
    const summary = () =>
      drawn(usage)?.querySelector(`.card-summary[data-message-id="${rolled.message.id}"]`);
    await eventually(summary, "NoSummary");
    const total = await addDice(rolled);
    await eventually(() => shows(summary(), total), "NotDrawn", { total });
  },

  async dialog({ actor, attack }) {
    /** @type {{dialog: RollDialog, html: HTMLElement} | undefined} */
    let opened;
    const hook = Hooks.on("renderD20RollConfigurationDialog", (dialog, html) => {
      if (actorOf(dialog.config) === actor) opened = { dialog, html };
    });
    // As low as it can go, which is where it opens from the newest card in the chat.
    const closed = attack.rollAttack({}, { configure: true, options: { position: { top: innerHeight } } });
    try {
      const { html } = await eventually(() => opened, "NoDialog");
      if (!table.live?.view.session.open) throw new DoesNotApply("NoOffers");
      await eventually(() => html.querySelector(".tokenflip-unfold"), "NoOffersInDialog");
      await buttonsAreClear(html);
      /** @type {HTMLElement} */ (html.querySelector(".tokenflip-unfold")).click();
      await buttonsAreClear(html);
    } finally {
      Hooks.off("renderD20RollConfigurationDialog", hook);
      await opened?.dialog.close();
      await closed;
    }
  },
};

/**
 * @param {Stage} stage
 * @param {string} name
 */
async function failureBettered(stage, name) {
  const rolled = await ordinaryRoll(stage, () => ROLLS[name](stage, WITHIN_REACH));
  ensure(!succeeds(rolled.message), "AlreadySucceeds");
  await bettered(rolled);
  ensure(succeeds(rolled.message), "StillFails");
  return rolled.message;
}

/** @param {import("./rolling.js").Rolled} rolled */
async function bettered(rolled) {
  const total = await addDice(rolled);
  const [roll] = rollsOf(rolled.message);
  const found = Math.floor(roll.total);
  ensure(found === total, "WrongTotal", { found, total });
  const counted = roll.terms
    .flatMap((term) => ("results" in term && term.results) || [])
    .flatMap(({ active, result }) => (active ? result : []));
  const [dice, added] = [counted.join(" + "), `${SECOND_D20} + ${BOOST_DIE}`];
  ensure(dice === added, "WrongDice", { dice, added });
  await eventually(() => shows(drawn(rolled.message), total), "NotDrawn", { total });
  return total;
}

/**
 * A failed save, made as the button on a spell's card makes it.
 * @param {Stage} stage
 */
async function saveAgainstSpell(stage) {
  const { actor, token, save } = stage;
  const { message: usage } = await save.use({ subsequentActions: false }, noDialog());
  const origin = { [isVersion6() ? "system.origin" : "flags.dnd5e.originatingMessage"]: usage.id };
  const data = { ...origin, speaker: ChatMessage.getSpeaker({ actor, token }) };
  const rolled = await ordinaryRoll(stage, () =>
    actor.rollSavingThrow({ ability: "dex", target: OUT_OF_REACH }, noDialog(), { data }),
  );
  return { rolled, usage, origin };
}

/** @param {ChatMessage} message */
const succeeds = (message) => rollsOf(message)[0].isSuccess;

/** @param {ChatMessage.Stored} message */
const drawn = ({ id }) => document.querySelector(`#chat .chat-message[data-message-id="${id}"]`);

/** @param {ChatMessage.Stored} message */
const showsHit = (message) =>
  eventually(() => drawn(message)?.querySelector("li.target.hit, target-pill[data-hit]"), "NotAHit");

/**
 * Each version of dnd5e marks a total up in its own way, but always as a text of its own.
 * @param {Element | null | undefined} card
 * @param {number} total
 */
function shows(card, total) {
  const texts = [...(card?.querySelectorAll("*") ?? [])].flatMap((element) => [...element.childNodes]);
  return texts.some((node) => node instanceof Text && Math.floor(Number(node.data)) === total);
}

/** @param {HTMLElement} dialog */
async function buttonsAreClear(dialog) {
  await pause(SETTLE_MS);
  const buttons = [...dialog.querySelectorAll(".dialog-buttons button")];
  ensure(buttons.length, "NoDialog");
  for (const button of buttons) {
    const { left, top, width, height, bottom } = button.getBoundingClientRect();
    const name = button.textContent.trim();
    ensure(bottom <= innerHeight, "OffScreen", { name });
    const uppermost = document.elementFromPoint(left + width / 2, top + height / 2);
    ensure(button.contains(uppermost), "Covered", { name });
  }
}
