/** The ways that dnd5e starts a roll, with the hook names, order of writes and messages that each one has. */
import { Roll } from "../core/dice.js";
import { Actor, ChatMessage, fromUuid } from "../core/documents.js";
import { CONFIG, game } from "../core/game.js";
import { Hooks } from "../core/hooks.js";
import { mergeObject } from "../core/utils.js";
import { cardData, isVersion6, rolledFrom } from "./card.js";

/** @type {Record<string, string[]>} */
const HOOK_NAMES = {
  attack: ["attack"],
  ability: ["AbilityCheck"],
  skill: ["skill", "abilityCheck"],
  tool: ["tool", "abilityCheck"],
  save: ["SavingThrow"],
  concentration: ["concentration", "SavingThrow"],
  death: ["deathSave", "SavingThrow"],
  initiative: ["initiativeDialog", "abilityCheck"],
};

export class Actor5e extends Actor {
  /** @type {any} */
  initiativeRoll;

  /** Stands for the attack activity of the actor's one weapon. */
  get activity() {
    return { actor: this, uuid: `${this.uuid}.Item.sword.Activity.attack`, item: { name: "Longsword" } };
  }

  /**
   * Any key but these goes into the roll's process configuration.
   * @param {string} type
   * @param {{parts?: string[], options?: object, dialog?: boolean, origin?: string, message?: object, target?: number}} how
   */
  async roll(
    type,
    { parts = ["3"], options = {}, dialog = false, origin, message: extra = {}, ...process } = {},
  ) {
    const hookNames = [...(HOOK_NAMES[type] ?? [type]), "d20Test"];
    const subject = type === "attack" ? this.activity : this;
    const config = { hookNames, subject, rolls: [{ parts, options }], ...process };
    const targets = type === "attack" && process.target ? [{ ac: process.target }] : undefined;
    const flavor = type === "attack" ? "Longsword - Attack Roll" : `A ${type} roll`;
    const shape = cardData(type === "concentration" ? "save" : type, { origin, targets });
    const message = mergeObject(
      { data: { ...shape, flavor, speaker: ChatMessage.getSpeaker({ actor: this }) } },
      extra,
    );
    const [roll] = await CONFIG.Dice.D20Roll.build(config, { configure: dialog }, message);
    return { roll, card: message.document };
  }

  /** @param {object} [how] */
  async rollDeathSave(how) {
    const { success, failure } = this.system.attributes.death;
    const { roll, card } = await this.roll("death", { parts: [], target: 10, ...how });
    let death = { success: success + 1, failure };
    if (roll.total < roll.options.target)
      death = { success, failure: Math.min(failure + (roll.isFumble ? 2 : 1), 3) };
    else if (roll.isCritical || success === 2) death = { success: 0, failure: 0 };
    await this.update({ "system.attributes": { death, hp: { value: Number(roll.isCritical) } } });
    if (isVersion6()) await card.update({ "system.outcome": death.failure === 3 ? "death" : null });
    return { roll, card };
  }

  getInitiativeRoll() {
    return this.initiativeRoll?.clone() ?? new CONFIG.Dice.D20Roll("1d20 + 2 + 0.14", {}, {});
  }

  /** @param {{dialog?: boolean, rollMode?: string}} how Without the dialog, as the tracker's Roll All does it. */
  async rollInitiative({ dialog, rollMode } = {}) {
    if (dialog)
      this.initiativeRoll = (
        await this.roll("initiative", { dialog, parts: ["2", "0.14"], ...{ evaluate: false } })
      ).roll;
    const [combat] = game.combats.contents;
    const [combatant] = combat.combatants.filter((/** @type {any} */ { actor }) => actor === this);
    await combat.rollInitiative(combatant.id, rollMode);
    this.initiativeRoll = undefined;
    return { card: game.messages.filter(({ author }) => author.isSelf).at(-1) };
  }

  /** Posts the weapon's usage card. */
  async use() {
    return {
      card: await ChatMessage.create({
        type: "usage",
        content: "<p>Longsword</p>",
        speaker: ChatMessage.getSpeaker({ actor: this }),
      }),
    };
  }

  /** @param {{origin: string}} how As the usage card's Damage button does, which reads the latest attack. */
  async rollDamage({ origin }) {
    const critical = rolledFrom(fromUuid(`ChatMessage.${origin}`)).findLast(({ flavor }) => flavor).rolls[0]
      .isCritical;
    const roll = new Roll(critical ? "2d8" : "1d8");
    const event = { target: document.querySelector(`[data-message-id="${origin}"]`) };
    Hooks.call(
      "dnd5e.postDamageRollConfiguration",
      [roll],
      { subject: this.activity, event },
      {},
      { data: {} },
    );
    return {
      card: await ChatMessage.create({ ...cardData("damage", { origin }), rolls: [await roll.evaluate()] }),
    };
  }
}
